//! How a game ended.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};

/// Who won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameResult {
    /// 1-0.
    WhiteWins,
    /// 0-1.
    BlackWins,
    /// 1/2-1/2.
    Draw,
}

/// How a result is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// Checkmate.
    Checkmate,
    /// Stalemate.
    Stalemate,
    /// Neither side has the pieces to mate.
    InsufficientMaterial,
    /// The same position stood five times.
    FivefoldRepetition,
    /// 75 moves each without a capture or a pawn move.
    SeventyFiveMoves,
    /// The players put the kings in the centre.
    KingsInCentre,
    /// A person entered it.
    Entered,
    /// A side ran out of time. That is a draw if the other cannot mate.
    Flag,
}

/// A result and how it is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// Who won.
    pub result: GameResult,
    /// How that is known.
    pub reason: Reason,
}

impl Ending {
    /// The ending that the Laws impose after these positions, with no claim by a player.
    #[doc(hidden)]
    pub fn by_the_laws(positions: &[Chess]) -> Option<Self> {
        let last = positions.last()?;
        let reason = if last.is_checkmate() {
            Reason::Checkmate
        } else if last.is_stalemate() {
            Reason::Stalemate
        } else if last.is_insufficient_material() {
            Reason::InsufficientMaterial
        } else if last.halfmoves() >= 150 {
            Reason::SeventyFiveMoves
        } else if positions.iter().filter(|seen| *seen == last).count() >= 5 {
            Reason::FivefoldRepetition
        } else {
            return None;
        };
        let result = match (reason, last.turn()) {
            (Reason::Checkmate, Color::Black) => GameResult::WhiteWins,
            (Reason::Checkmate, Color::White) => GameResult::BlackWins,
            _ => GameResult::Draw,
        };
        Some(Self { result, reason })
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.result {
            GameResult::WhiteWins => "White wins",
            GameResult::BlackWins => "Black wins",
            GameResult::Draw => "Draw",
        })?;
        f.write_str(match self.reason {
            Reason::Checkmate => " by checkmate",
            Reason::Stalemate => " by stalemate",
            Reason::InsufficientMaterial => " by insufficient material",
            Reason::FivefoldRepetition => " by fivefold repetition",
            Reason::SeventyFiveMoves => " by the 75-move rule",
            Reason::Flag if self.result == GameResult::Draw => " on time, with no way to mate",
            Reason::Flag => " on time",
            Reason::KingsInCentre | Reason::Entered => "",
        })
    }
}
