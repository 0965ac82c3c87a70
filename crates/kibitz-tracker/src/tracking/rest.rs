//! Whether the board is left alone, so that what it shows can be acted on.

use kibitz_game::Standing;
use shakmaty::{Bitboard, Board, Square};

/// Seconds without a hand after which a move has been let go. A player who slides a piece, or
/// castles with one hand, is back sooner.
const SHORT_REST: f64 = 1.0;
/// The same while a hand lies elsewhere on the board.
const SHORT_REST_WITH_HAND: f64 = 2.5;
/// Seconds after which the second half of a move is no longer expected.
const LONG_REST: f64 = 6.0;
/// A hand within this many squares of the piece that moved may still hold it.
const REACH: u32 = 1;

/// How far the board has come to rest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Rest {
    /// No game is followed.
    NoGame,
    /// A hand is at work, or the board is not seen.
    #[default]
    Disturbed,
    /// The position has been the same for long, but a hand has never left it.
    Restless,
    /// The board has been left alone.
    Settled(Settled),
}

/// A board that has been left alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settled {
    pub standing: Standing,
    /// Whether that is the last position of the game.
    pub shows_game: bool,
    /// Whether it has stood for so long that no other half of a move will follow.
    pub is_long: bool,
}

/// Times the rest. All times are stamps.
#[derive(Clone, Default)]
pub(super) struct RestTimer {
    /// The placement that was last read, and since when.
    placement: Option<(Board, f64)>,
    disturbed_at: f64,
    /// The squares under a hand in the last frame that was read.
    pub hand: Bitboard,
}

impl RestTimer {
    /// Takes a frame. `landing` is where the last move ended.
    pub fn note(&mut self, at: f64, board: &Board, landing: Option<Square>, is_disturbed: bool) {
        let is_new = self.placement.as_ref().is_none_or(|old| old.0 != *board);
        if is_new {
            self.placement = Some((board.clone(), at));
        }
        let is_near = |to: Square| self.hand.into_iter().any(|it| it.distance(to) <= REACH);
        if is_new || is_disturbed || landing.is_some_and(is_near) {
            self.disturbed_at = at;
        }
    }

    /// `now` is `None` for a photo, which shows a board at rest.
    pub fn rest(&self, now: Option<f64>, standing: &Standing, shows_game: bool) -> Rest {
        let since = |then: f64| now.map_or(f64::INFINITY, |now| now - then);
        let needed = if self.hand.any() {
            SHORT_REST_WITH_HAND
        } else {
            SHORT_REST
        };
        match &self.placement {
            Some(_) if since(self.disturbed_at) >= needed => Rest::Settled(Settled {
                standing: standing.clone(),
                shows_game,
                is_long: since(self.disturbed_at) >= LONG_REST,
            }),
            Some((_, read_at)) if since(*read_at) >= LONG_REST && shows_game => Rest::Restless,
            _ => Rest::Disturbed,
        }
    }
}
