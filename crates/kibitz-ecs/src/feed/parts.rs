//! A camera that sees several boards, and the sources that each show one of them.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::waits::Wait;
use super::{PanicGuard, lock};
use kibitz_capture::Frame;
use kibitz_tracker::vision::{Corners, Expected, Finder, Overview};

/// On a camera's [`Source`](super::Source): the sources that each show one of its boards. They
/// play, pause and end with it.
#[derive(Component, Debug, Clone)]
#[require(PartCorners)]
pub struct SourceParts {
    pub sources: Vec<Entity>,
    /// What is known of each board beforehand.
    pub expected: Vec<Expected>,
}

/// Where each of the [`SourceParts`] has its board in the camera's picture, once it has been found.
#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct PartCorners(pub Vec<Option<Corners>>);

/// The capture thread's copy of the [`PartCorners`].
#[derive(Component, Clone, Default)]
pub(super) struct FoundCorners(Arc<Mutex<PartCorners>>);

/// Cuts a camera's frames up, on its thread.
pub(super) struct FrameSplitter {
    overview: Overview,
    found: FoundCorners,
    guard: PanicGuard,
    pub wait: Arc<Wait>,
}

impl FrameSplitter {
    pub fn new(expected: &[Expected], finder: Finder, found: FoundCorners) -> Self {
        Self {
            overview: Overview::new(expected, finder),
            found,
            guard: PanicGuard::new("the search for the boards"),
            wait: default(),
        }
    }

    /// A frame for each part whose board has been found. A panic costs them this one.
    pub fn split(&mut self, frame: &Frame) -> Vec<Option<Frame>> {
        self.wait.begin();
        let pictures = self.guard.run_on(frame, |frame| {
            let pictures = self.overview.see(frame);
            lock(&self.found.0).0 = self.overview.corners();
            pictures
        });
        self.wait.end();
        let framed = |picture| Frame {
            picture: Arc::new(picture),
            ..frame.clone()
        };
        pictures
            .into_iter()
            .flatten()
            .map(|picture| picture.map(framed))
            .collect()
    }
}

pub(super) fn show_corners(mut cameras: Query<(&FoundCorners, &mut PartCorners)>) {
    for (found, mut corners) in &mut cameras {
        corners.set_if_neq(lock(&found.0).clone());
    }
}
