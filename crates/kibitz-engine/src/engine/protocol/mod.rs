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

use super::Player;
use session::Session;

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

/// Writes a line, and tells whether anybody still listens.
pub(crate) type Say<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Answers commands until `quit` or the end of the input. In the second case searches that have a
/// limit are finished first, so that a script can be piped in.
pub fn serve(player: Player, mut input: impl BufRead, say: Say) {
    let (commands, queue) = crossbeam_channel::unbounded::<(String, Arc<AtomicBool>)>();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let mut session = Session::new(player, say);
            queue
                .iter()
                .for_each(|(line, stop)| session.obey(&line, &stop));
        });
        // The stop flag of each search that has not ended, and whether only that can end it.
        let mut searches: Vec<(Weak<AtomicBool>, bool)> = Vec::new();
        let stop = |searches: &[(Weak<AtomicBool>, bool)], all: bool| {
            let chosen = searches.iter().filter(|(_, is_endless)| all || *is_endless);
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
                "isready" if !searches.is_empty() => drop(say("readyok")),
                _ => {
                    let flag = Arc::default();
                    if command == "go" {
                        searches.push((Arc::downgrade(&flag), go::is_endless(line)));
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

/// A line's command and the line from there on. The protocol has unknown words before it skipped.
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
