//! Playing an opponent on a real board. The tracker goes on reading the board alone; a
//! [`BoardMatch`] compares what it reads with the moves that the opponent knows.

mod board_match;
mod engine;
mod line;
mod prompt;
mod systems;
#[cfg(test)]
mod tests;
mod wording;

pub use board_match::{BoardMatch, MatchAction};
pub use engine::{EngineOpponent, EngineRole, PlayOnBoard, programs_side};
pub use line::MatchLine;
pub use prompt::{MendCause, Prompt, Question};
pub(super) use systems::plugin;
pub use systems::{BoardRest, MatchCommand, MatchRequest, MatchSet, ReplyChosen};
pub(super) use wording::sentence;
pub use wording::{Style, Wording};
