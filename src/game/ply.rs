//! One side's move, with what is known about it.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

/// One side's move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ply {
    /// The move. In Chess960, castling is written as the king taking its rook.
    pub uci: UciMove,
    /// The stamp of the frame on which it was read, if it was read from one.
    pub at: Option<f64>,
    /// How sure the reading is, from 0 to 1.
    pub confidence: f32,
    /// Present while the move is unsure.
    pub doubt: Option<Doubt>,
}

impl Ply {
    /// A move that is certain and has no time.
    pub fn new(uci: UciMove) -> Self {
        Self {
            uci,
            at: None,
            confidence: 1.0,
            doubt: None,
        }
    }
}

/// Why a move is unsure, and what else may have happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The cause, in a few words.
    pub reason: String,
    /// The other readings, likeliest first. Each is a legal line that starts in place of this move;
    /// an empty one means that no move was made.
    pub readings: Vec<Vec<UciMove>>,
}

impl Doubt {
    /// A doubt with its cause and the other readings.
    pub fn new(reason: impl Into<String>, readings: Vec<Vec<UciMove>>) -> Self {
        Self {
            reason: reason.into(),
            readings,
        }
    }
}
