//! The [`Tracker`]: from frames and commands to games.

mod command;
mod event;
mod options;
mod status;
mod tracker;

pub use command::{CommandError, Correction};
pub use event::TrackerEvent;
pub use options::TrackerOptions;
pub use status::Status;
pub use tracker::{MovePictures, Tracker, locate};
