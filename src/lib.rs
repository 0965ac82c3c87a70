//! Kibitz watches a chess game through a camera, writes it down and shows it on an animated board.
//!
//! [`table::KibitzPlugins`] tracks games in any Bevy app, and [`game::Game`] is their record. With
//! the `display` feature, `scene::BoardPlugins` draws the board and `ui::WindowPlugins` is the
//! whole window. `docs/extending.md` walks through the examples.
//!
//! What these pages show is promised. Items marked `#[doc(hidden)]` are public only for Kibitz's
//! own program, tests and benchmarks, and may change or go in any version.

#![warn(missing_docs, unnameable_types)]

#[doc(inline)]
pub use kibitz_game as game;

pub mod analysis;
pub mod broadcast;
pub mod feed;
#[cfg(feature = "display")]
pub mod scene;
pub mod settings;
pub mod table;
#[cfg(feature = "display")]
pub mod ui;

#[doc(hidden)]
pub use {
    kibitz_capture as capture, kibitz_sim as simulate,
    kibitz_tracker::{tracking, vision},
};

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod fuzz;
#[doc(hidden)]
pub mod hall;
#[doc(hidden)]
pub mod puzzle;
#[doc(hidden)]
pub mod tabletop;
#[doc(hidden)]
pub mod tangram;

#[cfg(feature = "display")]
mod playroom;
#[cfg(feature = "display")]
mod shell;
