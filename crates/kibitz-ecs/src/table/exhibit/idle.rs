//! Notices the games that visitors leave behind, and closes those that cannot go on.

use super::after;
use crate::settings::ExhibitionSettings;
use crate::table::GameState;
use kibitz_tracker::tracking::Status;

/// Times how long one table's game has been lost, or without a move.
///
/// A long think looks like a walk-away. So a game without a move only leaves the screen: it is still
/// tracked, and its next move brings it back.
#[derive(Debug, Clone, Default)]
pub struct IdleMonitor {
    /// The game's number and length, and since when it has had them.
    game: Option<((usize, usize), f64)>,
    lost_since: Option<f64>,
    has_given_up: bool,
    has_closed: bool,
}

impl IdleMonitor {
    /// Says whether to close the game now. Call it on each change, and at [`Self::deadline`].
    pub fn watch(&mut self, now: f64, state: &GameState, settings: &ExhibitionSettings) -> bool {
        let (number, plies) = (state.number(), state.game.plies.len());
        let known = self.game.map(|(known, _)| known);
        if known != Some((number, plies)) {
            // Closing a game or tidying the board can strike out moves, which is no sign of life.
            let is_shorter = known.is_some_and(|known| known.0 == number && known.1 > plies);
            self.has_given_up &= is_shorter || state.status == Status::AwaitingPieces;
            (self.game, self.lost_since) = (Some(((number, plies), now)), None);
        }
        match state.status {
            Status::Lost { .. } => drop(self.lost_since.get_or_insert(now)),
            Status::WhiteToMove | Status::BlackToMove | Status::InVariation => {
                self.lost_since = None;
                self.has_given_up &= plies > 0;
            }
            _ => {}
        }
        self.has_closed &= self.has_given_up;
        let is_abandoned = now >= self.abandoned_at(settings);
        let is_over =
            now >= self.lost_at(settings) || (is_abandoned && state.game.ending.is_some());
        self.has_given_up |= is_abandoned || is_over;
        self.has_closed |= is_over;
        // A game with no moves has nothing to close, and knows best when its pieces are back.
        is_over && plies > 0
    }

    /// When it will give the game up or close it, if nothing changes; infinite for never.
    pub fn deadline(&self, settings: &ExhibitionSettings) -> f64 {
        self.lost_at(settings).min(self.abandoned_at(settings))
    }

    fn lost_at(&self, settings: &ExhibitionSettings) -> f64 {
        let since = self.lost_since.filter(|_| !self.has_closed);
        since.map_or(f64::INFINITY, |since| after(since, settings.lost_seconds))
    }

    fn abandoned_at(&self, settings: &ExhibitionSettings) -> f64 {
        match self.game {
            Some(((_, 1..), since)) if !self.has_given_up => {
                after(since, settings.abandoned_seconds)
            }
            _ => f64::INFINITY,
        }
    }

    /// Whether the game seems to have been left, so that the pieces should be set up again.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }
}
