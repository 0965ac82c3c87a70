//! Tells a long search from an engine that hangs or floods its output.

use std::time::{Duration, Instant};

use super::error::EngineFault;
use crate::Limit;

/// Stockfish writes about 10,000 lines on its way to its greatest depth.
pub(super) const MAX_LINES: usize = 100_000;
/// How often a search checks whether it has been cancelled.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A search with no time limit is stopped after this long.
pub(super) const MAX_SEARCH_TIME: Duration = Duration::from_secs(3600);

/// The deadlines of one search.
pub(super) struct Deadlines {
    patience: Duration,
    /// When the engine is told to stop, if it has not done so by itself.
    due: Instant,
    stopped: Option<Instant>,
    last_line: Instant,
    is_pinged: bool,
    lines: usize,
}

impl Deadlines {
    pub fn new(limit: Limit, patience: Duration) -> Self {
        let time = limit.time.unwrap_or(MAX_SEARCH_TIME).min(MAX_SEARCH_TIME);
        Self {
            patience,
            due: Instant::now() + time + POLL_INTERVAL,
            stopped: None,
            last_line: Instant::now(),
            is_pinged: false,
            lines: 0,
        }
    }

    pub fn count_line(&mut self) -> Result<(), EngineFault> {
        (self.last_line, self.is_pinged) = (Instant::now(), false);
        self.lines += 1;
        (self.lines < MAX_LINES)
            .then_some(())
            .ok_or(EngineFault::Flooded)
    }

    /// The command that must be sent to the engine now, if any.
    pub fn next_command(
        &mut self,
        is_cancelled: bool,
    ) -> Result<Option<&'static str>, EngineFault> {
        let now = Instant::now();
        match self.stopped {
            Some(stopped) if now > stopped + self.patience => Err(EngineFault::Hung),
            Some(_) => Ok(None),
            None if is_cancelled || now > self.due => {
                self.stopped = Some(now);
                Ok(Some("stop"))
            }
            None if now < self.last_line + self.patience => Ok(None),
            None if self.is_pinged => Err(EngineFault::Hung),
            // A deep search is silent for long, but must still answer this.
            None => {
                (self.last_line, self.is_pinged) = (now, true);
                Ok(Some("isready"))
            }
        }
    }
}
