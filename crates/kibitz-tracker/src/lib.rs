//! Finds a chessboard in frames, and reads the game that is played on it.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod decoder;
mod orientation;
mod placement;
pub mod tracking;
pub mod vision;

pub use decoder::{Event, TEMPERATURE, Tally};
pub use tracking::Tracker;
