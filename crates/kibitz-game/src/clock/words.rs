//! A time control as people read it.

use super::control::{Bonus, TimeControl};

/// From this many seconds on, a time is told in hours, as in correspondence games.
const MIN_SECONDS_IN_HOURS: f64 = 6.0 * 3600.0;

impl TimeControl {
    /// The control with its units, such as `15 min + 10 s`.
    pub fn in_words(&self) -> String {
        self.describe(", ", |period| {
            let moves = match period.moves {
                None => String::new(),
                Some(1) => "/move".to_owned(),
                Some(moves) => format!("/{moves} moves"),
            };
            let bonus = match period.bonus {
                Bonus::None => String::new(),
                Bonus::Increment(extra) => format!(" + {extra} s"),
                Bonus::Delay(extra) => format!(" with {extra} s delay"),
                Bonus::Bronstein(extra) => format!(" with {extra} s Bronstein delay"),
            };
            duration(period.seconds) + &moves + &bonus
        })
    }
}

fn duration(seconds: f64) -> String {
    if seconds >= MIN_SECONDS_IN_HOURS && seconds % 3600.0 == 0.0 {
        format!("{} h", seconds / 3600.0)
    } else if seconds % 60.0 == 0.0 {
        format!("{} min", seconds / 60.0)
    } else if seconds > 60.0 && seconds.fract() == 0.0 {
        format!("{} min {} s", (seconds / 60.0).floor(), seconds % 60.0)
    } else {
        format!("{seconds} s")
    }
}
