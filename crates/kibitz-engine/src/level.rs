//! Eight strengths of play, for any engine.
//!
//! A weak level errs as people do. It looks only a few plies ahead, takes a move that is nearly as
//! good as the best, and sometimes plays an attractive move without asking what the answer will be.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use serde::Deserialize;
use shakmaty::{Chess, Move, Position, Rank, Role};

use super::{Analysis, Analyst, Query, Score};

/// How strongly an engine plays, from 1 to 8.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "i64")]
pub struct Level(u8);

/// A number that is no level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("that is no level; give a number from 1 to 8")]
pub struct UnknownLevel;

struct Weakness {
    /// In plies.
    depth: u32,
    /// How many of the best moves it chooses among.
    lines: usize,
    /// A move that is worse by this many centipawns is e times less likely.
    temperature: f32,
    /// The share of its moves that it makes without a search.
    careless: f32,
}

const fn weakness(depth: u32, lines: usize, temperature: f32, careless: f32) -> Weakness {
    Weakness {
        depth,
        lines,
        temperature,
        careless,
    }
}

const WEAKNESSES: [Weakness; 7] = [
    weakness(1, 10, 160.0, 0.65),
    weakness(1, 8, 110.0, 0.3),
    weakness(2, 6, 80.0, 0.12),
    weakness(2, 5, 55.0, 0.04),
    weakness(3, 4, 35.0, 0.01),
    weakness(4, 3, 20.0, 0.0),
    weakness(6, 2, 8.0, 0.0),
];

/// The temperature of a careless choice, on the scale of [`appeal`].
const CARELESS_TEMPERATURE: f32 = 45.0;

impl Level {
    /// For a child who knows the moves.
    pub const WEAKEST: Self = Self(1);
    /// For someone who plays now and then.
    pub const CASUAL: Self = Self(3);
    /// For a member of a club.
    pub const CLUB: Self = Self(5);
    /// The engine as it is.
    pub const FULL: Self = Self(8);

    /// All eight, the weakest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::WEAKEST.0..=Self::FULL.0).map(Self)
    }

    /// The level that is so many steps stronger, or the nearest that there is.
    pub fn shifted(self, steps: i8) -> Self {
        let number = self.0.saturating_add_signed(steps);
        Self(number.clamp(Self::WEAKEST.0, Self::FULL.0))
    }

    /// Searches within the query's limit. The move to play is the analysis's `chosen`.
    #[doc(hidden)]
    pub fn choose(
        self,
        analyst: &mut Analyst,
        mut query: Query,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Analysis {
        let Some(weakness) = WEAKNESSES.get(usize::from(self.0) - 1) else {
            return analyst.search(&query, stop, &mut |_| {});
        };
        (query.limit.depth, query.lines) = (Some(weakness.depth), weakness.lines);
        let mut analysis = analyst.search(&query, stop, &mut |_| {});
        let position = query.position();
        let chosen = if rng.f32() < weakness.careless {
            let moves = position.legal_moves().into_iter();
            let mode = position.castles().mode();
            let valued = moves.map(|one| (one.to_uci(mode), appeal(&position, one)));
            draw(valued.collect(), CARELESS_TEMPERATURE, rng)
        } else {
            let sign = position.turn().fold_wb(1, -1);
            let valued = analysis.lines.iter().filter_map(|line| {
                // The nearest mate is the best, or a weak level would never finish.
                let delay = match line.score {
                    Score::Mate { winner, moves } => {
                        winner.fold_wb(100, -100) * moves.min(50).cast_signed()
                    }
                    Score::Centipawns(_) => 0,
                };
                let value = sign * (line.score.centipawns() - delay);
                Some((*line.moves.first()?, value as f32))
            });
            draw(valued.collect(), weakness.temperature, rng)
        };
        analysis.chosen = chosen.or(analysis.chosen);
        analysis
    }
}

/// One of the choices, by the softmax of their values.
fn draw<T>(choices: Vec<(T, f32)>, temperature: f32, rng: &mut Rng) -> Option<T> {
    // Adding Gumbel noise and taking the largest is the same as sampling the softmax.
    let mut noise = || -(-rng.f32().max(f32::MIN_POSITIVE).ln()).ln();
    let noisy = choices
        .into_iter()
        .map(|(choice, value)| (choice, value / temperature + noise()));
    noisy.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
}

/// How good a move looks to someone who does not consider the answer, in centipawns.
fn appeal(position: &Chess, candidate: Move) -> f32 {
    let (turn, to) = (position.turn(), candidate.to());
    let from = candidate.from().unwrap_or(to);
    let worth = |role: Option<Role>| match role {
        None | Some(Role::King) => 0.0,
        Some(Role::Pawn) => 100.0,
        Some(Role::Knight | Role::Bishop) => 180.0,
        Some(Role::Rook) => 220.0,
        Some(Role::Queen) => 400.0,
    };
    let mut after = position.clone();
    after.play_unchecked(candidate);
    let threatened = after.board().attacks_from(to) & after.us() & !after.board().pawns();
    let advance = turn.fold_wb(1, -1) * (to.rank() - from.rank());
    let is_at_home = turn.relative_rank(from.rank()) == Rank::First;
    let habit = match candidate.role() {
        _ if candidate.is_castle() => 130.0,
        Role::King => -100.0,
        Role::Knight | Role::Bishop if is_at_home => 70.0,
        Role::Rook if is_at_home => -40.0,
        _ => 0.0,
    };
    let off_centre = (to.file().to_u32() as f32 - 3.5).abs();
    worth(candidate.capture()) + worth(candidate.promotion()) + habit - 22.0 * off_centre
        + 15.0 * advance.clamp(-2, 2) as f32
        + 50.0 * threatened.count().min(2) as f32
}

impl Default for Level {
    fn default() -> Self {
        Self::FULL
    }
}

impl TryFrom<i64> for Level {
    type Error = UnknownLevel;

    fn try_from(number: i64) -> Result<Self, UnknownLevel> {
        let mut levels = Self::all();
        let found = levels.find(|level| i64::from(level.0) == number);
        found.ok_or(UnknownLevel)
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        let number: i64 = text.trim().parse().map_err(|_| UnknownLevel)?;
        number.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{EngineChoice, Limit, read_fen};

    /// How often a level plays a move in a hundred tries.
    fn share(level: Level, fen: &str, uci: &str) -> usize {
        let (mut analyst, mut rng) = (Analyst::new(EngineChoice::default()), Rng::with_seed(1));
        let query = Query::new(read_fen(fen).unwrap(), Limit::depth(3));
        let mut choose = || level.choose(&mut analyst, query.clone(), &false.into(), &mut rng);
        let is_it = |_: &u8| choose().chosen.unwrap().to_string() == uci;
        (0..100).filter(is_it).count()
    }

    #[test]
    fn a_weak_level_takes_a_defended_knight_with_its_queen_and_a_strong_one_never_does() {
        let fen = "r1bqkb1r/pppppppp/5n2/8/4P3/5Q2/PPPP1PPP/RNB1KBNR w KQkq - 2 3";
        let shares = [1, 3, 6].map(|level| share(Level(level), fen, "f3f6"));
        assert!(shares[0] > 20 && shares[1] < shares[0], "{shares:?}");
        assert_eq!(shares[2], 0);
    }

    #[test]
    fn only_one_to_eight_are_levels() {
        assert_eq!(" 3 ".parse(), Ok(Level::CASUAL));
        for text in ["0", "9", "264", "-1", "", "two"] {
            assert_eq!(text.parse::<Level>(), Err(UnknownLevel));
        }
        assert_eq!(Level::WEAKEST.shifted(-1), Level::WEAKEST);
        assert_eq!(Level::FULL.shifted(1), Level::FULL);
    }
}
