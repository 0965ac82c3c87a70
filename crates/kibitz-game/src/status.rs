//! What the tracker is doing, in one plain line.

use std::fmt;

use kibitz_language::{Language, say};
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

impl Status {
    /// What a screen says of it.
    pub fn in_words(&self, language: &Language) -> String {
        let id = match self {
            Self::LookingForBoard => "status-looking",
            Self::AwaitingPieces => "status-set-up",
            Self::WhiteToMove => "status-white",
            Self::BlackToMove => "status-black",
            Self::InVariation => "status-variation",
            Self::Lost { .. } => "status-lost",
            Self::Ended(ending) => return ending.in_words(language),
        };
        say!(language, id)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(&Language::default()))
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
