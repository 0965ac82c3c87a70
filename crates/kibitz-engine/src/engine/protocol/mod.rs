//! The engine's side of UCI.
//!
//! One thread reads, so that `stop` and `isready` are heard during a search. Another carries out
//! the commands in their order.

#[cfg(feature = "fuzz")]
pub mod fuzz;
mod go;
mod options;
mod session;

use std::io::{BufRead, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread;

use super::BookPlayer;
use session::UciServer;

const COMMANDS: [&str; 10] = [
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
];
/// The longest game's moves take under 100 kB. The rest of a longer line is a line of its own.
const MAX_LINE: u64 = 1 << 20;

/// Why a command was refused. It is sent as an `info string`.
#[derive(Debug, thiserror::Error)]
enum UciError {
    #[error("there is no option `{0}`")]
    UnknownOption(String),
    #[error("the option {name} cannot be `{value}`; give {expected}")]
    BadValue {
        name: String,
        value: String,
        expected: String,
    },
    #[error("a position begins with `startpos` or `fen`")]
    NoPosition,
    #[error("{0} is illegal, so the moves stop before it")]
    IllegalMove(String),
    #[error(transparent)]
    Fen(#[from] crate::FenError),
    #[error(transparent)]
    Book(#[from] crate::BookError),
    #[error(transparent)]
    Weights(#[from] crate::WeightsError),
}

/// Writes a line, and returns whether the output is still open.
pub(crate) type WriteLine<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Answers commands until `quit` or the end of the input. In the second case searches that have a
/// limit are finished first, so that a script can be piped in.
pub fn serve(player: BookPlayer, mut input: impl BufRead, write_line: WriteLine) {
    let (commands, queue) = crossbeam_channel::unbounded::<(String, Arc<AtomicBool>)>();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let mut session = UciServer::new(player, write_line);
            queue
                .iter()
                .for_each(|(line, stop)| session.execute(&line, &stop));
        });
        // The stop flag of each unfinished search, and whether the search is infinite.
        let mut searches: Vec<(Weak<AtomicBool>, bool)> = Vec::new();
        let stop = |searches: &[(Weak<AtomicBool>, bool)], all: bool| {
            let chosen = searches
                .iter()
                .filter(|(_, is_infinite)| all || *is_infinite);
            for flag in chosen.filter_map(|(flag, _)| flag.upgrade()) {
                flag.store(true, Ordering::Relaxed);
            }
            worker.thread().unpark();
        };
        let mut bytes = Vec::new();
        while let Ok(1..) = input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes) {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            bytes.clear();
            let Some((command, line)) = known_part(&text) else {
                continue;
            };
            searches.retain(|(flag, _)| flag.strong_count() > 0);
            match command {
                "quit" => {
                    stop(&searches, true);
                    break;
                }
                "stop" | "ponderhit" => stop(&searches, true),
                "isready" if !searches.is_empty() => drop(write_line("readyok")),
                _ => {
                    let flag = Arc::default();
                    if command == "go" {
                        searches.push((Arc::downgrade(&flag), go::is_infinite(line)));
                    }
                    // The worker lives until the queue closes.
                    let _ = commands.send((line.to_owned(), flag));
                }
            }
        }
        stop(&searches, false);
        drop(commands);
    });
}

/// A line's command, and the line from there on. UCI requires unknown words before it to be
/// skipped.
fn known_part(line: &str) -> Option<(&'static str, &str)> {
    let mut rest = line.trim_start_matches('\u{feff}').trim();
    loop {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        match COMMANDS.into_iter().find(|command| *command == word) {
            Some(command) => return Some((command, rest)),
            None if after.is_empty() => return None,
            None => rest = after.trim_start(),
        }
    }
}
