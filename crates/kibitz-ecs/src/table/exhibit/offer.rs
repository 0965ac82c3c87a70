//! When a lone visitor is offered the machine as an opponent.

use crate::table::GameState;
use kibitz_tracker::tracking::Status;

/// Seconds for which a first move stands unanswered before the offer.
const PATIENCE: f64 = 10.0;

/// Times one table's first move. Each first move gets at most one offer.
#[derive(Debug, Clone, Default)]
pub struct OfferTimer {
    /// The id of the game whose first move stands, and when its offer is due.
    waiting: Option<(String, f64)>,
}

impl OfferTimer {
    /// Says whether to make the offer now. Call it on each change, and at [`Self::deadline`].
    pub fn watch(&mut self, now: f64, state: &GameState) -> bool {
        let is_followed = matches!(state.status, Status::WhiteToMove | Status::BlackToMove);
        let is_first_part = state.first_part(state.number()) == state.number();
        if state.game.plies.len() != 1 || !is_followed || !is_first_part {
            self.waiting = None;
            return false;
        }
        self.waiting.take_if(|(id, _)| *id != state.id);
        let (_, due) = self
            .waiting
            .get_or_insert_with(|| (state.id.clone(), now + PATIENCE));
        let is_due = now >= *due;
        if is_due {
            *due = f64::INFINITY;
        }
        is_due
    }

    /// When the offer is due, if nothing changes; infinite for never.
    pub fn deadline(&self) -> f64 {
        self.waiting.as_ref().map_or(f64::INFINITY, |it| it.1)
    }
}
