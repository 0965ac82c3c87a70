//! A game as it is broadcast: with tags that identify it, and its clock at one moment.

use std::sync::{Arc, LazyLock};
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::hall::{player_tags, round_of};
use kibitz_game::Game;

/// The board under which the timeline keeps byes and the games of earlier rounds.
pub(super) const NO_BOARD: usize = 0;

/// The games of one board, oldest first.
pub(super) type BoardGames = Vec<Arc<BroadcastGame>>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BroadcastGame {
    pub key: String,
    pub game: Game,
    pub clock: Option<ClockTimes>,
    pub is_online: bool,
    /// Whether it is a pairing of a round, and so is broadcast before its first move.
    pub is_paired: bool,
    /// Whether it belongs to a round before the current one.
    #[serde(default)]
    pub is_earlier: bool,
    /// Whether only its pairing is public, and nothing yet from its board.
    #[serde(skip)]
    pub is_announced: bool,
    /// Why its board is not followed, unless the recorder itself is offline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<BoardFault>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BoardFault {
    /// The pair sits at a board that has none.
    NoCamera,
    CameraLost,
    BoardHidden,
}

/// What a clock showed, in seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClockTimes {
    pub white: f64,
    pub black: f64,
    pub running: Option<RunningSide>,
    /// The simple delay that runs out before the running side's time starts to fall.
    pub grace: f64,
    /// Whether there is no time control. The times are then the time used, not the time left.
    pub counts_up: bool,
    /// When the clock was read, as given by [`now`].
    pub at: f64,
}

impl ClockTimes {
    /// What it shows at a later moment, with nobody's time running.
    pub fn stopped_at(mut self, at: f64) -> Self {
        let Some(side) = self.running.take() else {
            return self;
        };
        let used = (at - self.at - self.grace).max(0.0);
        let time = match side {
            RunningSide::White => &mut self.white,
            RunningSide::Black => &mut self.black,
        };
        *time = (*time + if self.counts_up { used } else { -used }).max(0.0);
        (self.grace, self.at) = (0.0, at);
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RunningSide {
    White,
    Black,
}

/// Seconds since 1970. It is monotonic during a run, so that setting the system clock cannot
/// shorten a delay.
pub(crate) fn now() -> f64 {
    static START: LazyLock<(f64, Instant)> = LazyLock::new(|| {
        let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        (since.as_secs_f64(), Instant::now())
    });
    START.0 + START.1.elapsed().as_secs_f64()
}

impl BroadcastGame {
    /// The `number`th game of a board, counted from 1.
    pub fn new(key: &str, board: usize, number: usize, mut game: Game) -> Self {
        let known = |game: &Game, name| {
            let value = game.tag(name).map(str::trim);
            value
                .filter(|v| !["", "?", "-"].contains(v))
                .map(String::from)
        };
        for side in ["White", "Black"] {
            if known(&game, side).is_none() {
                game.set_tag(side, side);
            }
        }
        let round = known(&game, "Round").unwrap_or_else(|| number.to_string());
        if !round.contains('.') {
            game.set_tag("Round", format!("{round}.{board}"));
        }
        game.set_tag("Board", board.to_string());
        game.set_tag("GameId", key);
        Self {
            key: key.to_owned(),
            game,
            clock: None,
            is_online: true,
            is_paired: false,
            is_earlier: false,
            is_announced: false,
            fault: None,
        }
    }

    pub fn set_fault(&mut self, fault: Option<BoardFault>) {
        self.fault = fault;
        self.is_online &= fault.is_none();
    }

    /// Where its pair sits. A bye has [`NO_BOARD`].
    pub fn board(&self) -> usize {
        let board = self.game.tag("Board").and_then(|it| it.parse().ok());
        board.unwrap_or(NO_BOARD)
    }

    /// The name of its round, if it is one of an event's pairings.
    pub fn round(&self) -> Option<&str> {
        (self.is_paired || self.is_announced).then(|| round_of(&self.game))
    }

    /// Its round, if that is a number.
    pub fn number(&self) -> Option<usize> {
        let (round, _) = self.game.tag("Round")?.split_once('.')?;
        round.parse::<u32>().ok().map(|round| round as usize)
    }

    /// Whether it is only a placeholder for a board at which nothing has been played.
    pub fn is_vacant(&self) -> bool {
        !self.is_paired && self.game.plies.is_empty() && self.game.ending.is_none()
    }

    /// The tags that say who plays. Any other could reveal the position or the result.
    pub fn tags_only(&self) -> Game {
        let shared = ["Event", "Site", "Date", "Round", "Board", "GameId"];
        let is_players = |name: &str| player_tags().any(|tag| tag == name);
        let mut game = Game::default();
        game.tags.clone_from(&self.game.tags);
        game.tags
            .retain(|(name, _)| shared.contains(&name.as_str()) || is_players(name));
        game
    }

    /// The game with only those tags, unless it begins from a position of its own.
    pub fn heading(&self) -> Option<Self> {
        self.game.start.is_usual().then(|| Self {
            key: self.key.clone(),
            game: self.tags_only(),
            clock: None,
            ..*self
        })
    }
}

/// Removes all that could help a player: scores, marks, comments and other lines.
pub(crate) fn remove_advice(game: &mut Game) {
    game.earlier_parts.iter_mut().for_each(remove_advice);
    // What is only guessed of a joined game must stay marked.
    let guesses = game.guessed_squares();
    game.comments.clear();
    guesses.inspect(|guesses| game.note_joined(*guesses));
    game.variations.clear();
    game.tags
        .retain(|(name, _)| name != "Annotator" && !name.ends_with("Accuracy"));
    for ply in &mut game.plies {
        ply.glyphs.clear();
        ply.comments.clear();
        ply.comments_before.clear();
    }
}
