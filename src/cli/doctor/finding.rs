//! One line of the report.

use std::fmt::{self, Display};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CheckStatus {
    Ok,
    /// Kibitz runs without it.
    Missing,
    /// It works, at less than its rate.
    Slow,
    /// It was asked for, or is there, and does not work.
    Fault,
}

/// Unless the status is `Ok`, the text gives the cause and then what to do.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub mark: CheckStatus,
    text: String,
}

impl Finding {
    pub fn new(mark: CheckStatus, text: impl Display) -> Self {
        let text = text.to_string().replace(char::is_control, " ");
        Self { mark, text }
    }

    pub fn ok(text: impl Display) -> Self {
        Self::new(CheckStatus::Ok, text)
    }

    pub fn missing(text: impl Display) -> Self {
        Self::new(CheckStatus::Missing, text)
    }

    pub fn fault(text: impl Display) -> Self {
        Self::new(CheckStatus::Fault, text)
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.mark {
            CheckStatus::Ok => "ok",
            CheckStatus::Missing => "missing",
            CheckStatus::Slow => "slow",
            CheckStatus::Fault => "FAULT",
        };
        writeln!(f, "  {mark:<8} {}", self.text)
    }
}
