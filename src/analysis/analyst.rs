//! An engine that always answers: the one that was named, or else the built-in one.

use std::mem;
use std::sync::atomic::AtomicBool;

use shakmaty::Chess;

use super::{Analysis, EngineCommand, EngineError, Query, UciEngine};

/// Which engine to ask.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct EngineChoice {
    /// Without one, or once it has failed, the built-in engine answers.
    pub program: Option<EngineCommand>,
    /// The built-in engine's weights, in place of the shipped ones.
    pub weights: Option<std::path::PathBuf>,
}

/// Starts its engines when they are first needed.
pub(crate) struct Analyst {
    /// What has not been started yet.
    choice: EngineChoice,
    program: Option<UciEngine>,
    notices: Vec<String>,
}

impl Analyst {
    pub fn new(choice: EngineChoice) -> Self {
        Self {
            choice,
            program: None,
            notices: Vec::new(),
        }
    }

    /// What has gone wrong since the last call, and what was done about it.
    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }

    /// Searches to the query's limit or until `stop` is set, and reports each depth on the way.
    pub fn search(
        &mut self,
        query: &Query,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let position = query.position();
        if let Some(analysis) = Analysis::of_finished(&position) {
            return analysis;
        }
        match self.ask_program(query, &position, stop, progress) {
            Ok(Some(analysis)) => return analysis,
            Ok(None) => {}
            Err(error) => {
                self.program = None;
                let notice = format!("{}; the built-in engine takes over", error.cause());
                self.notices.push(notice);
            }
        }
        Analysis::default()
    }

    /// `None` where there is no program, or it does not play Chess960.
    fn ask_program(
        &mut self,
        query: &Query,
        position: &Chess,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Option<Analysis>, EngineError> {
        if let Some(command) = self.choice.program.take() {
            self.program = Some(UciEngine::start(&command)?);
        }
        let Some(program) = self.program.as_mut().filter(|p| p.can_play(position)) else {
            return Ok(None);
        };
        let answer = program.search(query, stop, progress);
        let notices = program.take_notices();
        // That it was restarted is no news once it has been given up.
        self.notices
            .extend(notices.into_iter().filter(|_| answer.is_ok()));
        answer.map(Some)
    }
}
