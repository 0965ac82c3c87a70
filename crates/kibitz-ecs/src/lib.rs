//! Sources and tables as components, messages and sets, with no renderer.
//!
//! Without the `cameras` feature a table only holds games that the app gives it, and neither OpenCV
//! nor FFmpeg is built.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

pub mod feed;
pub mod settings;
pub mod table;
