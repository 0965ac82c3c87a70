//! Runs searches on the chosen UCI engine, and falls back to the built-in one.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use shakmaty::{Chess, Position};

use super::engine::{Engine, Limits, Report};
use super::{Analysis, EngineCommand, EngineError, Line, Network, Query, UciEngine};

/// What panels and reviews call the built-in engine.
pub const BUILT_IN_NAME: &str = "Kibitz";

/// Which engine to ask.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EngineChoice {
    /// Without one, or once it has failed, the built-in engine answers.
    pub program: Option<EngineCommand>,
    /// The built-in engine's weights, in place of the shipped ones.
    pub weights: Option<PathBuf>,
}

/// Starts its engines when they are first needed.
pub struct Analyst {
    /// What has not been started yet.
    choice: EngineChoice,
    program: Option<UciEngine>,
    built_in: Option<Engine>,
    notices: Vec<String>,
}

impl Analyst {
    pub fn new(choice: EngineChoice) -> Self {
        Self {
            choice,
            program: None,
            built_in: None,
            notices: Vec::new(),
        }
    }

    /// The failures and restarts since the last call, as messages for the user.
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
        let limits = Limits {
            depth: query.limit.depth,
            nodes: query.limit.nodes,
            time: query.limit.time,
            lines: query.lines,
            ..Limits::default()
        };
        let mut on_depth = |report: &Report| progress(&analysis_of(report, &position));
        let report = self
            .built_in()
            .search(&query.recent().0, &limits, stop, &mut on_depth);
        analysis_of(&report, &position)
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
        // Restarts are not worth reporting once the engine has been given up.
        self.notices
            .extend(notices.into_iter().filter(|_| answer.is_ok()));
        answer.map(Some)
    }

    fn built_in(&mut self) -> &mut Engine {
        let weights = self.choice.weights.take();
        self.built_in
            .get_or_insert_with(|| match weights.map(|path| Network::open(&path)) {
                None => Engine::new(),
                Some(Ok(network)) => Engine::with_network(Arc::new(network)),
                Some(Err(error)) => {
                    self.notices
                        .push(format!("{error}; the shipped weights are used for now"));
                    Engine::new()
                }
            })
    }
}

fn analysis_of(report: &Report, position: &Chess) -> Analysis {
    let mode = position.castles().mode();
    let lines = report.lines.iter().map(|line| Line {
        score: line.score,
        moves: line.moves.iter().map(|one| one.to_uci(mode)).collect(),
    });
    let mut analysis = Analysis {
        engine: BUILT_IN_NAME.into(),
        depth: report.depth,
        lines: lines.collect(),
        chosen: None,
    };
    analysis.chosen = analysis.best_move();
    analysis
}
