//! Many boards at once: rounds and pairings, and their way to the public and to other machines.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

pub mod broadcast;
pub mod hall;
