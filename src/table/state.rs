//! What a table knows, as components.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::GameClock;
use crate::game::Game;
use crate::tracking::{MovePictures, Status};
use crate::vision::{Grid, Masks};

/// A chess board, with or without a camera.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(GameState, GameClock, ReplayCursor)]
pub struct Table {
    /// The board's number, from 1.
    pub board: usize,
}

/// A snapshot of a table's games. The scene and the panels cannot tell where it comes from.
#[derive(Component, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameState {
    /// Names the current game for as long as it exists, whatever is corrected. Empty before the
    /// first game.
    pub id: String,
    /// The current game. It has no moves until the pieces have been seen.
    pub game: Game,
    /// The games before it on this table, oldest first.
    pub earlier: Vec<Arc<Game>>,
    /// Their ids.
    #[serde(default)]
    pub earlier_ids: Vec<String>,
    /// What the table is doing.
    pub status: Status,
}

impl GameState {
    /// The current game's number, from 1.
    pub fn number(&self) -> usize {
        self.earlier.len() + 1
    }

    /// The number of the game with this id, which is also the name of its files.
    pub fn number_of(&self, id: &str) -> Option<usize> {
        let mut ids = self.earlier_ids.iter().chain([&self.id]);
        ids.position(|other| other == id).map(|index| index + 1)
    }

    /// Every game, oldest first.
    pub fn games(&self) -> impl Iterator<Item = &Game> {
        self.earlier.iter().map(Arc::as_ref).chain([&self.game])
    }

    /// A game by its number.
    pub fn numbered(&self, number: usize) -> Option<&Game> {
        if number == self.number() {
            return Some(&self.game);
        }
        self.earlier.get(number.checked_sub(1)?).map(Arc::as_ref)
    }
}

/// Which position of a table is shown. The default follows the live game.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayCursor {
    /// The game's number, or `None` for the current one.
    pub game: Option<usize>,
    /// How many plies have been played, or `None` for all of them.
    pub ply: Option<usize>,
}

/// Where the board lies in its camera's picture, once it has been found.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct BoardCorners(pub Option<Grid>);

/// The piece masks of the last calm picture, once they have been learnt.
#[derive(Component, Debug, Clone, Default)]
pub struct PieceMasks(pub Option<Arc<Masks>>);

/// The pictures before and after each doubtful move, by game and ply.
#[derive(Component, Debug, Clone, Default)]
pub struct DoubtPictures(pub BTreeMap<(usize, usize), MovePictures>);
