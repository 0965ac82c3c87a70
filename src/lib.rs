//! Kibitz watches a chess game through a camera, writes it down and shows it on an animated board.
//!
//! Each module may import only those that `docs/architecture.md` lists for it.

#![warn(missing_docs)]

pub mod analysis;
pub mod broadcast;
pub mod capture;
pub mod cli;
pub mod feed;
pub mod game;
pub mod hall;
#[cfg(feature = "display")]
mod playroom;
pub mod puzzle;
#[cfg(feature = "display")]
pub mod scene;
pub mod settings;
#[cfg(feature = "display")]
mod shell;
#[doc(hidden)]
pub mod simulate;
pub mod table;
#[doc(hidden)]
pub mod tabletop;
pub mod tangram;
pub mod tracking;
#[cfg(feature = "display")]
pub mod ui;
pub mod vision;
