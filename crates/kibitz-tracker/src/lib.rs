//! Finds a chessboard in frames, and reads the game that is played on it.

pub mod tracking;
pub mod vision;

pub use tracking::Tracker;
