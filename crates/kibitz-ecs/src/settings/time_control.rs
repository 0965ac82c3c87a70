//! A time control that a person wrote in a flag or a file.

use std::str::FromStr;

use serde::Deserialize;

use kibitz_game::{TimeControl, TimeControlError};

/// Both readings of one text, which differ where a time without a unit may be minutes.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenControl {
    pub typed: TimeControl,
    pub in_seconds: TimeControl,
}

impl WrittenControl {
    /// Whether the typed reading takes its times for minutes.
    pub fn is_in_minutes(&self) -> bool {
        self.typed != self.in_seconds
    }
}

impl FromStr for WrittenControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        Ok(Self {
            typed: TimeControl::from_typed(text)?,
            in_seconds: text.parse()?,
        })
    }
}

impl TryFrom<String> for WrittenControl {
    type Error = TimeControlError;

    fn try_from(text: String) -> Result<Self, TimeControlError> {
        text.parse()
    }
}
