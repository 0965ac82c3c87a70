//! A game's clock as it stands, to be read at any stamp.

use crate::game::{Clock, ClockReading, Game, TimeControl};

/// With no time control, the time used is what is missing from this many seconds.
const UNLIMITED: f64 = 1e7;

/// A game's clock as it stands after the newest input. It changes only with the next one.
#[derive(Debug, Clone, PartialEq)]
pub struct ClockState {
    pub(super) control: Option<TimeControl>,
    /// The clock, under [`Self::stand_in`] where there is no control.
    pub(super) clock: Clock,
    /// The game, with a null move for one that has been pressed and not yet read.
    pub(super) turns: Game,
    /// When the game was closed.
    pub(super) stopped: Option<f64>,
}

impl ClockState {
    pub(super) fn stand_in() -> Option<TimeControl> {
        UNLIMITED.to_string().parse().ok()
    }

    /// The time control. Without one the clock counts up.
    pub fn control(&self) -> Option<&TimeControl> {
        self.control.as_ref()
    }

    /// Whether the game has been closed, so that its clock takes no more input.
    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// What the clock shows at a stamp. With no time control, `left` is the time used.
    pub fn reading(&self, at: f64) -> Option<ClockReading> {
        let mut reading = (self.clock).reading(&self.turns, self.stopped.unwrap_or(at))?;
        reading.running = reading.running.filter(|_| !self.is_stopped());
        if self.control.is_none() {
            reading.left = reading.left.map(|left| UNLIMITED - left);
        }
        Some(reading)
    }
}
