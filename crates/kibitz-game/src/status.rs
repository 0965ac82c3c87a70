//! What the tracker is doing, in one plain line.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::Square;

use crate::Ending;

/// What the tracker is doing. Its `Display` is the status line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// No board is in view.
    #[default]
    LookingForBoard,
    /// The board is in view, but not with the starting position.
    AwaitingPieces,
    /// The game is followed, and it is White's turn.
    WhiteToMove,
    /// The game is followed, and it is Black's turn.
    BlackToMove,
    /// The players have wound the pieces back and are trying another line.
    InVariation,
    /// No legal line fits the pictures.
    Lost {
        /// The squares that disagree with the last position that is known.
        #[serde(with = "square_names")]
        squares: Vec<Square>,
    },
    /// The game is over. Setting the pieces up begins the next.
    Ended(Ending),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LookingForBoard => f.write_str("Looking for the board"),
            Self::AwaitingPieces => f.write_str("Set up the pieces"),
            Self::WhiteToMove => f.write_str("White to move"),
            Self::BlackToMove => f.write_str("Black to move"),
            Self::InVariation => f.write_str("Trying a variation; the game is kept as played"),
            Self::Lost { .. } => f.write_str("Illegal move or lost track"),
            Self::Ended(ending) => ending.fmt(f),
        }
    }
}

/// Squares are stored by name, since shakmaty gives them no stored form.
mod square_names {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use shakmaty::Square;

    pub fn serialize<S: Serializer>(squares: &[Square], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(squares.iter().map(Square::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Square>, D::Error> {
        Vec::<String>::deserialize(from)?
            .iter()
            .map(|name| name.parse().map_err(de::Error::custom))
            .collect()
    }
}
