//! A time control as people read it.

use kibitz_language::{Language, say};

use super::control::{Bonus, TimeControl};

/// From this many seconds on, a time is told in hours, as in correspondence games.
const MIN_SECONDS_IN_HOURS: f64 = 6.0 * 3600.0;

impl TimeControl {
    /// The control with its units, such as `15 min + 10 s`.
    pub fn in_words(&self) -> String {
        self.in_language(&Language::default())
    }

    pub(crate) fn in_language(&self, language: &Language) -> String {
        let delay = |id, extra: f64| format!(" {}", say!(language, id, seconds = extra));
        self.describe(", ", |period| {
            let moves = match period.moves {
                None => String::new(),
                Some(1) => say!(language, "control-move"),
                Some(moves) => say!(language, "control-moves", moves = moves.to_string()),
            };
            let bonus = match period.bonus {
                Bonus::None => String::new(),
                Bonus::Increment(extra) => format!(" + {extra} s"),
                Bonus::Delay(extra) => delay("control-delay", extra),
                Bonus::Bronstein(extra) => delay("control-bronstein", extra),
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
