//! Portable Game Notation.

mod remarks;
mod tags;
mod write;
