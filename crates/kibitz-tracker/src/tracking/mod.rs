//! The [`Tracker`]: from frames and commands to games.

mod album;
mod archive;
mod beam;
mod castling;
mod colouring;
mod command;
mod continuations;
mod corrections;
mod costs;
mod event;
mod follower;
mod inspection;
mod interim;
mod line;
mod naming;
mod options;
mod promotion;
mod setup;
mod status;
mod story;
mod thumbnails;
mod timing;
mod tracker;
mod transcript;
mod trouble;

pub use command::{CommandError, Correction};
pub use event::TrackerEvent;
pub use event::changes;
pub use inspection::{Inspection, Still};
pub use naming::Traffic;
pub use options::TrackerOptions;
pub use setup::locate;
pub use status::Status;
pub use thumbnails::MovePictures;
pub use timing::{ClockInput, ClockState};
pub use tracker::{Standing, Tracker};
