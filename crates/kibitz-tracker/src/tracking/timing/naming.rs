//! Which promotion a piece's key means.

use shakmaty::uci::UciMove;
use shakmaty::{Position, Role};

use kibitz_game::{Game, Ply};

/// Seconds within which a key is surely meant for the promotion before it.
const AT_ONCE: f64 = 1.5;
/// Seconds between a key and its promotion: time to find a piece and put it down.
const REACH: f64 = 10.0;

/// A key whose promotion is not settled yet.
#[derive(Debug, Clone, Copy)]
pub(super) struct Naming {
    pub role: Role,
    pub at: f64,
    /// How many plies had been read by then.
    pub plies: usize,
}

pub(super) enum Verdict {
    /// This ply, counted from 1, is this move.
    Names(usize, UciMove),
    Waits,
    Void,
}

impl Naming {
    /// When it stops waiting for a promotion that is yet to be made.
    pub fn deadline(&self) -> f64 {
        self.at + REACH
    }

    /// `may_wait` says whether a better claim to the key may still turn up.
    pub fn verdict(&self, game: &Game, may_wait: bool) -> Verdict {
        let promotions = (1..).zip(&game.plies).filter(|p| p.1.uci.is_promotion());
        let is_in_reach = |&(number, ply): &(usize, &Ply)| match self.distance(ply) {
            Some(seconds) => seconds <= REACH || number == self.plies,
            None => number.abs_diff(self.plies) <= 1,
        };
        let distance = |ply: &Ply| self.distance(ply).unwrap_or(REACH);
        let nearest = promotions
            .filter(is_in_reach)
            .min_by(|a, b| (distance(a.1).total_cmp(&distance(b.1))).then(b.0.cmp(&a.0)));
        let may_promote = || !game.position().promotion_moves().is_empty();
        match nearest {
            Some((_, ply))
                if may_wait
                    && game.plies.len() == self.plies
                    && distance(ply) > AT_ONCE
                    && may_promote() =>
            {
                Verdict::Waits
            }
            Some((number, ply)) => match (ply.uci.from(), ply.uci.to(), Some(self.role)) {
                (Some(from), Some(to), promotion) => Verdict::Names(
                    number,
                    UciMove::Normal {
                        from,
                        to,
                        promotion,
                    },
                ),
                _ => Verdict::Void,
            },
            // A move that an arm hides is read late, but its press is near the key.
            None if game.plies.len() <= self.plies + 1 => Verdict::Waits,
            None => Verdict::Void,
        }
    }

    /// The seconds to the ply's reading or to its press, whichever is nearer.
    fn distance(&self, ply: &Ply) -> Option<f64> {
        let stamps = [ply.at, ply.pressed].into_iter().flatten();
        stamps.map(|at| (at - self.at).abs()).reduce(f64::min)
    }
}
