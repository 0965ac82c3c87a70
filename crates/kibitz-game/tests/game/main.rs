//! The tests of `kibitz-game`, in one binary, with a module for each behaviour.

mod clocks;
mod encodings;
mod exports;
mod library;
mod limits;
mod pgn;
