//! The UCI client for one process. A session cannot be used after a failure.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, EnPassantMode, Position};

use super::EngineCommand;
use super::collector::InfoCollector;
use super::deadlines::{Deadlines, MAX_LINES, MAX_SEARCH_TIME, POLL_INTERVAL};
use super::error::EngineFault;
use super::process::Process;
use super::reply::UciReply;
use crate::{Analysis, Limit, Query};

/// Starting may take this many times the usual timeout.
const STARTING_FACTOR: u32 = 3;
/// The same for getting ready. At its first start, Leela tunes itself for the GPU for minutes.
const LOADING_FACTOR: u32 = 60;
const LINES_OPTION: &str = "MultiPV";
pub(super) const CHESS960_OPTION: &str = "UCI_Chess960";

pub(super) struct UciClient {
    process: Process,
    patience: Duration,
    pub name: Arc<str>,
    /// Each option that the engine has, with the value that it was last given.
    options: Vec<(String, Option<String>)>,
}

impl UciClient {
    pub fn open(command: &EngineCommand) -> Result<Self, EngineFault> {
        let mut session = Self {
            process: Process::spawn(command)?,
            patience: command.patience.min(MAX_SEARCH_TIME),
            name: command.program.to_string_lossy().into(),
            options: Vec::new(),
        };
        match session.start(command) {
            Ok(()) => Ok(session),
            Err(fault) => Err(session.explain(fault)),
        }
    }

    fn start(&mut self, command: &EngineCommand) -> Result<(), EngineFault> {
        self.exchange("uci", STARTING_FACTOR, |reply| {
            matches!(reply, UciReply::UciOk)
        })?;
        for (name, value) in &command.options {
            self.set(name, value);
        }
        self.new_game()?;
        if command.yields {
            self.process.lower_priority();
        }
        Ok(())
    }

    /// Ends the engine, and adds its last words to its fault.
    pub fn explain(self, fault: EngineFault) -> EngineFault {
        self.process.explain(fault)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options
            .iter()
            .any(|(own, _)| own.eq_ignore_ascii_case(name))
    }

    pub fn new_game(&mut self) -> Result<(), EngineFault> {
        self.exchange("ucinewgame\nisready", LOADING_FACTOR, |reply| {
            matches!(reply, UciReply::ReadyOk)
        })
    }

    /// Gives an option a value, if the engine has the option.
    fn set(&mut self, name: &str, value: &str) {
        // A line break would begin another command.
        let value = Some(value.replace(char::is_control, " "));
        let option = self
            .options
            .iter_mut()
            .find(|(own, _)| own.eq_ignore_ascii_case(name));
        if let Some((name, last)) = option.filter(|(_, last)| *last != value) {
            self.process.send(match value.as_deref() {
                None | Some("") => format!("setoption name {name}"),
                Some(value) => format!("setoption name {name} value {value}"),
            });
            *last = value;
        }
    }

    fn exchange(
        &mut self,
        command: &str,
        timeout_factor: u32,
        is_answer: fn(&UciReply) -> bool,
    ) -> Result<(), EngineFault> {
        self.process.send(command);
        let deadline = Instant::now() + self.patience * timeout_factor;
        for _ in 0..MAX_LINES {
            let line = self.process.receive(deadline)?.ok_or(EngineFault::Hung)?;
            match UciReply::read(&line, &Chess::default()) {
                reply if is_answer(&reply) => return Ok(()),
                UciReply::Name(name) if !name.is_empty() => self.name = name.into(),
                UciReply::Option(name) => self.options.push((name, None)),
                _ => {}
            }
        }
        Err(EngineFault::Flooded)
    }

    /// Searches a position that has a legal move. It returns only after `bestmove`, so no line
    /// about this position is left for the next search to read.
    pub fn search(
        &mut self,
        query: &Query,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, EngineFault> {
        let (positions, moves) = query.recent();
        let (first, position) = (&positions[0], &positions[positions.len() - 1]);
        let lines = if self.has_option(LINES_OPTION) {
            query.lines.min(position.legal_moves().len()).max(1)
        } else {
            1
        };
        self.set(LINES_OPTION, &lines.to_string());
        let is_chess960 = position.castles().mode().is_chess960();
        self.set(CHESS960_OPTION, &is_chess960.to_string());
        self.process.send(go(first, &moves, query.limit));

        let mut deadlines = Deadlines::new(query.limit, self.patience);
        let mut collector = InfoCollector::new(self.name.clone(), lines);
        loop {
            if let Some(command) = deadlines.next_command(stop.load(Ordering::Relaxed))? {
                self.process.send(command);
            }
            let Some(line) = self.process.receive(Instant::now() + POLL_INTERVAL)? else {
                continue;
            };
            deadlines.count_line()?;
            match UciReply::read(&line, position) {
                UciReply::Info(info) => collector.take(info, progress),
                UciReply::BestMove(chosen) => {
                    return match collector.finish(chosen, stop.load(Ordering::Relaxed)) {
                        // On a busy machine the time can run out before the first depth is done.
                        Err(EngineFault::NoScore) if query.limit.time.is_some() => {
                            let limit = Limit::depth(1);
                            self.search(
                                &Query {
                                    limit,
                                    ..query.clone()
                                },
                                stop,
                                progress,
                            )
                        }
                        answer => answer,
                    };
                }
                _ => {}
            }
        }
    }
}

fn go(start: &Chess, moves: &[UciMove], limit: Limit) -> String {
    let fen = Fen::from_position(start, EnPassantMode::Legal);
    let mut text = format!("position fen {fen}");
    for (index, uci) in moves.iter().enumerate() {
        let _ = write!(text, "{} {uci}", if index == 0 { " moves" } else { "" });
    }
    text += "\ngo";
    let limits = [
        ("depth", limit.depth.map(u128::from)),
        ("nodes", limit.nodes.map(u128::from)),
        ("movetime", limit.time.map(|time| time.as_millis())),
    ];
    for (name, amount) in limits {
        // Engines take 0 for no limit.
        text.extend(amount.map(|amount| format!(" {name} {}", amount.max(1))));
    }
    if limit == Limit::default() {
        text += " infinite";
    }
    text
}
