//! The ground truth, for tests to compare a reading with.

use shakmaty::Chess;
use shakmaty::uci::UciMove;

use kibitz_game::{Game, GameResult, Ply, Start, Variation};

/// How well the camera saw the position after a ply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Seen {
    /// The hand had left the board, and put away any captured piece, at this many seconds.
    Clear(f64),
    /// The reply began before the hand had left.
    NeverClear,
    /// The camera gave no picture of the move.
    NoPicture,
}

/// A move of the game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TruePly {
    /// The move, written as [`Ply::uci`] is.
    pub uci: UciMove,
    /// How well it was seen.
    pub seen: Seen,
}

/// A legal move that was made and taken back.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slip {
    /// How many plies of the game come before it.
    pub after: usize,
    /// The move.
    pub uci: UciMove,
}

/// One game of a script.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TrueGame {
    /// The first position.
    pub start: Start,
    /// Whether White sits at the far side from the first game's White.
    pub colours_swapped: bool,
    /// The moves that were not taken back.
    pub plies: Vec<TruePly>,
    /// The result, if the Laws or the kings gave one.
    pub result: Option<GameResult>,
    /// The lines tried after winding back.
    pub variations: Vec<Variation>,
    /// The moves taken back.
    pub slips: Vec<Slip>,
    /// Whether it ends in an illegal move that was never put right.
    pub lost: bool,
}

impl TrueGame {
    /// The moves that were not taken back.
    pub fn moves(&self) -> Vec<UciMove> {
        self.plies.iter().map(|ply| ply.uci).collect()
    }

    /// The starting position and the one after each ply.
    pub fn positions(&self) -> Vec<Chess> {
        let mut game = Game::new(self.start.clone());
        game.plies = self.plies.iter().map(|ply| Ply::new(ply.uci)).collect();
        game.positions()
    }
}
