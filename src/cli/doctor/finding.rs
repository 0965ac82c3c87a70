//! One line of the report.

use std::fmt::{self, Display};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Well,
    /// Kibitz runs without it.
    Missing,
    /// It works, at less than its rate.
    Slow,
    /// It was asked for, or is there, and does not work.
    Fault,
}

/// Unless all is well, its text has the cause and then the way out.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub mark: Mark,
    text: String,
}

impl Finding {
    pub fn new(mark: Mark, text: impl Display) -> Self {
        let text = text.to_string().replace(char::is_control, " ");
        Self { mark, text }
    }

    pub fn well(text: impl Display) -> Self {
        Self::new(Mark::Well, text)
    }

    pub fn missing(text: impl Display) -> Self {
        Self::new(Mark::Missing, text)
    }

    pub fn fault(text: impl Display) -> Self {
        Self::new(Mark::Fault, text)
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.mark {
            Mark::Well => "ok",
            Mark::Missing => "missing",
            Mark::Slow => "slow",
            Mark::Fault => "FAULT",
        };
        writeln!(f, "  {mark:<8} {}", self.text)
    }
}
