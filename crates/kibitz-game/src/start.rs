//! The position that a game starts from.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, PositionError, PositionErrorKinds};

/// A legal position to start from: the usual one by default. As text it is a FEN.
///
/// Chess960 is told from the castling rights.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Start(Chess);

/// Why a FEN was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The text is no FEN.
    #[error(
        "the FEN cannot be read ({0}); write it like \
         \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1\""
    )]
    Syntax(String),
    /// No game could reach or continue from the position.
    #[error("the FEN is impossible: {0}; correct it, or leave it out for the usual start")]
    Impossible(&'static str),
}

impl Start {
    /// Starts from a position that is known to be legal.
    pub fn new(position: Chess) -> Self {
        Self(position)
    }

    /// The position.
    pub fn position(&self) -> &Chess {
        &self.0
    }

    /// Whether this is the ordinary starting position.
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    /// Whether castling follows the rules of Chess960.
    pub fn is_chess960(&self) -> bool {
        self.0.castles().mode() == CastlingMode::Chess960
    }
}

fn fault(kinds: PositionErrorKinds) -> &'static str {
    use PositionErrorKinds as Kind;
    [
        (Kind::EMPTY_BOARD, "the board is empty"),
        (Kind::MISSING_KING, "a king is missing"),
        (Kind::TOO_MANY_KINGS, "a side has two kings"),
        (Kind::PAWNS_ON_BACKRANK, "a pawn stands on a back rank"),
        (Kind::OPPOSITE_CHECK, "the side not to move is in check"),
        (Kind::IMPOSSIBLE_CHECK, "no move could give that check"),
        (Kind::TOO_MUCH_MATERIAL, "a side has too many pieces"),
        (
            Kind::INVALID_EP_SQUARE,
            "no pawn has passed the en passant square",
        ),
        (
            Kind::INVALID_CASTLING_RIGHTS,
            "the castling rights do not fit the kings and rooks",
        ),
    ]
    .into_iter()
    .find_map(|(kind, words)| kinds.contains(kind).then_some(words))
    .unwrap_or("it breaks the rules of chess")
}

impl FromStr for Start {
    type Err = StartError;

    fn from_str(text: &str) -> Result<Self, StartError> {
        let words: Vec<&str> = text
            .trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'“”".contains(c))
            .split_whitespace()
            .collect();
        let fen = Fen::from_str(&words.join(" ").replace('–', "-"))
            .map_err(|error| StartError::Syntax(error.to_string()))?;
        let mut setup = fen.into_setup();
        if words.len() == 1 && setup.board == *Chess::default().board() {
            setup.castling_rights = setup.board.rooks();
        }
        let mode = CastlingMode::detect(&setup);
        setup
            .position(mode)
            .map(Self)
            .map_err(|error: PositionError<Chess>| StartError::Impossible(fault(error.kinds())))
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fen::from_position(&self.0, EnPassantMode::Legal).fmt(f)
    }
}

impl PartialEq for Start {
    fn eq(&self, other: &Self) -> bool {
        let counters = |position: &Chess| (position.halfmoves(), position.fullmoves());
        self.0 == other.0 && counters(&self.0) == counters(&other.0)
    }
}

impl TryFrom<String> for Start {
    type Error = StartError;

    fn try_from(text: String) -> Result<Self, StartError> {
        text.parse()
    }
}

impl From<Start> for String {
    fn from(start: Start) -> Self {
        start.to_string()
    }
}
