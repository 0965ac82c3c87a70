//! The round, as the rest of the app reads it.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{Absent, Standings};
use kibitz_game::{Game, sheet};

/// The games that make up the round. It is written just before
/// [`KibitzSet::Analyse`](kibitz_ecs::table::KibitzSet), and changed by a
/// [`RoundCommand`](super::RoundCommand). Its `Display` is a table for a terminal.
#[derive(Resource, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The tournament, if it is known.
    pub event: String,
    /// The round's number, as the pairings have it.
    pub name: String,
    /// How far it has come.
    pub stage: RoundStage,
    /// One for each pairing, in their order, and then the byes.
    pub games: Vec<RoundGame>,
    /// The event's rounds before this one, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Arc<Round>>,
}

/// How far a round has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundStage {
    /// There is no round, and every game is broadcast.
    #[default]
    Free,
    /// The pairings are known, and what is played is a warm-up.
    Waiting,
    /// Each pairing takes the first game that begins on its board.
    Playing,
    /// It is over.
    Closed,
}

/// Whether a pairing is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PairingKind {
    /// It is, or will be.
    Game,
    /// Somebody did not come.
    Forfeit(Absent),
    /// White has no opponent.
    Bye,
}

/// One pairing with its game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RoundGame {
    /// Its `GameId` tag. It survives swaps, moves and restarts, and is the same on every machine.
    pub id: String,
    /// Where the pair sits. A bye has 0.
    pub board: usize,
    /// Whether it is played.
    pub kind: PairingKind,
    /// Its tags, moves and result. It is never a warm-up or a game played afterwards.
    pub game: Arc<Game>,
    /// The table with that number, if this process has one.
    #[serde(skip)]
    pub table: Option<Entity>,
    /// Whether no camera sees its board.
    #[serde(default)]
    pub is_unseen: bool,
    /// The game's number on that table, if it is there.
    pub number: Option<usize>,
    /// Whether the table's clock and status are this game's.
    pub is_on_board: bool,
    /// The number of another game that is being played on that table, if one is.
    pub other_game: Option<usize>,
}

impl RoundGame {
    /// Both names, White's first.
    pub fn players(&self) -> String {
        let name = |tag| self.game.tag(tag).unwrap_or("?");
        format!("{} - {}", name("White"), name("Black"))
    }

    /// Whether its moves would be missed: it is still to be played, and no camera sees it.
    pub(crate) fn lacks_camera(&self) -> bool {
        self.is_unseen && self.game.ending.is_none()
    }

    /// Its state, in a word or two.
    pub fn standing(&self) -> String {
        let result = self.game.ending.map(|ending| ending.result);
        match (self.kind, result, self.game.plies.len()) {
            (PairingKind::Forfeit(_), Some(result), _) => format!("{result} by forfeit"),
            (_, Some(result), _) => result.to_string(),
            (.., 0) => "not begun".to_owned(),
            (.., plies) => {
                let start = self.game.start.position();
                let plies = plies + usize::from(start.turn().is_black());
                format!(
                    "move {}",
                    start.fullmoves().get() as usize - 1 + plies.div_ceil(2)
                )
            }
        }
    }
}

impl Round {
    /// The earlier rounds, and then this one.
    pub fn all_rounds(&self) -> impl Iterator<Item = &Self> {
        self.earlier.iter().map(Arc::as_ref).chain([self])
    }

    /// The event's standings, with the results that this round has so far.
    pub fn standings(&self) -> Standings {
        let pairings = self.all_rounds().flat_map(|round| &round.games);
        Standings::of(pairings.map(|pairing| &*pairing.game))
    }

    /// Names the pairings that have no result, if the round is closed and there are any.
    pub fn missing_results(&self) -> Option<String> {
        let open = self.games.iter().filter(|one| one.game.ending.is_none());
        let open = Vec::from_iter(open.map(|one| format!("{} ({})", one.board, one.players())));
        let boards = if open.len() == 1 { "board" } else { "boards" };
        (self.stage == RoundStage::Closed && !open.is_empty()).then(|| {
            let open = open.join(", ");
            format!("No result on {boards} {open}")
        })
    }

    /// Its name and stage.
    pub fn heading(&self) -> String {
        let stage = match self.stage {
            RoundStage::Free => return "No round: every game is broadcast".to_owned(),
            RoundStage::Waiting => "waiting to start",
            RoundStage::Playing => "in play",
            RoundStage::Closed => "closed",
        };
        match &*self.event {
            "" => format!("Round {}: {stage}", self.name),
            event => format!("{event}, round {}: {stage}", self.name),
        }
    }
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        let widths = self.games.iter().map(|game| game.players().chars().count());
        let width = widths.max().unwrap_or(0);
        for pairing in &self.games {
            let board = match pairing.board {
                0 => String::new(),
                board => board.to_string(),
            };
            write!(
                f,
                "{board:>3}  {:width$}  {}",
                pairing.players(),
                pairing.standing()
            )?;
            if pairing.lacks_camera() {
                f.write_str(" (no camera)")?;
            }
            if let (Some(flag), None) = (sheet::flag(&pairing.game), pairing.game.ending) {
                write!(f, " ({flag})")?;
            }
            if let Some(reason) = &pairing.game.lost {
                write!(f, " (moves are missing: {reason})")?;
            }
            if !pairing.game.earlier_parts.is_empty() {
                f.write_str(" (with a gap)")?;
            }
            if let Some(number) = pairing.other_game {
                write!(f, " (game {number} on this board is not broadcast)")?;
            }
            writeln!(f)?;
        }
        match self.missing_results() {
            Some(missing) => writeln!(f, "{missing}; enter it with `kibitz round result`"),
            None => Ok(()),
        }
    }
}
