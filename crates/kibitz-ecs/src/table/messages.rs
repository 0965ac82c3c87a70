//! What a table is told, and what it reports. Games and plies count from 1.

use std::sync::Arc;

use bevy::prelude::*;
use shakmaty::uci::UciMove;

use kibitz_game::{Doubt, Ending, Game};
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

    pub(super) fn without_camera(table: Entity) -> Self {
        let reason = "this board has no camera; choose one that is being tracked".to_owned();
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
