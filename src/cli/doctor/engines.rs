//! The engine that gives advice, and the built-in one with its book.

use shakmaty::Chess;

use super::finding::Finding;
use crate::cli::built_in::{BookFlags, WeightsFlag};
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::{EngineCommand, UciEngine};

pub(super) fn examine(settings: &EngineSettings) -> Vec<Finding> {
    let mut findings = match settings.command() {
        Some(command) => started(&command),
        None if settings.program.as_os_str().is_empty() => vec![Finding::missing(
            "Stockfish: advice comes from the weaker built-in engine; install the package stockfish",
        )],
        None => Vec::new(),
    };
    findings.push(match WeightsFlag::default().engine(settings) {
        Ok(_) if settings.weights.as_os_str().is_empty() => Finding::ok("the built-in engine"),
        Ok(_) => Finding::ok(format!(
            "the built-in engine, with {}",
            settings.weights.display()
        )),
        Err(failure) => Finding::fault(failure.message),
    });
    findings.push(match BookFlags::default().open(settings) {
        Ok(Some(book)) => Finding::ok(format!(
            "the opening book, with {} first moves",
            book.moves(&Chess::default()).len()
        )),
        Ok(None) => Finding::missing(
            "an opening book: the built-in engine opens each game alike; install the package \
             gnuchess-book",
        ),
        Err(failure) => Finding::fault(failure.message),
    });
    findings
}

fn started(command: &EngineCommand) -> Vec<Finding> {
    match UciEngine::start(command) {
        Ok(mut engine) => {
            let program = command.program.display();
            let answer = Finding::ok(format!("{} ({program})", engine.name()));
            let notices = engine.take_notices().into_iter().map(Finding::fault);
            [answer].into_iter().chain(notices).collect()
        }
        Err(error) => vec![Finding::fault(error)],
    }
}
