//! How much time each side has, and its text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

/// A year, in seconds. Correspondence games allow days.
const LONGEST_TIME: f64 = 366.0 * 24.0 * 3600.0;

/// The time that each side has.
///
/// As text it is PGN's `TimeControl`, in seconds: `300`, `5400+30` or `40/7200:20/3600:900+30`.
/// Beyond PGN, `300d5` has a simple delay, `300b5` a Bronstein delay, and `300 vs 240` gives White
/// and Black different times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl(ByColor<Vec<Period>>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Period {
    /// How many moves it lasts, unless that is the rest of the game.
    pub moves: Option<u32>,
    pub seconds: f64,
    pub bonus: Bonus,
}

/// The seconds that come with each move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bonus {
    None,
    Increment(f64),
    Delay(f64),
    Bronstein(f64),
}

/// Why the text of a time control was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the time control cannot be read: {0}; write it in seconds, like 300, 5400+30, 300d5 or \
     40/7200:1800+30"
)]
pub struct TimeControlError(String);

impl TimeControl {
    /// The seconds that a side's clock gains with one of its moves, counted from 0: the increment,
    /// and the next period's time.
    pub(crate) fn gain(&self, side: Color, mut index: usize) -> f64 {
        let mut periods = self.periods(side).peekable();
        while let Some(period) = periods.next() {
            let length = period
                .moves
                .map_or(usize::MAX, |moves| moves.max(1) as usize);
            if index < length {
                let next = periods.peek().filter(|_| index + 1 == length);
                let next = next.map_or(0.0, |next| next.seconds);
                return match period.bonus {
                    Bonus::Increment(seconds) => next + seconds,
                    _ => next,
                };
            }
            index -= length;
        }
        0.0
    }

    /// A side's periods without end, since the last one repeats.
    pub(super) fn periods(&self, side: Color) -> impl Iterator<Item = Period> + use<'_> {
        let periods = &self.0[side];
        periods
            .iter()
            .chain(periods.last().into_iter().cycle())
            .copied()
    }
}

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        let text = text
            .trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'“”".contains(c))
            .to_lowercase();
        let (white, black) = text.split_once("vs").unwrap_or((&text, &text));
        Ok(Self(ByColor {
            white: periods(white).map_err(TimeControlError)?,
            black: periods(black).map_err(TimeControlError)?,
        }))
    }
}

fn periods(text: &str) -> Result<Vec<Period>, String> {
    let periods: Vec<Period> = text.split(':').map(period).collect::<Result<_, _>>()?;
    if periods.iter().rev().skip(1).any(|p| p.moves.is_none()) {
        return Err("each period but the last needs a number of moves".to_owned());
    }
    let is_empty = |first: &Period| first.seconds == 0.0 && first.bonus == Bonus::None;
    if periods.first().is_none_or(is_empty) {
        return Err("it gives no time".to_owned());
    }
    Ok(periods)
}

fn period(text: &str) -> Result<Period, String> {
    let (moves, time) = match text.split_once('/') {
        None => (None, text),
        Some((moves, time)) => match moves.trim().parse() {
            Ok(moves @ 1..) => (Some(moves), time),
            _ => return Err(format!("{:?} is not a number of moves", moves.trim())),
        },
    };
    let (time, bonus) = match time.find(['+', 'd', 'b']) {
        None => (time, Bonus::None),
        Some(at) => match (&time[at..=at], seconds(&time[at + 1..])?) {
            (_, 0.0) => (&time[..at], Bonus::None),
            ("+", extra) => (&time[..at], Bonus::Increment(extra)),
            ("d", extra) => (&time[..at], Bonus::Delay(extra)),
            (_, extra) => (&time[..at], Bonus::Bronstein(extra)),
        },
    };
    let seconds = seconds(time)?;
    if seconds == 0.0 && matches!(bonus, Bonus::Bronstein(_)) {
        return Err("a Bronstein delay needs some time to start from".to_owned());
    }
    Ok(Period {
        moves,
        seconds,
        bonus,
    })
}

/// Seconds, or a number with a unit: `90m`, `1.5h`.
fn seconds(text: &str) -> Result<f64, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("a time is missing".to_owned());
    }
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let number = number.trim_end();
    let is_plain = number.chars().all(|c| c.is_ascii_digit() || c == '.');
    match (number.parse::<f64>(), unit) {
        (Ok(number), Some(unit)) if is_plain && number * unit <= LONGEST_TIME => {
            Ok((number * unit * 1000.0).round() / 1000.0)
        }
        (Ok(_), Some(_)) if is_plain => Err(format!("{text:?} is more than a year")),
        _ => Err(format!("{text:?} is not a time")),
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |periods: &[Period]| {
            let periods: Vec<String> = periods.iter().map(Period::to_string).collect();
            periods.join(":")
        };
        match (text(&self.0.white), text(&self.0.black)) {
            (white, black) if white == black => f.write_str(&white),
            (white, black) => write!(f, "{white} vs {black}"),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", self.seconds)?;
        match self.bonus {
            Bonus::None => Ok(()),
            Bonus::Increment(extra) => write!(f, "+{extra}"),
            Bonus::Delay(extra) => write!(f, "d{extra}"),
            Bonus::Bronstein(extra) => write!(f, "b{extra}"),
        }
    }
}

impl TryFrom<String> for TimeControl {
    type Error = TimeControlError;

    fn try_from(text: String) -> Result<Self, TimeControlError> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> Self {
        control.to_string()
    }
}
