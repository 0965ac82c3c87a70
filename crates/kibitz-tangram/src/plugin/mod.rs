//! The tangram exhibit as components, messages and systems. Knows no chess.
//!
//! A [`Puzzle`] on a [`Source`](kibitz_ecs::feed::Source) makes it a tangram table. A worker of its own
//! reads the pieces and referees the race, so neither waits for an update.

mod demo;
mod figures;
mod race;
mod systems;
mod worker;

pub use demo::short_demo;
pub use demo::{OnShow, ReturnsToDemo, demo_table};
pub use figures::{Figures, FiguresError};
pub use race::{Phase, Race, Standing};
pub use systems::{FigureSeen, NextRound, Play, Puzzle, PuzzlePlugin, RaceWon};
