//! An engine that is restarted when it fails.

use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{mem, thread};

use shakmaty::{Chess, Position};

use super::error::EngineFault;
use super::session::{CHESS960_OPTION, UciClient};
use super::{EngineCommand, EngineError};
use crate::{Analysis, Query};

/// The wait before each restart. One fault more, and the engine is given up.
const BACK_OFF: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];
/// After this many good answers in a row, an engine's faults are forgotten.
const ANSWERS_TO_RESET_FAULTS: u32 = 50;

/// A running UCI engine. Calls block, and the process is killed on drop.
///
/// One that crashes, hangs or floods its output is restarted and asked again. At its third fault it is given
/// up, and every call fails from then on.
///
/// ```no_run
/// # mod kibitz { pub use ::kibitz_engine as analysis; }
/// use kibitz::analysis::{EngineCommand, Limit, Query, UciEngine};
///
/// let mut engine = UciEngine::start(&EngineCommand::new("stockfish"))?;
/// let analysis = engine.analyse(&Query::new(Default::default(), Limit::depth(12)))?;
/// println!("{:?} {:?}", analysis.score(), analysis.best_move());
/// # Ok::<(), kibitz::analysis::EngineError>(())
/// ```
pub struct UciEngine {
    command: EngineCommand,
    name: String,
    plays_chess960: bool,
    session: Result<UciClient, EngineFault>,
    faults: usize,
    good_answers: u32,
    notices: Vec<String>,
}

impl UciEngine {
    /// Starts the engine and sets its options.
    pub fn start(command: &EngineCommand) -> Result<Self, EngineError> {
        let session = UciClient::open(command).map_err(|fault| EngineError {
            engine: command.program.display().to_string(),
            fault,
        })?;
        let name = session.name.to_string();
        let notices = command
            .options
            .iter()
            .filter(|(option, _)| !session.has_option(option))
            .map(|(option, _)| {
                format!("the engine {name} has no option `{option}`; correct it or leave it out")
            })
            .collect();
        Ok(Self {
            command: command.clone(),
            name,
            plays_chess960: session.has_option(CHESS960_OPTION),
            session: Ok(session),
            faults: 0,
            good_answers: 0,
            notices,
        })
    }

    /// What the engine calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it knows how castling goes in this position.
    pub(crate) fn can_play(&self, position: &Chess) -> bool {
        self.plays_chess960 || position.castles().mode().is_standard()
    }

    /// The restarts and unknown options since the last call, a line for each.
    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }

    /// Makes the engine forget what it has searched.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.with_restarts(UciClient::new_game)
    }

    /// Searches to the query's limit. The answer has at least one line.
    pub fn analyse(&mut self, query: &Query) -> Result<Analysis, EngineError> {
        self.search(query, &AtomicBool::new(false), &mut |_| {})
    }

    /// Searches to the query's limit or until `stop` is set, and reports each depth on the way.
    pub fn search(
        &mut self,
        query: &Query,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, EngineError> {
        match Analysis::of_finished(&query.position()) {
            Some(analysis) => Ok(analysis),
            None => self.with_restarts(|session| session.search(query, stop, progress)),
        }
    }

    fn with_restarts<T>(
        &mut self,
        mut ask: impl FnMut(&mut UciClient) -> Result<T, EngineFault>,
    ) -> Result<T, EngineError> {
        loop {
            let answer = match &mut self.session {
                Ok(session) => ask(session),
                Err(fault) => Err(fault.clone()),
            };
            let fault = match answer {
                Ok(answer) => {
                    self.good_answers = self.good_answers.saturating_add(1);
                    if self.good_answers >= ANSWERS_TO_RESET_FAULTS {
                        self.faults = 0;
                    }
                    return Ok(answer);
                }
                Err(fault) => fault,
            };
            let fault = match mem::replace(&mut self.session, Err(fault.clone())) {
                Ok(session) => session.explain(fault),
                Err(_) => fault,
            };
            self.session = Err(fault.clone());
            let engine = self.name.clone();
            let error = EngineError { engine, fault };
            let Some(wait) = BACK_OFF.get(self.faults) else {
                return Err(error);
            };
            let notice = format!("{}, and was restarted", error.cause());
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
            (self.faults, self.good_answers) = (self.faults + 1, 0);
            thread::sleep(*wait);
            self.session = UciClient::open(&self.command);
        }
    }
}
