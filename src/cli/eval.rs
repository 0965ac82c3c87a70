//! `kibitz eval`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::Args;
use shakmaty::Chess;

use super::built_in::WeightsFlag;
use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::engine::Limits;
use kibitz_engine::{Engine, read_fen};
use kibitz_game::cause;
use kibitz_game::whole_text;

#[derive(Args)]
pub(super) struct EvalFlags {
    /// A file with a FEN on each line; without it, or with -, standard input
    file: Option<PathBuf>,
    /// Search so many plies; 0 only plays out the pending captures
    #[arg(long, value_name = "N", default_value_t = 0)]
    depth: u32,
    /// After each score, print a tab and the verdict in words
    #[arg(long)]
    verdict: bool,
    #[command(flatten)]
    weights: WeightsFlag,
}

pub(super) fn run(flags: &EvalFlags, settings: &EngineSettings) -> Result<Outcome, Failure> {
    let mut engine = flags.weights.engine(settings)?;
    let file = flags.file.as_ref().filter(|path| path.as_os_str() != "-");
    let name = file.map_or("standard input".into(), |path| path.to_string_lossy());
    let unreadable = |error: io::Error| {
        let cause = match error.kind() {
            io::ErrorKind::InvalidData => "it is not text".to_owned(),
            _ => cause(&error),
        };
        Failure::new(format!(
            "{name}: it cannot be read ({cause}); give a FEN on each line"
        ))
    };
    let mut input: Box<dyn BufRead> = match file {
        Some(path) => Box::new(BufReader::new(File::open(path).map_err(unreadable)?)),
        None => Box::new(io::stdin().lock()),
    };
    if file.is_none() && io::stdin().is_terminal() {
        terminal::say("type a FEN on each line, and Ctrl-D to end");
    }

    let (mut number, mut outcome) = (0, Outcome::Done);
    while let Some(text) = next_lines(&mut input, number == 0).map_err(unreadable)? {
        for line in text.lines() {
            number += 1;
            // Every input line gets one output line, so that the two can be read side by side.
            let mut answer = String::new();
            match read_fen(line) {
                Ok(position) => answer = evaluate(&mut engine, position, flags),
                Err(_) if line.trim().is_empty() => {}
                Err(fault) => {
                    terminal::say(&format!("{name}, line {number}: {fault}"));
                    outcome = Outcome::Failed;
                }
            }
            if !terminal::offer(&(answer + "\n"))? {
                return Ok(outcome);
            }
        }
    }
    Ok(outcome)
}

/// Reads one line, so that a program can ask and wait for the answer. UTF-16, recognised by zeros
/// in the first line, cannot be split at a byte and is read whole.
fn next_lines(input: &mut dyn BufRead, is_first: bool) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if !is_first {
        return Ok(Some(whole_text(&bytes).unwrap_or_else(|_| "?".to_owned())));
    }
    if bytes.contains(&0) {
        input.read_to_end(&mut bytes)?;
    }
    whole_text(&bytes).map(Some)
}

fn evaluate(engine: &mut Engine, position: Chess, flags: &EvalFlags) -> String {
    let searched = (flags.depth > 0).then(|| {
        engine.clear();
        let (game, never) = ([position.clone()], AtomicBool::new(false));
        engine.search(&game, &Limits::depth(flags.depth), &never, &mut |_| {})
    });
    let searched = searched.and_then(|report| Some(report.lines.first()?.score));
    let centipawns = searched
        .unwrap_or_else(|| engine.score(&position))
        .centipawns();
    match (flags.verdict, searched) {
        (false, _) => centipawns.to_string(),
        (true, Some(score)) => format!("{centipawns}\t{}", score.verdict()),
        (true, None) => format!("{centipawns}\t{}", engine.verdict(&position)),
    }
}
