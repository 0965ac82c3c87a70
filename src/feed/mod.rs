//! Sources as entities, each with a thread that reads it. Knows no chess.

mod guard;
mod inhibitor;
mod key_device;
mod parts;
mod pump;
mod queue;
mod run;
mod sets;
mod source;
mod supply;
mod systems;
mod theme;
mod waits;
mod waker;
mod watched;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use guard::Guard;
#[cfg(test)]
pub(crate) use guard::trap;
#[cfg(feature = "display")]
pub(crate) use inhibitor::Inhibit;
pub(crate) use inhibitor::keep_the_computer_awake;
pub use key_device::{KeyDevice, KeyDeviceError};
pub(crate) use parts::{Parts, Places};
pub(crate) use queue::{Arrival, FrameQueue, Subscriber, Subscription};
pub use sets::KibitzSet;
pub(crate) use source::LateCamera;
pub use source::{CameraFeed, CameraFrame, CloseSource, FeedState, OpenSource, Origin, Source};
pub use supply::Supply;
pub use systems::FeedPlugin;
pub(crate) use systems::start_sources;
#[doc(hidden)]
pub use theme::ThemePlugin;
pub(crate) use waits::Waits;
pub use waker::Waker;
pub(crate) use watched::FileWatch;

#[doc(inline)]
pub use crate::capture::{Frame, FrameKind, Picture};

/// Locks a value that stays usable whatever a thread that panicked was doing with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
