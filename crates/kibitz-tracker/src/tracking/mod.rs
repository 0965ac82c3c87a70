//! The [`Tracker`]: from frames and commands to games.

mod album;
mod archive;
mod candidate;
mod colouring;
mod command;
mod corrections;
mod event;
mod follower;
mod inspection;
mod observation;
mod options;
mod promotion;
mod rest;
mod scan;
mod scan_timer;
mod setup;
mod thumbnails;
mod timing;
mod tracker;

pub use crate::decoder::{Traffic, is_half_of_castling};
pub use crate::vision::recognition::KnownSet;
pub use command::{CommandError, Correction};
pub use event::TrackerEvent;
pub use event::changes;
pub use follower::with_moves;
pub use inspection::{Inspection, Still};
pub use kibitz_game::{Standing, Status};
pub use options::TrackerOptions;
pub use rest::{Rest, Settled};
pub use scan::{Scan, ScanError, scan, scan_like};
pub use setup::locate;
pub use thumbnails::MovePictures;
pub use timing::{ClockInput, ClockState};
pub use tracker::Tracker;
