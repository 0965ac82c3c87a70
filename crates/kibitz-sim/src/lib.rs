//! A made-up camera, for the demo, the tests and the benchmark.
//!
//! A [`Script`] says what happens, a [`Look`] says what it looks like, and [`Footage`] draws the
//! two a frame at a time. Lengths are in squares, from the middle of the board: x runs towards the
//! h-file, y towards the eighth rank and z up.

mod chance;
mod curve;
mod demo;
mod draw;
mod footage;
mod look;
mod materials;
mod mishap;
mod plot;
mod random_game;
mod script;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use demo::{demo, demo_moves};
pub use footage::Footage;
pub use look::Look;
pub use mishap::Mishap;
pub use script::{Manner, Script, Seen, Slip, TrueGame, TruePly};
pub use trial::Trial;
pub use verdict::Verdict;
