//! Carrying out commands, one after another.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, Position};

use super::UciError;
use super::options::Options;
use super::{WriteLine, go};
use crate::engine::{BookPlayer, Report};
use crate::{Score, read_fen};
use kibitz_game::advance;

/// A move from the book is searched this deep, only to give it a score.
const BOOK_DEPTH: u32 = 4;

pub(super) struct UciServer<'a> {
    player: BookPlayer,
    options: Options,
    /// The game so far. It is empty after a position that was refused.
    pub positions: Vec<Chess>,
    write_line: WriteLine<'a>,
}

impl<'a> UciServer<'a> {
    pub fn new(player: BookPlayer, write_line: WriteLine<'a>) -> Self {
        Self {
            options: Options::new(&player),
            player,
            positions: vec![Chess::default()],
            write_line,
        }
    }

    pub fn execute(&mut self, line: &str, stop: &AtomicBool) {
        let write_line = self.write_line;
        let mut outcome = Ok(());
        match line.split_whitespace().next().unwrap_or_default() {
            "uci" => self.identify(),
            "isready" => drop(write_line("readyok")),
            "ucinewgame" => self.player.engine.clear(),
            "setoption" => outcome = self.options.set(line, &mut self.player),
            "position" => outcome = self.set_up(line),
            "go" => drop(write_line(&format!("bestmove {}", self.go(line, stop)))),
            _ => {}
        }
        if let Err(fault) = outcome {
            write_line(&format!(
                "info string {}",
                fault.to_string().replace(char::is_control, " ")
            ));
        }
    }

    fn identify(&self) {
        let (write_line, version) = (self.write_line, env!("CARGO_PKG_VERSION"));
        write_line(&format!("id name Kibitz {version}"));
        write_line("id author the Kibitz project");
        for option in Options::offered() {
            write_line(&format!("option name {option}"));
        }
        let instructions = self.player.engine.evaluator.judge.instructions();
        write_line(&format!(
            "info string the network runs on {instructions} instructions"
        ));
        write_line("uciok");
    }

    fn set_up(&mut self, line: &str) -> Result<(), UciError> {
        self.positions.clear();
        let words: Vec<&str> = line.split_whitespace().skip(1).collect();
        let mut parts = words.splitn(2, |word| *word == "moves");
        let mut position = match parts.next().unwrap_or_default() {
            ["startpos", ..] => Chess::default(),
            ["fen", fen @ ..] => read_fen(&fen.join(" "))?,
            _ => return Err(UciError::NoPosition),
        };
        self.positions.push(position.clone());
        for word in parts.next().unwrap_or_default() {
            let uci = word.to_ascii_lowercase().parse::<UciMove>().ok();
            uci.and_then(|uci| advance(&mut position, uci))
                .ok_or_else(|| UciError::IllegalMove(word.to_string()))?;
            self.positions.push(position.clone());
        }
        Ok(())
    }

    /// Searches, and gives the move to play.
    fn go(&mut self, line: &str, stop: &AtomicBool) -> UciMove {
        let is_infinite = go::is_infinite(line);
        let best = self.positions.last().cloned().and_then(|position| {
            let mode = if self.options.is_chess960 {
                CastlingMode::Chess960
            } else {
                position.castles().mode()
            };
            Some(self.search(line, &position, mode, stop)?.to_uci(mode))
        });
        while is_infinite && !stop.load(Ordering::Relaxed) {
            thread::park();
        }
        best.unwrap_or(UciMove::Null)
    }

    fn search(
        &mut self,
        line: &str,
        position: &Chess,
        mode: CastlingMode,
        stop: &AtomicBool,
    ) -> Option<Move> {
        let (write_line, options) = (self.write_line, &self.options);
        if let Some(score) = Score::of_finished(position) {
            write_line(&format!(
                "info depth 0 score {}",
                for_mover(score, position)
            ));
            return None;
        }
        let mut limits = go::limits(line, position, options.overhead);
        limits.lines = options.lines;
        let is_playing = !go::is_infinite(line) && !options.is_analysing && options.lines == 1;
        if is_playing
            && options.uses_book
            && limits.among.is_empty()
            && let Some(mv) = self.player.book_move(&self.positions)
        {
            write_line("info string book move");
            limits.among = vec![mv];
            limits.depth = limits.depth.or(Some(BOOK_DEPTH));
        }
        let mut told = Report::default();
        let mut tell = |report: &Report| {
            if *report != told && !write_line(&info(report, position, mode)) {
                stop.store(true, Ordering::Relaxed);
            }
            told = report.clone();
        };
        let report = self
            .player
            .engine
            .search(&self.positions, &limits, stop, &mut tell);
        tell(&report);
        report.lines.first()?.moves.first().copied()
    }
}

fn info(report: &Report, position: &Chess, mode: CastlingMode) -> String {
    let (depth, nodes, time) = (report.depth, report.nodes, report.elapsed.as_millis());
    let speed = u128::from(nodes) * 1_000_000 / report.elapsed.as_micros().max(1);
    let lines = (1..).zip(&report.lines).map(|(rank, line)| {
        let moves = line.moves.iter().map(|mv| mv.to_uci(mode).to_string());
        format!(
            "info depth {depth} multipv {rank} score {} nodes {nodes} nps {speed} time {time} pv {}",
            for_mover(line.score, position),
            moves.collect::<Vec<_>>().join(" ")
        )
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn for_mover(score: Score, position: &Chess) -> String {
    match score {
        Score::Centipawns(white) => format!("cp {}", position.turn().fold_wb(white, -white)),
        Score::Mate { winner, moves } if winner == position.turn() => format!("mate {moves}"),
        Score::Mate { moves, .. } => format!("mate {}", -i64::from(moves)),
    }
}
