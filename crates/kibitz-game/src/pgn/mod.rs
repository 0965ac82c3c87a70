//! Portable Game Notation.
//!
//! `pgn_reader::Reader` does not split the text: it knows no lines, ends a game at a blank one,
//! and silently drops `;` comments and any word that is not a move, which hides a mistyped move.

mod builder;
mod limits;
mod moves;
mod problem;
mod reader;
mod remarks;
mod results;
mod tags;
mod tokens;
mod tree;
mod write;

pub use problem::PgnProblem;
pub use reader::{PgnEntry, PgnReader};
pub(super) use remarks::{UNREAD, is_remark};
pub(super) use tags::tag;
