//! What a table knows, as components.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::ReplayCursor;
use kibitz_game::{Game, OPENED, Ply, Variation};
use kibitz_game::{Standing, Status};

/// A chess board, with or without a camera.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(GameState, ReplayCursor)]
#[cfg_attr(feature = "cameras", require(super::GameClock, super::Evaluation))]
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
    /// The games before it that the table still holds, oldest first.
    pub earlier: Vec<Arc<Game>>,
    /// Their ids.
    #[serde(default)]
    pub earlier_ids: Vec<String>,
    /// How many games before those have left the table. The numbers of the rest stay as they were.
    #[serde(default)]
    pub retired: usize,
    /// Whether one of those was lost.
    #[serde(default)]
    #[doc(hidden)]
    pub has_retired_a_lost_game: bool,
    /// What the table is doing.
    pub status: Status,
}

/// Marks a table whose moves are made in the window, as in a game against an engine. A move made
/// at its live position is sent as a [`GameCommand`](super::GameCommand), for whoever writes its
/// [`GameState`] to take.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PlayedOnScreen;

impl GameState {
    /// For a table without a camera. The last game is the current one, and each one's id comes
    /// from what it holds.
    pub fn from_games(games: impl IntoIterator<Item = Game>) -> Self {
        let mut earlier: Vec<Arc<Game>> = games.into_iter().map(Arc::new).collect();
        let mut earlier_ids: Vec<String> = earlier.iter().map(|game| id_for(game)).collect();
        let game = earlier.pop().map(Arc::unwrap_or_clone).unwrap_or_default();
        let turn = game.position().turn();
        let playing = turn.fold_wb(Status::WhiteToMove, Status::BlackToMove);
        Self {
            id: earlier_ids.pop().unwrap_or_default(),
            status: game.ending.map_or(playing, Status::Ended),
            game,
            earlier,
            earlier_ids,
            ..default()
        }
    }

    /// The current game's number, from 1.
    pub fn number(&self) -> usize {
        self.retired.saturating_add(self.earlier.len() + 1)
    }

    /// The number of the game with this id, which is also the name of its files.
    #[doc(hidden)]
    pub fn number_of(&self, id: &str) -> Option<usize> {
        let found = self.numbered_games().find(|game| game.1 == id);
        found.map(|(number, ..)| number)
    }

    /// Every game that the table holds with its number and its id, oldest first.
    pub fn numbered_games(&self) -> impl Iterator<Item = (usize, &str, &Game)> {
        self.games().enumerate().map(|(index, game)| {
            let number = self.retired.saturating_add(index + 1);
            (number, self.id_of(number).unwrap_or_default(), game)
        })
    }

    /// Every game that the table holds, oldest first.
    pub fn games(&self) -> impl Iterator<Item = &Game> {
        self.earlier.iter().map(Arc::as_ref).chain([&self.game])
    }

    /// A game by its number.
    pub fn numbered(&self, number: usize) -> Option<&Game> {
        if number == self.number() {
            return Some(&self.game);
        }
        self.earlier.get(self.index_of(number)?).map(Arc::as_ref)
    }

    /// The id of a game by its number.
    #[doc(hidden)]
    pub fn id_of(&self, number: usize) -> Option<&str> {
        if number == self.number() {
            return Some(&self.id);
        }
        self.earlier_ids
            .get(self.index_of(number)?)
            .map(String::as_str)
    }

    /// The number of the game with which the play of this one began: its own, unless it goes on
    /// from another after a gap or an illegal move.
    #[doc(hidden)]
    pub fn first_part(&self, mut number: usize) -> usize {
        while let Some(game) = self.numbered(number)
            && let Some(before) = self.numbered(number - 1)
            && game.continues(before)
        {
            number -= 1;
        }
        number
    }

    /// The number of the last part of the game that this one is a part of.
    #[doc(hidden)]
    pub fn last_part(&self, mut number: usize) -> usize {
        while number < self.number()
            && let Some((game, next)) = self.numbered(number).zip(self.numbered(number + 1))
            && next.continues(game)
        {
            number += 1;
        }
        number
    }

    /// The game with this number as a whole: its last part, which holds the earlier ones.
    pub fn whole(&self, number: usize) -> Game {
        let numbers = self.first_part(number)..=self.last_part(number);
        Game::from_parts(numbers.filter_map(|it| self.numbered(it)).cloned())
    }

    /// Whether the board differs from the current game just now.
    #[doc(hidden)]
    pub fn is_out_of_step(&self) -> bool {
        match self.status {
            Status::Lost { .. } => true,
            Status::Ended(_) => self.game.lost.is_some(),
            _ => false,
        }
    }

    fn index_of(&self, number: usize) -> Option<usize> {
        number.checked_sub(self.retired)?.checked_sub(1)
    }

    #[cfg(feature = "cameras")]
    pub(super) fn numbered_mut(&mut self, number: usize) -> Option<&mut Game> {
        if number == self.number() {
            return Some(&mut self.game);
        }
        let index = self.index_of(number)?;
        self.earlier.get_mut(index).map(Arc::make_mut)
    }
}

/// The same for the same game in every release, so that what is saved under it is found again.
fn id_for(game: &Game) -> String {
    let mut heading = game.start.to_string();
    game.tags
        .iter()
        .for_each(|(name, value)| heading.extend(["\n", name, " ", value]));
    let mut movetext = game.comments.concat();
    spell_out(&game.plies, &game.variations, &mut movetext);
    let [heading, moves] = [heading, movetext].map(|text| crc32fast::hash(text.as_bytes()));
    format!("{OPENED}{heading:08x}{moves:08x}")
}

fn spell_out(plies: &[Ply], variations: &[Variation], text: &mut String) {
    for ply in plies {
        *text += &format!("{}{:?}{}", ply.uci, ply.glyphs, ply.comments.concat());
    }
    variations
        .iter()
        .for_each(|line| spell_out(&line.plies, &line.variations, text));
}

/// Whose pieces stand on which squares, legal or not, once a game has shown what they look like.
#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct PiecesSeen(pub Option<Standing>);
