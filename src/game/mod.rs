//! The record of a game, and its notation.

mod ending;
mod pgn;
mod ply;
mod record;
mod start;

pub use ending::{Ending, GameResult, Reason};
pub use ply::{Doubt, Ply};
pub(crate) use record::sans;
pub use record::{Game, IllegalMove, Variation};
pub use start::{Start, StartError};
