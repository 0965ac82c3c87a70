//! Sources as entities, each with a thread that reads it. Knows no chess.

#[cfg(feature = "cameras")]
mod capture_loop;
#[cfg(feature = "cameras")]
mod guard;
mod inhibitor;
#[cfg(feature = "cameras")]
mod key_device;
#[cfg(feature = "cameras")]
mod parts;
#[cfg(feature = "cameras")]
mod phone;
#[cfg(feature = "cameras")]
mod playback;
#[cfg(feature = "cameras")]
mod queue;
mod sets;
#[cfg(feature = "cameras")]
mod source;
#[cfg(feature = "cameras")]
mod supply;
#[cfg(feature = "cameras")]
mod systems;
mod theme;
#[cfg(feature = "cameras")]
mod waits;
mod waker;
mod watched;
#[cfg(feature = "cameras")]
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(feature = "cameras")]
pub use guard::PanicGuard;
#[cfg(feature = "faults")]
pub use guard::trap;
pub use inhibitor::Inhibit;
pub use inhibitor::keep_the_computer_awake;
#[cfg(feature = "cameras")]
pub use key_device::{KeyDevice, KeyDeviceError};
#[cfg(feature = "cameras")]
pub use parts::{PartCorners, SourceParts};
#[cfg(feature = "cameras")]
pub use phone::{MAX_PHONE_MEGAPIXELS, PhoneFrame, PhoneInbox};
#[cfg(feature = "cameras")]
pub use queue::{FrameQueue, QueuedFrame, SubscribedTo, Subscriber, Subscription};
pub use sets::{FeedPlugin, KibitzSet, PluginSet};
#[cfg(feature = "cameras")]
pub(crate) use source::LateCamera;
#[cfg(feature = "cameras")]
pub use source::{CameraFeed, CameraFrame, CloseSource, FeedState, OpenSource, Origin, Source};
#[cfg(feature = "cameras")]
pub use supply::Supply;
#[cfg(feature = "cameras")]
pub use systems::start_sources;
pub use theme::ThemePlugin;
#[cfg(feature = "cameras")]
pub use waits::ReaderWaits;
pub use waker::Waker;
pub use watched::FileWatch;
#[cfg(feature = "cameras")]
pub use worker::{FrameHandler, FrameWorker, WorkerInput, start_worker_threads};

#[cfg(feature = "cameras")]
pub use kibitz_capture::{Frame, FrameKind, Picture};

/// Locks a value that stays usable whatever a thread that panicked was doing with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
