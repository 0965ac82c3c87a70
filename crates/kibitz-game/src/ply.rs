//! One side's move, with what is known about it.

use serde::{Deserialize, Deserializer, Serialize};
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
    #[serde(deserialize_with = "share")]
    pub confidence: f32,
    /// Present while the move is unsure.
    pub doubt: Option<Doubt>,
    /// The stamp of the clock press that completed it, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pressed: Option<f64>,
    /// Its times on the clock.
    #[serde(default, skip_serializing_if = "PlyTime::is_blank")]
    pub time: PlyTime,
    /// PGN's numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub glyphs: Vec<u8>,
    /// The comments that lead up to it, at the start of a variation or after one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments_before: Vec<String>,
    /// The comments that follow it, with any commands such as `[%eval 0.3]` left in their text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
}

/// A number too large for its type is read as infinite, and JSON could not hold that again.
fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(f32::deserialize(from)?.clamp(0.0, 1.0))
}

/// A ply's times, in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlyTime {
    /// What the mover had left after it: `[%clk]`.
    pub left: Option<f64>,
    /// How long it took: `[%emt]`.
    pub spent: Option<f64>,
    /// Whether they are estimated from the camera, and not from presses alone.
    pub is_estimate: bool,
}

impl PlyTime {
    pub(super) fn is_known(&self) -> bool {
        self.left.is_some() || self.spent.is_some()
    }

    fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl Ply {
    /// A move that is certain and has no time.
    pub fn new(uci: UciMove) -> Self {
        Self {
            uci,
            at: None,
            confidence: 1.0,
            doubt: None,
            pressed: None,
            time: PlyTime::default(),
            glyphs: Vec::new(),
            comments_before: Vec::new(),
            comments: Vec::new(),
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
