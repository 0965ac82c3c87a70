//! The games that an idle exhibition replays.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::settings::Replays;
use kibitz_game::{Game, Library, PgnReader, Search, entries, unreadable};

const CLASSICS: &str = include_str!("../../../../../assets/classics.pgn");

/// A shorter saved game is somebody trying the board out.
const MIN_PLIES: usize = 20;
/// Only the newest saved games are replayed, so that visitors may see their own.
const MAX_SAVED: usize = 20;

/// Classic and saved games, taken in turn.
#[derive(Debug, Clone)]
pub struct Repertoire {
    classics: Vec<Arc<Game>>,
    /// Newest first.
    saved: Vec<Arc<Game>>,
    /// How many classics have been shown, and how many saved games since the newest came.
    shown: (usize, usize),
    was_classic: bool,
    /// How many seconds each act lasts that a developer has added.
    pub added_acts: Vec<f32>,
    /// How often the screen has been idle for long enough to show something.
    turns: usize,
}

impl Default for Repertoire {
    /// The built-in classics.
    fn default() -> Self {
        let games = PgnReader::new(CLASSICS.as_bytes()).flatten();
        Self {
            classics: games.filter_map(|entry| entry.game).map(Arc::new).collect(),
            saved: Vec::new(),
            shown: (0, 0),
            was_classic: false,
            added_acts: Vec::new(),
            turns: 0,
        }
    }
}

/// Why a user's file of classic games is not used.
#[derive(Debug, thiserror::Error)]
pub enum ClassicsError {
    #[error("{}", unreadable(.0, .1))]
    Unreadable(PathBuf, std::io::Error),
    #[error("{} has no game with moves; mend or remove it", .0.display())]
    Empty(PathBuf),
}

impl Repertoire {
    /// Takes the games of a PGN file in place of the built-in classics. An error leaves those.
    pub fn read_classics(&mut self, file: &Path) -> Result<(), ClassicsError> {
        let mut games = Vec::new();
        for entry in entries(file) {
            let game = entry
                .map_err(|error| ClassicsError::Unreadable(file.into(), error))?
                .game;
            games.extend(game.filter(|game| !game.plies.is_empty()).map(Arc::new));
        }
        if games.is_empty() {
            return Err(ClassicsError::Empty(file.into()));
        }
        self.classics = games;
        Ok(())
    }

    /// The saved games that are worth showing, newest first: finished, and read without a doubt.
    pub fn worthy(library: &Library) -> Vec<Arc<Game>> {
        let is_worthy = |game: &&Game| {
            game.ending.is_some()
                && game.lost.is_none()
                && game.plies.len() >= MIN_PLIES
                && game.plies.iter().all(|ply| ply.doubt.is_none())
        };
        let games = library.search(&Search::default()).into_iter();
        let mut worthy: Vec<&Game> = games.map(|saved| &saved.game).filter(is_worthy).collect();
        // The same recording may have been tracked again and again.
        worthy.dedup_by_key(|game| game.sans());
        worthy
            .into_iter()
            .take(MAX_SAVED)
            .cloned()
            .map(Arc::new)
            .collect()
    }

    /// Replaces the saved games. One that is new comes next among them.
    pub fn set_saved(&mut self, games: Vec<Arc<Game>>) {
        if games.first() != self.saved.first() {
            self.shown.1 = 0;
        }
        self.saved = games;
    }

    /// The added act whose turn it is, and its seconds. Every other turn is a game's, if there is one.
    pub(super) fn choose_act(&mut self, kinds: Replays) -> Option<(usize, f32)> {
        let has_games = kinds != Replays::Saved || !self.saved.is_empty();
        let turn = self.turns.next_multiple_of(if has_games { 1 } else { 2 });
        self.turns = turn + 1;
        let index = (turn / 2).checked_rem(self.added_acts.len())?;
        turn.is_multiple_of(2)
            .then(|| (index, self.added_acts[index]))
    }

    /// The next game to show.
    pub fn choose(&mut self, kinds: Replays) -> Option<Arc<Game>> {
        self.was_classic = match kinds {
            Replays::Both => !self.was_classic || self.saved.is_empty(),
            Replays::Classics => true,
            Replays::Saved => false,
        };
        let (games, shown) = if self.was_classic {
            (&self.classics, &mut self.shown.0)
        } else {
            (&self.saved, &mut self.shown.1)
        };
        let game = games.get(shown.checked_rem(games.len())?)?;
        *shown += 1;
        Some(game.clone())
    }
}
