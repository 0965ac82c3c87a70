//! How much time each side has, and its text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

/// A year, in seconds. Correspondence games allow days.
const MAX_SECONDS: f64 = 366.0 * 24.0 * 3600.0;
/// A typed time of at least this is in seconds: few games last three hours, but many last three
/// minutes.
const MIN_TYPED_SECONDS: f64 = 180.0;

/// The time that each side has.
///
/// As text it is PGN's `TimeControl`, in seconds: `300`, `5400+30` or `40/7200:20/3600:900+30`.
/// Beyond PGN, `300d5` has a simple delay, `300b5` a Bronstein delay, and `300 vs 240` gives White
/// and Black different times. [`Self::from_typed`] reads what people type, where `5+3` is five
/// minutes.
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
    "the time control cannot be read: {0}; write it like 5+3 or 40/120:30+30 in minutes, or like \
     5400+30 or 60s+1 in seconds"
)]
pub struct TimeControlError(SyntaxError);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
enum SyntaxError {
    #[error("each period but the last needs a number of moves")]
    UnboundedPeriod,
    #[error("it gives no time")]
    NoTime,
    #[error("{0:?} is not a number of moves")]
    BadMoves(String),
    #[error("a Bronstein delay needs some time to start from")]
    BronsteinWithoutTime,
    #[error("a time is missing")]
    MissingTime,
    #[error("{0:?} is not a time")]
    BadTime(String),
    #[error("{0:?} is more than a year")]
    TooLong(String),
}

impl TimeControl {
    /// Reads a control as players write it. If all of its times without a unit are under 180, they
    /// are minutes. Increments and delays are seconds.
    pub fn from_typed(text: &str) -> Result<Self, TimeControlError> {
        let mut longest = 0.0_f64;
        let in_seconds = Self::read(text, &mut |bare| {
            longest = longest.max(bare);
            bare
        })?;
        if longest >= MIN_TYPED_SECONDS {
            return Ok(in_seconds);
        }
        Self::read(text, &mut |bare| bare * 60.0)
    }

    /// A text that [`Self::from_typed`] reads as this control, in minutes where possible.
    pub fn to_typed(&self) -> String {
        let is_in_minutes = self.0.iter().flatten().all(|period| {
            period.seconds % 60.0 == 0.0 && period.seconds < MIN_TYPED_SECONDS * 60.0
        });
        self.compact(|seconds| match seconds {
            _ if is_in_minutes => format!("{}", seconds / 60.0),
            _ if seconds % 60.0 == 0.0 => format!("{}m", seconds / 60.0),
            _ => format!("{seconds}s"),
        })
    }

    /// `bare` converts a period's time that has no unit to seconds.
    fn read(text: &str, bare: ToSeconds) -> Result<Self, TimeControlError> {
        let text = text
            .trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'“”".contains(c))
            .to_lowercase();
        let (white, black) = text.split_once("vs").unwrap_or((&text, &text));
        Ok(Self(ByColor {
            white: periods(white, bare).map_err(TimeControlError)?,
            black: periods(black, bare).map_err(TimeControlError)?,
        }))
    }

    /// The form of PGN's tag, with each period's time written by `time`.
    fn compact(&self, time: impl Fn(f64) -> String) -> String {
        self.describe(":", |period| {
            let moves = period.moves.map(|moves| format!("{moves}/"));
            let bonus = match period.bonus {
                Bonus::None => String::new(),
                Bonus::Increment(extra) => format!("+{extra}"),
                Bonus::Delay(extra) => format!("d{extra}"),
                Bonus::Bronstein(extra) => format!("b{extra}"),
            };
            moves.unwrap_or_default() + &time(period.seconds) + &bonus
        })
    }

    /// White's periods, and Black's too if they differ.
    pub(super) fn describe(&self, separator: &str, period: impl Fn(&Period) -> String) -> String {
        let side = |side| Vec::from_iter(self.0[side].iter().map(&period)).join(separator);
        match (side(Color::White), side(Color::Black)) {
            (white, black) if white == black => white,
            (white, black) => format!("{white} vs {black}"),
        }
    }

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

    /// An endless iterator of a side's periods, since the last one repeats.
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
        Self::read(text, &mut |seconds| seconds)
    }
}

type ToSeconds<'a> = &'a mut dyn FnMut(f64) -> f64;

fn periods(text: &str, bare: ToSeconds) -> Result<Vec<Period>, SyntaxError> {
    let periods = text.split(':').map(|text| period(text, bare));
    let periods: Vec<Period> = periods.collect::<Result<_, _>>()?;
    if periods.iter().rev().skip(1).any(|p| p.moves.is_none()) {
        return Err(SyntaxError::UnboundedPeriod);
    }
    let is_empty = |first: &Period| first.seconds == 0.0 && first.bonus == Bonus::None;
    if periods.first().is_none_or(is_empty) {
        return Err(SyntaxError::NoTime);
    }
    Ok(periods)
}

fn period(text: &str, bare: ToSeconds) -> Result<Period, SyntaxError> {
    let (moves, time) = match text.split_once('/') {
        None => (None, text),
        Some((moves, time)) => match moves.trim().parse() {
            Ok(moves @ 1..) => (Some(moves), time),
            _ => return Err(SyntaxError::BadMoves(moves.trim().to_owned())),
        },
    };
    let (time, bonus) = match time.find(['+', 'd', 'b']) {
        None => (time, Bonus::None),
        Some(at) => match (
            &time[at..=at],
            seconds(&time[at + 1..], &mut |extra| extra)?,
        ) {
            (_, 0.0) => (&time[..at], Bonus::None),
            ("+", extra) => (&time[..at], Bonus::Increment(extra)),
            ("d", extra) => (&time[..at], Bonus::Delay(extra)),
            (_, extra) => (&time[..at], Bonus::Bronstein(extra)),
        },
    };
    let seconds = seconds(time, bare)?;
    if seconds == 0.0 && matches!(bonus, Bonus::Bronstein(_)) {
        return Err(SyntaxError::BronsteinWithoutTime);
    }
    Ok(Period {
        moves,
        seconds,
        bonus,
    })
}

/// The seconds of a bare number, or of one with a unit: `90m`, `1.5h`.
fn seconds(text: &str, bare: ToSeconds) -> Result<f64, SyntaxError> {
    let text = text.trim();
    if text.is_empty() {
        return Err(SyntaxError::MissingTime);
    }
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let number = number.trim_end();
    let is_plain = number.chars().all(|c| c.is_ascii_digit() || c == '.');
    let seconds = match (number.parse::<f64>().ok().filter(|_| is_plain), unit) {
        (Some(number), "") => bare(number),
        (Some(number), "s" | "sec") => number,
        (Some(number), "m" | "min") => number * 60.0,
        (Some(number), "h") => number * 3600.0,
        _ => return Err(SyntaxError::BadTime(text.to_owned())),
    };
    if seconds > MAX_SECONDS {
        return Err(SyntaxError::TooLong(text.to_owned()));
    }
    Ok((seconds * 1000.0).round() / 1000.0)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.compact(|seconds| seconds.to_string()))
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
