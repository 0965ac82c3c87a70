//! One pairing, and the game that it holds.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use crate::hall::Absent;
use crate::hall::pairings::{PairedPlayers, Tags, player_tags, value};
use kibitz_ecs::table::GameState;
use kibitz_game::{Ending, Game, GameResult, Reason};

/// The tags that say that a game is a round's.
const ROUND_TAGS: [&str; 3] = ["Round", "Board", "GameId"];

/// A saved game that is a pairing's, or the part of it that is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::hall) struct AssignedGame {
    pub id: String,
    /// How many of its plies count, once it has been closed or carried away.
    pub plies: Option<usize>,
    /// Why tracking had lost the game when the round was closed, if it had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost: Option<String>,
    /// Whether the operator chose it.
    pub is_chosen: bool,
    /// The parts of the game before its gaps, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<AssignedGame>,
    /// As its table or its journal last had it.
    #[serde(skip)]
    pub game: Arc<Game>,
}

impl AssignedGame {
    pub fn new(id: &str, game: &Game) -> Self {
        Self {
            id: id.to_owned(),
            plies: None,
            lost: None,
            is_chosen: false,
            earlier: Vec::new(),
            game: Arc::new(game.clone()),
        }
    }

    /// Takes the newest form of each part that is found by its id.
    pub fn follow<'a>(&mut self, find: &impl Fn(&str) -> Option<&'a Game>) {
        if let Some(game) = find(&self.id).filter(|game| **game != *self.game) {
            self.game = Arc::new(game.clone());
        }
        self.earlier.iter_mut().for_each(|part| part.follow(find));
    }

    /// Goes on to the game's newest part on a table, unless it has been cut, and drops the parts that
    /// have been merged.
    pub fn follow_parts(&mut self, state: &GameState) -> Option<()> {
        let own = state.number_of(&self.id)?;
        let last = self.plies.map_or(state.last_part(own), |_| own);
        let part = |number| Some(Self::new(state.id_of(number)?, state.numbered(number)?));
        let first = state.first_part(last);
        self.earlier
            .truncate(state.numbered(first)?.part().unwrap_or(1) - 1);
        self.earlier.extend((first..last).filter_map(part));
        let newest = part(last).filter(|_| last != own)?;
        (self.id, self.game) = (newest.id, newest.game);
        Some(())
    }

    /// Ignores later moves. A game that has ended is not cut, so a correction may still lengthen
    /// it.
    pub fn cut(&mut self) {
        self.plies = self.game.ending.is_none().then_some(self.game.plies.len());
    }

    /// Like [`Self::cut`], and notes whether moves are missing by now.
    pub fn close(&mut self) {
        self.cut();
        self.lost.clone_from(&self.game.lost);
    }

    pub fn reopen(&mut self) {
        (self.plies, self.lost) = (None, None);
    }

    fn counted(&self) -> Game {
        let mut game = Game::clone(&self.game);
        if let Some(plies) = self.plies {
            let is_own = |end: &Ending| end.reason.is_entered() || game.plies.len() <= plies;
            game.ending = game.ending.filter(is_own);
            game.plies.truncate(plies);
            game.variations.retain(|variation| variation.after < plies);
            game.flag_after = game.flag_after.filter(|after| *after <= plies);
            // Tracking that is lost after the cut does not matter, and an earlier loss may be
            // corrected.
            game.lost = game.lost.and(self.lost.clone());
        }
        game
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::hall) struct Seat {
    /// Its `GameId`.
    pub id: String,
    /// The board that it was paired on, which its `Round` and `Board` tags keep.
    pub number: usize,
    /// The board that it sits at.
    pub board: usize,
    pub tags: Tags,
    pub absent: Option<Absent>,
    /// The result of a game that no camera saw.
    pub result: Option<GameResult>,
    /// What was played of its game on other boards.
    pub carried: Vec<AssignedGame>,
    pub held: Option<AssignedGame>,
}

/// Empty values for all tags that a round sets, which removes them from a game.
pub(in crate::hall) fn cleared_tags() -> Tags {
    let names = player_tags().chain(ROUND_TAGS.map(str::to_owned));
    names.map(|name| (name, String::new())).collect()
}

/// The first of a game's positions that has the pieces and the turn of this one.
fn place_of(position: &Chess, game: &Game) -> Option<usize> {
    let is_it =
        |other: &Chess| (other.board(), other.turn()) == (position.board(), position.turn());
    game.positions().iter().position(is_it)
}

impl Seat {
    /// `key` identifies the pairing within its event.
    pub fn new(key: &str, board: usize, tags: Tags) -> Self {
        let text = format!("{}\n{key}", value(&tags, "Event"));
        Self {
            id: format!("{:08x}", crc32fast::hash(text.as_bytes())),
            number: board,
            board,
            tags,
            ..Self::default()
        }
    }

    pub fn players(&self) -> [&str; 2] {
        ["White", "Black"].map(|side| value(&self.tags, side))
    }

    /// Whether these are its players.
    pub fn has(&self, pair: &PairedPlayers, in_either_colours: bool) -> bool {
        let [white, black] = ["White", "Black"].map(|side| value(&pair.tags, side));
        self.players() == [white, black] || (in_either_colours && self.players() == [black, white])
    }

    pub fn all_held(&self) -> impl Iterator<Item = &AssignedGame> {
        let games = self.carried.iter().chain(&self.held);
        games.flat_map(|game| game.earlier.iter().chain([game]))
    }

    /// Without their earlier parts.
    pub fn all_held_mut(&mut self) -> impl Iterator<Item = &mut AssignedGame> {
        self.carried.iter_mut().chain(&mut self.held)
    }

    pub fn is_finished(&self) -> bool {
        self.absent.is_some() || self.played().ending.is_some()
    }

    pub fn swap_colours(&mut self) {
        for (name, _) in &mut self.tags {
            if let Some(end) = name.strip_prefix("White") {
                *name = format!("Black{end}");
            } else if let Some(end) = name.strip_prefix("Black") {
                *name = format!("White{end}");
            }
        }
        self.absent = self.absent.map(|absent| match absent {
            Absent::White => Absent::Black,
            Absent::Black => Absent::White,
            Absent::Both => Absent::Both,
        });
    }

    pub fn forfeit(&mut self, absent: Option<Absent>) {
        self.absent = absent;
        if absent.is_some() {
            (self.held, self.result) = (None, None);
        }
    }

    /// Whether a game can be this pairing's: one that was carried here must show its position.
    pub fn may_go_on_with(&self, game: &Game) -> bool {
        self.carried.is_empty() || place_of(&self.played().position(), game).is_some()
    }

    /// Its moves and result, from all the boards that it was played on.
    pub fn played(&self) -> Game {
        let join = |mut whole: Game, part: Game| {
            if part.part().is_some() {
                let earlier = std::mem::take(&mut whole.earlier_parts);
                return Game::from_parts(earlier.into_iter().chain([whole, part]));
            }
            if let Some(first) = place_of(&whole.position(), &part) {
                let flag = part.flag_after.and_then(|after| after.checked_sub(first));
                whole.flag_after = whole.flag_after.or(flag.map(|f| whole.plies.len() + f));
                whole.plies.extend_from_slice(&part.plies[first..]);
                (whole.ending, whole.lost) = (part.ending, part.lost);
            }
            whole
        };
        let parts = self.all_held().filter(|_| self.absent.is_none());
        let mut game = parts
            .map(AssignedGame::counted)
            .reduce(join)
            .unwrap_or_default();
        let forfeit = self.absent.map(|absent| Ending {
            result: match absent {
                Absent::White => GameResult::BlackWins,
                Absent::Black => GameResult::WhiteWins,
                Absent::Both => GameResult::BothLose,
            },
            reason: Reason::Forfeit,
        });
        game.ending = forfeit.or(self.result.map(Ending::entered)).or(game.ending);
        game
    }

    /// The tags of a game that its players are about to begin. An empty value removes its tag.
    pub fn names(&self) -> Tags {
        let mut tags = self.tags.clone();
        if self.players() != ["", ""] {
            let unknown = player_tags().filter(|name| value(&self.tags, name).is_empty());
            tags.extend(unknown.map(|name| (name, String::new())));
        }
        tags
    }

    /// The tags of its game.
    pub fn all_tags(&self, round: &str) -> Tags {
        let number = self.number;
        let values = [
            format!("{round}.{number}"),
            number.to_string(),
            self.id.clone(),
        ];
        let mut tags = self.names();
        tags.extend(ROUND_TAGS.map(str::to_owned).into_iter().zip(values));
        tags
    }
}
