//! A game as it was played.

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::{Ending, Ply, Start};

/// The record of one game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// PGN tags such as `White` and `Date`. Those that the record itself gives (`Result`, `FEN`,
    /// `SetUp`, `Variant`) are ignored.
    pub tags: Vec<(String, String)>,
    /// The first position.
    pub start: Start,
    /// The moves played. Readers stop at the first one that is illegal.
    pub plies: Vec<Ply>,
    /// Lines that were tried on the board but are not the game.
    pub variations: Vec<Variation>,
    /// The result, once it is known.
    pub ending: Option<Ending>,
    /// Why the game could not be followed past its last move, if so.
    pub lost: Option<String>,
}

/// A line that leaves the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    /// How many plies of the game come before it.
    pub after: usize,
    /// Its moves.
    pub moves: Vec<UciMove>,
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
            let Ok(legal) = ply.uci.to_move(&position) else {
                break;
            };
            position.play_unchecked(legal);
            positions.push(position.clone());
        }
        positions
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

/// A line in standard algebraic notation, up to its first illegal move.
pub(crate) fn sans(from: &Chess, line: impl IntoIterator<Item = UciMove>) -> Vec<SanPlus> {
    let mut position = from.clone();
    line.into_iter()
        .map_while(|uci| {
            let legal = uci.to_move(&position).ok()?;
            Some(SanPlus::from_move_and_play_unchecked(&mut position, legal))
        })
        .collect()
}
