//! Telling a long search from an engine that hangs or babbles.

use std::time::{Duration, Instant};

use super::error::Fault;
use crate::Limit;

/// Stockfish writes about 10,000 lines on its way to its greatest depth.
pub(super) const MAX_LINES: usize = 100_000;
/// How often a search looks whether it is still wanted.
pub(super) const GLANCE: Duration = Duration::from_millis(20);
/// Where a search with no time limit is stopped.
pub(super) const MAX_SEARCH: Duration = Duration::from_secs(3600);

/// The deadlines of one search.
pub(super) struct Watch {
    patience: Duration,
    /// When the engine is told to stop, if it has not done so by itself.
    due: Instant,
    stopped: Option<Instant>,
    heard: Instant,
    is_pinged: bool,
    lines: usize,
}

impl Watch {
    pub fn new(limit: Limit, patience: Duration) -> Self {
        let time = limit.time.unwrap_or(MAX_SEARCH).min(MAX_SEARCH);
        Self {
            patience,
            due: Instant::now() + time + GLANCE,
            stopped: None,
            heard: Instant::now(),
            is_pinged: false,
            lines: 0,
        }
    }

    pub fn hear(&mut self) -> Result<(), Fault> {
        (self.heard, self.is_pinged) = (Instant::now(), false);
        self.lines += 1;
        (self.lines < MAX_LINES).then_some(()).ok_or(Fault::Babbled)
    }

    /// What the engine must be told now, if anything.
    pub fn look(&mut self, is_unwanted: bool) -> Result<Option<&'static str>, Fault> {
        let now = Instant::now();
        match self.stopped {
            Some(stopped) if now > stopped + self.patience => Err(Fault::Hung),
            Some(_) => Ok(None),
            None if is_unwanted || now > self.due => {
                self.stopped = Some(now);
                Ok(Some("stop"))
            }
            None if now < self.heard + self.patience => Ok(None),
            None if self.is_pinged => Err(Fault::Hung),
            // A deep search is silent for long, but must still answer this.
            None => {
                (self.heard, self.is_pinged) = (now, true);
                Ok(Some("isready"))
            }
        }
    }
}
