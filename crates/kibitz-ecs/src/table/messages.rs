//! What a table is told, and what it reports. Games and plies count from 1.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use shakmaty::uci::UciMove;

use kibitz_game::{Annotation, Doubt, Ending, Game};
use kibitz_tracker::tracking::Correction;

/// Asks for a correction of a game. It is never dropped, and works after the source has ended.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct GameCommand {
    /// The table.
    pub table: Entity,
    /// The game's number, as in [`GameState::number`](super::GameState::number).
    pub game: usize,
    /// What to change.
    pub correction: Correction,
}

/// Adds to what is said about a game, which stays as it was played. It is saved with the game,
/// and keeps to its move when the tracker revises earlier ones.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct Annotate {
    /// The table.
    pub table: Entity,
    /// The game's number, as in [`GameState::number`](super::GameState::number).
    pub game: usize,
    /// What to change.
    pub annotation: Annotation,
}

/// Makes a saved game a table's current one, to be looked at and corrected. The corrections go to
/// its journal. The table needs no camera, and one that it has must not be playing.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct OpenSavedGame {
    /// The table.
    pub table: Entity,
    /// The game's journal, as in [`SavedGame::journal`](kibitz_game::SavedGame::journal).
    pub journal: PathBuf,
}

/// Sets PGN tags such as `White`, `WhiteElo` and `Event`.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct SetTags {
    /// The table.
    pub table: Entity,
    /// One game's number, or `None` for the game being played and all that follow it.
    pub game: Option<usize>,
    /// Names and values. An empty value removes its tag, and tags that are not named stay.
    pub tags: Vec<(String, String)>,
}

/// A [`GameCommand`] was refused, and the record is as it was.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CommandRefused {
    /// The table.
    pub table: Entity,
    /// One line with the cause and the way out.
    pub reason: String,
}

impl CommandRefused {
    #[doc(hidden)]
    pub fn new(table: Entity, reason: String) -> Self {
        Self { table, reason }
    }
}

/// A move was added to a game.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MovePlayed {
    /// The table.
    pub table: Entity,
    /// The game.
    pub game: usize,
    /// The move's place in it.
    pub ply: usize,
    /// The move.
    pub uci: UciMove,
    /// The stamp of the frame on which it was read.
    pub at: f64,
}

/// Moves were removed from a game. Those that replace them come as [`MovePlayed`].
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LineRevised {
    /// The table.
    pub table: Entity,
    /// The game.
    pub game: usize,
    /// The first ply that no longer stands.
    pub ply: usize,
}

/// A move became unsure.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DoubtRaised {
    /// The table.
    pub table: Entity,
    /// The game.
    pub game: usize,
    /// The move's place in it.
    pub ply: usize,
    /// The cause and the other readings.
    pub doubt: Doubt,
}

/// A game ended, or was left without a result.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GameEnded {
    /// The table.
    pub table: Entity,
    /// The game.
    pub game: usize,
    /// The result, if it was seen.
    pub ending: Option<Ending>,
    /// Why the game could not be followed to its end, if so.
    pub lost: Option<String>,
}

/// An old game has left its table, as it finally was.
#[derive(Message, Debug, Clone)]
pub struct GameRetired {
    pub table: Entity,
    pub game: Arc<Game>,
}
