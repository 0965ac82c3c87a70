//! The spans for which a result or a closed round holds a clock still.

use serde::{Deserialize, Serialize};

use kibitz_game::Game;

/// Like a pause, but it counts only if the players did stop.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stop {
    pub from: f64,
    /// When the result was cleared or the round reopened.
    pub until: Option<f64>,
}

impl Stop {
    /// Whether no move was made in it. If one was, the stop was a mistake and the time ran on.
    pub fn holds(&self, game: &Game) -> bool {
        let mut stamps = game.plies.iter().filter_map(|ply| ply.at);
        !stamps.any(|at| self.contains(at))
    }

    pub fn contains(&self, at: f64) -> bool {
        at > self.from && self.until.is_none_or(|until| at <= until)
    }
}
