//! The tangram exhibit: two teams race to lay a figure under a camera.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

#[cfg(feature = "fuzz")]
pub mod fuzz;
pub mod plugin;
pub mod sim;
#[cfg(feature = "display")]
pub mod ui;
pub mod vision;
