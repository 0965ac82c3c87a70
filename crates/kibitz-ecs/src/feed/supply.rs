//! What a source is to play, and how.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use crossbeam_channel::Receiver;

use super::{Origin, PhoneFrame, Source};
use kibitz_capture::{Address, CameraSettings, Capture, Frame, PhoneAddress};

pub(super) type Frames = Box<dyn Iterator<Item = Frame> + Send>;

pub(super) enum SupplyKind {
    Unopened(Address),
    Opened(Box<Capture>),
    /// A phone whose inbox has been made.
    Phone(PhoneAddress, Receiver<PhoneFrame>),
    /// Made on the source's thread, since making them may take a while.
    Made(Box<dyn FnOnce() -> Frames + Send>),
}

/// What a [`Source`] is to play. The next update takes it off the entity and starts it, in place
/// of whatever was playing.
///
/// By default a recording plays at its own pace, and a source that drops is waited for for ever.
#[derive(Component)]
#[require(Source)]
pub struct Supply {
    pub(super) label: String,
    pub(super) is_demo: bool,
    pub(super) options: PlayOptions,
    /// While this is set, a stream that is away is given up.
    pub(super) gives_up: Arc<AtomicBool>,
    /// The lock only makes it `Sync`.
    pub(super) kind: Mutex<Option<SupplyKind>>,
}

impl SupplyKind {
    /// The key that identifies a camera or a stream across runs.
    pub fn key(&self) -> Option<String> {
        match self {
            Self::Unopened(address) => address.camera_key(),
            Self::Opened(capture) => capture.key.clone(),
            Self::Phone(address, _) => Some(address.to_string()),
            Self::Made(_) => None,
        }
    }

    pub fn is_stream(&self) -> bool {
        match self {
            Self::Unopened(address) => address.is_stream(),
            Self::Opened(capture) => capture.address.is_stream(),
            Self::Phone(..) | Self::Made(_) => false,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct PlayOptions {
    pub flat_out: bool,
    pub camera: CameraSettings,
    pub stream_wait: Option<Duration>,
    /// Whether a camera or a stream that cannot be opened at first is waited for.
    pub waits_for_source: bool,
}

impl Supply {
    fn new(label: impl Into<String>, kind: SupplyKind) -> Self {
        Self {
            label: label.into(),
            is_demo: false,
            options: PlayOptions::default(),
            gives_up: Arc::default(),
            kind: Mutex::new(Some(kind)),
        }
    }

    /// The built-in demo.
    pub fn demo() -> Self {
        let make = || Box::new(kibitz_sim::demo()) as Frames;
        Self {
            is_demo: true,
            ..Self::new("Demo", SupplyKind::Made(Box::new(make)))
        }
    }

    /// A recording of the caller's own making. Its stamps must increase.
    pub fn frames(label: &str, frames: impl Iterator<Item = Frame> + Send + 'static) -> Self {
        Self::new(label, SupplyKind::Made(Box::new(|| Box::new(frames))))
    }

    /// A source that is opened on its own thread.
    #[doc(hidden)]
    pub fn unopened(address: Address) -> Self {
        Self::new(address.to_string(), SupplyKind::Unopened(address))
    }

    /// A source that is opened on its own thread. If it is a camera or a stream that is not there
    /// yet, it is waited for like one that has dropped.
    #[doc(hidden)]
    pub fn awaited(address: Address, camera: CameraSettings) -> Self {
        let mut supply = Self::unopened(address);
        (supply.options.camera, supply.options.waits_for_source) = (camera, true);
        supply
    }

    /// Plays a recording as fast as it is read and tracked.
    pub fn flat_out(mut self) -> Self {
        self.options.flat_out = true;
        self
    }

    /// Ends a stream that stays away for this long. A camera is still waited for.
    pub fn giving_up_after(mut self, wait: Duration) -> Self {
        self.options.stream_wait = Some(wait);
        self
    }

    /// Ends a stream that is away while this flag is set. A camera is still waited for.
    #[doc(hidden)]
    pub fn giving_up_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.gives_up = flag;
        self
    }
}

#[doc(hidden)]
impl From<Capture> for Supply {
    fn from(capture: Capture) -> Self {
        let label = capture.label().to_owned();
        Self::new(label, SupplyKind::Opened(Box::new(capture)))
    }
}

impl From<&Origin> for Supply {
    fn from(origin: &Origin) -> Self {
        match origin {
            Origin::Demo => Self::demo(),
            Origin::Typed(text) => Self::unopened(Address::new(text)),
        }
    }
}
