//! What can be wrong with a game in a PGN file.

use crate::{Ending, GameResult, StartError};

/// A fault in one game, with its place, its cause and the way out.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("game {game}, line {line}: {fault}")]
pub struct PgnProblem {
    /// The game's number in the file, from 1.
    pub game: usize,
    /// The line's number in the file, from 1.
    pub line: u64,
    pub(super) fault: ProblemKind,
}

impl PgnProblem {
    /// Whether every move was read in spite of it.
    pub fn is_warning(&self) -> bool {
        !matches!(
            self.fault,
            ProblemKind::Move { .. }
                | ProblemKind::Variant(_)
                | ProblemKind::Start(_)
                | ProblemKind::TooLarge(..)
                | ProblemKind::OpenComment
        )
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(super) enum ProblemKind {
    #[error("{written} {why}; the moves before it are kept, so correct it to read the rest")]
    Move { written: String, why: BadMove },
    #[error("the variant {0:?} is not supported; only standard chess and Chess960 are read")]
    Variant(String),
    #[error("{0}")]
    Start(StartError),
    #[error("it has more than {0} {1} and is left out; split it into smaller games")]
    TooLarge(u64, &'static str),
    #[error("a comment is never closed, and may hide moves; add its }}")]
    OpenComment,
    #[error("a comment holds a nested brace, which PGN forbids; it is read as one comment")]
    NestedBrace,
    #[error("a variation is never closed; add its )")]
    OpenVariation,
    #[error("{0:?} is out of place and is passed over; remove it, or put it in braces")]
    Stray(String),
    #[error("the tag {0} stands twice; the first is kept")]
    TagTwice(String),
    #[error("the result {0:?} is not one that PGN has; write 1-0, 0-1, 1/2-1/2, 0-0 or *")]
    UnknownResult(String),
    #[error("the Result tag says {0} but the moves end in {1}; the tag is kept")]
    TwoResults(GameResult, GameResult),
    #[error("the result {0} contradicts the last position ({1}); it is kept as written")]
    Contradiction(GameResult, Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(super) enum BadMove {
    #[error("is illegal")]
    Illegal,
    #[error("is ambiguous")]
    Ambiguous,
    #[error("is not a move in English algebraic notation")]
    Unreadable,
}
