//! One side's time, turn by turn.

use super::control::{Bonus, Period};

/// A side's time under its periods. In the methods, `used` is the time that the current turn has
/// taken.
pub(super) struct SideClock<P> {
    later: P,
    period: Period,
    /// The moves made in this period.
    moves: u32,
    /// The time left at the start of the turn. It is negative after the time has run out.
    seconds: f64,
    /// Whether a camera's estimate went into `seconds`.
    pub is_estimate: bool,
}

impl<P: Iterator<Item = Period>> SideClock<P> {
    pub fn open(mut periods: P) -> Option<Self> {
        let period = periods.next()?;
        Some(Self {
            later: periods,
            period,
            moves: 0,
            seconds: period.seconds,
            is_estimate: false,
        })
    }

    pub fn begin_turn(&mut self) {
        if let Bonus::Increment(extra) = self.period.bonus {
            self.seconds += extra;
        }
    }

    pub fn left(&self, used: f64) -> f64 {
        (self.seconds - self.charge(used)).max(0.0)
    }

    pub fn delay_left(&self, used: f64) -> f64 {
        match self.period.bonus {
            Bonus::Delay(delay) => (delay - used).max(0.0),
            _ => 0.0,
        }
    }

    pub fn has_run_out(&self, used: f64) -> bool {
        self.charge(used) > 0.0 && self.left(used) == 0.0
    }

    /// Makes the clock show `left` now.
    pub fn correct(&mut self, left: f64, used: f64) {
        self.seconds = left + self.charge(used);
    }

    pub fn complete_turn(&mut self, used: f64) {
        self.seconds = self.left(used);
        if let Bonus::Bronstein(delay) = self.period.bonus {
            self.seconds += used.min(delay);
        }
        self.moves += 1;
        if self.period.moves == Some(self.moves)
            && let Some(next) = self.later.next()
        {
            (self.period, self.moves) = (next, 0);
            self.seconds += next.seconds;
        }
    }

    fn charge(&self, used: f64) -> f64 {
        match self.period.bonus {
            Bonus::Delay(delay) => (used - delay).max(0.0),
            _ => used,
        }
    }
}
