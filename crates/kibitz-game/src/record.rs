//! A game as it was played.

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Position};

use super::line::{advance, sans};
use super::{Ending, Ply, Start};

/// The record of one game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// PGN tags such as `White` and `Date`, in order. If `Result`, `FEN`, `SetUp` or `Variant`
    /// disagrees with the other fields, those fields win.
    pub tags: Vec<(String, String)>,
    /// The first position.
    pub start: Start,
    /// The comments before the first move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    /// The moves played. Readers stop at the first one that is illegal.
    pub plies: Vec<Ply>,
    /// Lines that were tried or analysed but are not the game.
    pub variations: Vec<Variation>,
    /// The result, once it is known.
    pub ending: Option<Ending>,
    /// Why the game could not be followed past its last move, if so.
    pub lost: Option<String>,
    /// How many plies had been completed when a flag fell. That is no result until it is claimed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flag_after: Option<usize>,
    /// What was recorded of the same game before its gaps, oldest first. A table keeps each part as
    /// a game of its own, so only a broadcast, a round and the library fill this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_parts: Vec<Game>,
}

/// A line that leaves the game, or another variation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variation {
    /// How many plies of the line that it leaves come before it.
    pub after: usize,
    /// Its moves.
    pub plies: Vec<Ply>,
    /// The lines that leave it in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Variation>,
}

impl Variation {
    /// A line of plain moves that leaves its parent after so many plies.
    pub fn new(after: usize, moves: impl IntoIterator<Item = UciMove>) -> Self {
        Self {
            after,
            plies: moves.into_iter().map(Ply::new).collect(),
            variations: Vec::new(),
        }
    }

    /// Its moves alone.
    pub fn moves(&self) -> Vec<UciMove> {
        self.plies.iter().map(|ply| ply.uci).collect()
    }
}

/// A move that is not legal where it was tried.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not legal in this position; choose another move")]
pub struct IllegalMove(pub UciMove);

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Start) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    /// The value of a tag.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|tag| tag.0 == name)?;
        Some(value)
    }

    /// Changes a tag in its place, or adds it at the end.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|tag| tag.0 == name) {
            Some(tag) => tag.1 = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }

    /// Sets several tags. An empty value removes its tag.
    pub fn set_tags(&mut self, tags: &[(String, String)]) {
        for (name, value) in tags {
            match value.trim() {
                "" => self.tags.retain(|tag| tag.0 != *name),
                value => self.set_tag(name, value),
            }
        }
    }

    /// The side whose flag fell, if the record notes one.
    pub fn flagged_side(&self) -> Option<Color> {
        let after = self.flag_after.filter(|after| *after <= self.plies.len())?;
        Some(self.turn_after(after))
    }

    pub(super) fn turn_after(&self, plies: usize) -> Color {
        self.start.position().turn() ^ !plies.is_multiple_of(2)
    }

    /// The result as PGN's tag has it.
    pub(super) fn result_text(&self) -> String {
        self.ending
            .map_or_else(|| "*".to_owned(), |ending| ending.result.to_string())
    }

    /// Adds a certain move, and ends the game if the Laws do.
    pub fn play(&mut self, uci: UciMove) -> Result<(), IllegalMove> {
        let position = self.position();
        let legal = uci.to_move(&position).map_err(|_| IllegalMove(uci))?;
        let uci = legal.to_uci(position.castles().mode());
        self.plies.push(Ply::new(uci));
        self.ending = Ending::by_the_laws(&self.positions());
        Ok(())
    }

    /// The starting position and the one after each ply.
    pub fn positions(&self) -> Vec<Chess> {
        let mut position = self.start.position().clone();
        let mut positions = vec![position.clone()];
        for ply in &self.plies {
            if advance(&mut position, ply.uci).is_none() {
                break;
            }
            positions.push(position.clone());
        }
        positions
    }

    /// How many plies are legal. A record from outside is checked with this, since panels assume
    /// that all are.
    #[doc(hidden)]
    pub fn legal_plies(&self) -> usize {
        let mut position = self.start.position().clone();
        self.plies
            .iter()
            .map_while(|ply| advance(&mut position, ply.uci))
            .count()
    }

    /// The position after the last move.
    pub fn position(&self) -> Chess {
        self.positions().pop().unwrap_or_default()
    }

    /// Each ply in standard algebraic notation.
    pub fn sans(&self) -> Vec<SanPlus> {
        sans(self.start.position(), self.plies.iter().map(|ply| ply.uci))
    }
}
