//! Collects a search's `info` lines into one result.

use std::sync::Arc;

use shakmaty::uci::UciMove;

use super::error::EngineFault;
use super::reply::Info;
use crate::{Analysis, Line};

/// The newest line of each rank.
pub(super) struct InfoCollector {
    engine: Arc<str>,
    depth: u32,
    lines: Vec<Option<Line>>,
    /// A score that is only a bound or has no line. It is used if nothing better arrives.
    fallback: Option<Info>,
}

impl InfoCollector {
    pub fn new(engine: Arc<str>, lines: usize) -> Self {
        Self {
            engine,
            depth: 0,
            lines: vec![None; lines],
            fallback: None,
        }
    }

    pub fn take(&mut self, info: Info, progress: &mut dyn FnMut(&Analysis)) {
        if info.is_bound || info.line.moves.is_empty() {
            if info.rank == 1 {
                self.fallback = Some(info);
            }
        } else if let Some(place) = self.lines.get_mut(info.rank - 1) {
            *place = Some(info.line);
            if info.rank == 1 {
                self.depth = info.depth;
            }
            if info.rank == self.lines.len() && self.lines[0].is_some() {
                progress(&self.analysis());
            }
        }
    }

    fn analysis(&self) -> Analysis {
        let mut lines: Vec<Line> = Vec::new();
        // A move that has risen in rank is also listed at its old rank until that is searched
        // again.
        for line in self.lines.iter().map_while(Option::as_ref) {
            if lines.iter().all(|other| other.moves[0] != line.moves[0]) {
                lines.push(line.clone());
            }
        }
        Analysis {
            engine: self.engine.clone(),
            depth: self.depth,
            lines,
            chosen: None,
        }
    }

    pub fn finish(
        self,
        chosen: Option<UciMove>,
        is_cancelled: bool,
    ) -> Result<Analysis, EngineFault> {
        let mut analysis = self.analysis();
        analysis.chosen = chosen;
        if is_cancelled {
            return Ok(analysis);
        }
        let chosen = chosen.ok_or(EngineFault::IllegalMove)?;
        if analysis.lines.is_empty() {
            let Info { depth, line, .. } = self.fallback.ok_or(EngineFault::NoScore)?;
            analysis.depth = depth;
            analysis.lines.push(Line {
                moves: vec![chosen],
                ..line
            });
        }
        Ok(analysis)
    }
}
