//! How good a position is, always from White's view.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};

use kibitz_game::Ply;

/// What a mate counts as, in centipawns. No other score reaches it.
const MATE: i32 = 10_000;
/// The slope of the curve that Lichess fitted to its games, per centipawn.
pub(super) const CHANCES_SLOPE: f32 = 0.003_682_08;
/// Past this many centipawns a side is better.
const BETTER: i32 = 50;
/// Past this many centipawns a side is winning.
const WINNING: i32 = 200;
const COMMAND: &str = "[%eval";

/// How good a position is for White. As text it is like `+0.34` or `#-4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// A forced mate.
    Mate {
        /// Who gives it.
        #[serde(with = "side_name")]
        winner: Color,
        /// In how many of the winner's moves; 0 if it is on the board.
        moves: u32,
    },
}

impl Score {
    /// From centipawns as the side to move sees them.
    pub(crate) fn for_mover(mover: Color, centipawns: i32) -> Self {
        Self::Centipawns(centipawns.clamp(1 - MATE, MATE - 1) * mover.fold_wb(1, -1))
    }

    /// From a mate as UCI gives it: positive if the side to move gives it.
    pub(crate) fn mate_for_mover(mover: Color, moves: i32) -> Self {
        Self::Mate {
            winner: if moves > 0 { mover } else { !mover },
            moves: moves.unsigned_abs(),
        }
    }

    /// The score of a mate or a stalemate, which no engine need be asked for.
    pub(crate) fn of_finished(position: &Chess) -> Option<Self> {
        position.legal_moves().is_empty().then(|| {
            if position.is_check() {
                Self::mate_for_mover(position.turn(), 0)
            } else {
                Self::Centipawns(0)
            }
        })
    }

    /// The `[%eval]` of a ply, unless it is `#0`, which names no winner.
    pub fn of_ply(ply: &Ply) -> Option<Self> {
        Self::of_comments(&ply.comments)
    }

    pub(super) fn of_comments(comments: &[String]) -> Option<Self> {
        comments.iter().find_map(|comment| {
            let place = command_in(comment)?;
            let text = &comment[place.start + COMMAND.len()..place.end - 1];
            // A depth may follow.
            let text = text.split(',').next()?.trim();
            match text.strip_prefix('#') {
                Some(moves) => moves
                    .parse()
                    .ok()
                    .filter(|moves| *moves != 0)
                    .map(|moves| Self::mate_for_mover(Color::White, moves)),
                None => text
                    .parse()
                    .ok()
                    .filter(|pawns: &f64| pawns.is_finite())
                    .map(|pawns| Self::for_mover(Color::White, (pawns * 100.0).round() as i32)),
            }
        })
    }

    /// The score as PGN's `[%eval]` command.
    #[doc(hidden)]
    pub fn to_command(self) -> String {
        format!("{COMMAND} {}]", self.to_string().trim_start_matches('+'))
    }

    /// In centipawns, with any mate as ±10000.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns,
            Self::Mate { winner, .. } => winner.fold_wb(MATE, -MATE),
        }
    }

    /// White's winning chances, from -1 to 1.
    pub fn chances(self) -> f32 {
        2.0 / (1.0 + (-CHANCES_SLOPE * self.centipawns() as f32).exp()) - 1.0
    }

    /// The score in words.
    pub fn verdict(self) -> Verdict {
        Verdict::of(self)
    }
}

/// Where a comment holds an `[%eval]` command.
pub(super) fn command_in(comment: &str) -> Option<Range<usize>> {
    let is_whole = |(at, _): &(usize, _)| comment[at + COMMAND.len()..].starts_with(' ');
    let (start, _) = comment.match_indices(COMMAND).find(is_whole)?;
    Some(start..start + comment[start..].find(']')? + 1)
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(0) => f.write_str("0.00"),
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate { moves: 0, .. } => f.write_str("#0"),
            Self::Mate { winner, moves } => write!(f, "#{}{moves}", winner.fold_wb("", "-")),
        }
    }
}

/// A side is stored by name, since shakmaty gives it no stored form.
mod side_name {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use shakmaty::Color;

    pub fn serialize<S: Serializer>(side: &Color, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(side)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Color, D::Error> {
        String::deserialize(from)?
            .parse()
            .map_err(de::Error::custom)
    }
}

/// A score in words, divided at ±50 and ±200 centipawns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// Below -200.
    BlackIsWinning,
    /// From -200 to -51.
    BlackIsBetter,
    /// From -50 to 50.
    Equal,
    /// From 51 to 200.
    WhiteIsBetter,
    /// Above 200.
    WhiteIsWinning,
}

impl Verdict {
    /// All five, from Black's best to White's.
    pub const ALL: [Self; 5] = [
        Self::BlackIsWinning,
        Self::BlackIsBetter,
        Self::Equal,
        Self::WhiteIsBetter,
        Self::WhiteIsWinning,
    ];

    /// The verdict on a score.
    pub fn of(score: Score) -> Self {
        match score.centipawns() {
            centipawns if centipawns > WINNING => Self::WhiteIsWinning,
            centipawns if centipawns > BETTER => Self::WhiteIsBetter,
            centipawns if centipawns >= -BETTER => Self::Equal,
            centipawns if centipawns >= -WINNING => Self::BlackIsBetter,
            _ => Self::BlackIsWinning,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BlackIsWinning => "Black is winning",
            Self::BlackIsBetter => "Black is better",
            Self::Equal => "Equal",
            Self::WhiteIsBetter => "White is better",
            Self::WhiteIsWinning => "White is winning",
        })
    }
}
