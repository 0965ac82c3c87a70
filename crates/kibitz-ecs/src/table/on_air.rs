//! Which games of a table the public sees.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use kibitz_game::Game;

/// The games that a table broadcasts, and no others. A table without it broadcasts all of its own.
#[derive(Component, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OnAir(pub Vec<AiredGame>);

/// One game of a broadcast.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AiredGame {
    /// Names it in every output, also after a restart or a move to another board.
    pub key: String,
    /// The game, with the tags that the public is to see.
    pub game: Arc<Game>,
    /// Whether it is the table's current game, to which the clock belongs.
    pub is_on_board: bool,
}

impl AiredGame {
    /// A game under its key.
    pub fn new(key: impl Into<String>, game: Arc<Game>, is_on_board: bool) -> Self {
        Self {
            key: key.into(),
            game,
            is_on_board,
        }
    }
}
