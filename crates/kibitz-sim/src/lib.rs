//! A simulated camera, for the demo, the tests and the benchmark.
//!
//! A [`Script`] says what happens, a [`Look`] says what it looks like, and [`Footage`] draws the
//! two a frame at a time. Lengths are in squares, from the middle of the board: x runs towards the
//! h-file, y towards the eighth rank and z up.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod curve;
mod demo;
mod draw;
mod footage;
mod look;
mod materials;
#[cfg(any(test, feature = "trials"))]
mod mishap;
#[cfg(any(test, feature = "trials"))]
mod player;
mod random;
#[cfg(any(test, feature = "trials"))]
mod random_game;
mod script;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "trials"))]
mod trial;
#[cfg(any(test, feature = "trials"))]
mod trial_script;
#[cfg(any(test, feature = "trials"))]
mod verdict;

pub use demo::{demo, demo_moves};
pub use footage::Footage;
pub use look::Look;
#[cfg(any(test, feature = "trials"))]
pub use mishap::Mishap;
#[cfg(any(test, feature = "trials"))]
pub use player::Player;
pub use script::{Manner, Script, Seen, Slip, TrueGame, TruePly};
#[cfg(any(test, feature = "trials"))]
pub use trial::Trial;
#[cfg(any(test, feature = "trials"))]
pub use verdict::Verdict;
