//! The record of a game, and its notation.

mod clock;
mod ending;
mod export;
mod line;
mod pgn;
mod ply;
mod record;
mod start;

pub use clock::{Clock, ClockReading, Flag, TimeControl, TimeControlError};
pub use ending::{Ending, GameResult, Reason};
pub use export::{LichessLink, Paper, PrintError, print_pdf, scoresheets_pdf};
pub(crate) use line::sans;
pub use pgn::{PgnEntry, PgnProblem, PgnReader};
pub use ply::{Doubt, Ply, PlyTime};
pub use record::{Game, IllegalMove, Variation};
pub use start::{Start, StartError};
