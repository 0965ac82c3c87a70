//! A source's components and messages.

use std::fmt;

use bevy::prelude::*;

use kibitz_capture::{Address, Frame};

/// A camera, or what stands in for one. It plays the [`Supply`](super::Supply) put on it.
#[derive(Component, Debug, Clone, Copy, Default)]
#[require(CameraFeed, CameraFrame)]
pub struct Source;

/// What a source shows, and how it is doing.
#[derive(Component, Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraFeed {
    /// Its name, without any password.
    pub label: String,
    /// How it is doing.
    pub state: FeedState,
    /// The part of a recording that has been read, from 0 to 1.
    pub progress: Option<f32>,
    /// Whether it is the built-in demo.
    pub is_demo: bool,
    /// Whether it comes over the network.
    #[doc(hidden)]
    pub is_stream: bool,
}

/// How a source is doing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeedState {
    /// No picture has come yet.
    #[default]
    Opening,
    /// Pictures are coming.
    Running,
    /// A camera or a stream has gone away and is being tried again.
    Reconnecting,
    /// There will be no more pictures.
    Ended,
    /// It could not be read: one line with the cause and the way out.
    Failed(String),
}

impl FeedState {
    /// Whether there will be no more pictures.
    pub fn is_over(&self) -> bool {
        matches!(self, Self::Ended | Self::Failed(_))
    }

    /// Whether pictures should be coming, and are not.
    #[doc(hidden)]
    pub fn is_failing(&self) -> bool {
        matches!(self, Self::Reconnecting | Self::Failed(_))
    }
}

/// A source's newest frame, once it has given one.
#[derive(Component, Debug, Clone, Default)]
pub struct CameraFrame(pub Option<Frame>);

/// On a source whose camera was plugged in after it started: that camera's lasting key.
#[derive(Component, Debug)]
pub(crate) struct LateCamera(pub String);

/// Makes a source show something else. A failure shows in its [`CameraFeed`].
#[derive(Message, Debug, Clone)]
pub struct OpenSource {
    /// The [`Source`] entity.
    pub source: Entity,
    /// What it is to show.
    pub origin: Origin,
}

/// Ends a source as if it had run out.
#[derive(Message, Debug, Clone, Copy)]
pub struct CloseSource {
    /// The [`Source`] entity.
    pub source: Entity,
}

/// What a person can choose as a source.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The built-in demo.
    Demo,
    /// A camera number, a path or a stream's address. In an app with Kibitz's window, also `phone`.
    Typed(String),
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Demo => f.write_str("Demo"),
            Self::Typed(text) => write!(f, "Typed({})", Address::new(text)),
        }
    }
}
