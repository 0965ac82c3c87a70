//! How a game ended.

use std::fmt;

use kibitz_language::{Language, say};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};

/// The points that each side gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GameResult {
    /// 1-0.
    WhiteWins,
    /// 0-1.
    BlackWins,
    /// 1/2-1/2.
    Draw,
    /// 0-0, as when neither player comes.
    BothLose,
    /// 1/2-0: Black loses, and White gets only half a point.
    WhiteHalf,
    /// 0-1/2: White loses, and Black gets only half a point.
    BlackHalf,
}

impl GameResult {
    /// The result of a game that this side wins.
    pub fn win_for(side: Color) -> Self {
        side.fold_wb(Self::WhiteWins, Self::BlackWins)
    }

    /// A side's points, counted in halves: 0, 1 or 2.
    pub fn half_points(self, side: Color) -> u8 {
        let (white, black) = match self {
            Self::WhiteWins => (2, 0),
            Self::BlackWins => (0, 2),
            Self::Draw => (1, 1),
            Self::BothLose => (0, 0),
            Self::WhiteHalf => (1, 0),
            Self::BlackHalf => (0, 1),
        };
        side.fold_wb(white, black)
    }

    /// Whether the PGN standard has a termination marker for it.
    pub(crate) fn is_standard(self) -> bool {
        matches!(self, Self::WhiteWins | Self::BlackWins | Self::Draw)
    }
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
    /// A fallen flag was claimed. That is a draw if the other side cannot mate.
    Flag,
    /// A player resigned.
    Resignation,
    /// The players agreed a draw.
    Agreement,
    /// A player did not come, or neither did.
    Forfeit,
}

impl Reason {
    /// Whether a person gave the result, so that it does not depend on what the board shows.
    pub fn is_entered(self) -> bool {
        matches!(
            self,
            Self::Entered | Self::Flag | Self::Resignation | Self::Agreement | Self::Forfeit
        )
    }

    /// Whether the last move itself ended the game.
    pub fn is_automatic(self) -> bool {
        !self.is_entered() && self != Self::KingsInCentre
    }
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
    /// A draw by agreement.
    pub const AGREED_DRAW: Self = Self {
        result: GameResult::Draw,
        reason: Reason::Agreement,
    };

    /// A result that a person gave without a reason.
    pub fn entered(result: GameResult) -> Self {
        let reason = Reason::Entered;
        Self { result, reason }
    }

    /// This side resigns.
    pub fn resignation(loser: Color) -> Self {
        Self {
            result: GameResult::win_for(!loser),
            reason: Reason::Resignation,
        }
    }

    /// This side's fallen flag is claimed in this position.
    pub fn on_time(flagged: Color, position: &Chess) -> Self {
        let result = if position.has_insufficient_material(!flagged) {
            GameResult::Draw
        } else {
            GameResult::win_for(!flagged)
        };
        let reason = Reason::Flag;
        Self { result, reason }
    }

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
            Self::BothLose => "0-0",
            Self::WhiteHalf => "1/2-0",
            Self::BlackHalf => "0-1/2",
        })
    }
}

impl Ending {
    /// Who has won, and how.
    pub fn in_words(self, language: &Language) -> String {
        let reason = match (self.reason, self.result) {
            (Reason::Flag, GameResult::Draw) => "FlagWithoutMate".to_owned(),
            (reason, _) => format!("{reason:?}"),
        };
        let result = format!("{:?}", self.result);
        say!(language, "ending", result = result, reason = reason)
    }

    /// Every result with every reason.
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        use {GameResult::*, Reason::*};
        let reasons = [
            Checkmate,
            Stalemate,
            InsufficientMaterial,
            FivefoldRepetition,
            SeventyFiveMoves,
            KingsInCentre,
            Entered,
            Flag,
            Resignation,
            Agreement,
            Forfeit,
        ];
        let results = [WhiteWins, BlackWins, Draw, BothLose, WhiteHalf, BlackHalf];
        results
            .into_iter()
            .flat_map(move |result| reasons.map(|reason| Self { result, reason }))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(&Language::default()))
    }
}
