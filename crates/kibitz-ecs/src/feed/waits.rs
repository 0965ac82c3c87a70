//! How long a source's frames have been kept waiting, to detect a reader that hangs.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::lock;

/// Since when one reader has had a frame and has not come back for the next.
#[derive(Default)]
pub(super) struct Wait(Mutex<Option<Instant>>);

impl Wait {
    pub fn begin(&self) {
        lock(&self.0).get_or_insert_with(Instant::now);
    }

    pub fn end(&self) {
        *lock(&self.0) = None;
    }
}

/// On a source: the waits for those of its readers that are still there.
#[derive(Component, Default)]
pub struct ReaderWaits(Vec<Weak<Wait>>);

impl ReaderWaits {
    pub(super) fn add(&mut self, wait: &Arc<Wait>) {
        self.0.push(Arc::downgrade(wait));
    }

    pub fn longest(&self) -> Duration {
        let since = self.0.iter().filter_map(|wait| *lock(&wait.upgrade()?.0));
        since.min().map_or(Duration::ZERO, |since| since.elapsed())
    }
}
