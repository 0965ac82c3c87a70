//! Closes the games that visitors leave behind.

use super::after;
use crate::settings::ExhibitionSettings;
use crate::table::GameState;
use crate::tracking::Status;

/// Times how long one table's game has been lost, or without a move.
#[derive(Debug, Clone, Default)]
pub struct Steward {
    /// The game's number and length, and since when it has had them.
    game: Option<((usize, usize), f64)>,
    lost_since: Option<f64>,
    has_given_up: bool,
}

impl Steward {
    /// Says whether to close the game now. Call it on each change, and at [`Self::deadline`].
    pub fn watch(&mut self, now: f64, state: &GameState, settings: &ExhibitionSettings) -> bool {
        let game = (state.number(), state.game.plies.len());
        if self.game.is_none_or(|(known, _)| known != game) {
            // Closing a game can strike out its last move, which is no sign of life.
            let is_closed = self.has_given_up && state.status == Status::AwaitingPieces;
            (self.game, self.lost_since) = (Some((game, now)), None);
            self.has_given_up = is_closed;
        }
        match state.status {
            Status::Lost { .. } => drop(self.lost_since.get_or_insert(now)),
            Status::WhiteToMove | Status::BlackToMove | Status::InVariation => {
                self.lost_since = None;
                self.has_given_up &= game.1 > 0;
            }
            _ => {}
        }
        let is_due = now >= self.deadline(settings);
        self.has_given_up |= is_due;
        // A game with no moves has nothing to close, and knows best when its pieces are back.
        is_due && game.1 > 0
    }

    /// When it will give the game up, if nothing changes; infinite for never.
    pub fn deadline(&self, settings: &ExhibitionSettings) -> f64 {
        let lost = (self.lost_since).map(|since| after(since, settings.lost_seconds));
        let played = self.game.filter(|((_, plies), _)| *plies > 0);
        let abandoned = played.map(|(_, since)| after(since, settings.abandoned_seconds));
        let ends = lost.into_iter().chain(abandoned);
        (ends.filter(|_| !self.has_given_up)).fold(f64::INFINITY, f64::min)
    }

    /// Whether the game is past saving, so that the pieces should be set up again.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }
}
