//! The record of a game, and its notation.

mod clock;
mod ending;
mod line;
mod pgn;
mod ply;
mod record;
mod start;

pub use clock::{Clock, ClockReading, Flag, TimeControl, TimeControlError};
pub use ending::{Ending, GameResult, Reason};
pub(crate) use line::sans;
pub use ply::{Doubt, Ply, PlyTime};
pub use record::{Game, IllegalMove, Variation};
pub use start::{Start, StartError};
