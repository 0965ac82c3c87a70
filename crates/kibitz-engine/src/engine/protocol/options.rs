//! The options that a chess program can set.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::UciError;
use crate::engine::transposition::TranspositionTable;
use crate::engine::{BookPlayer, Evaluator, HASH_MEGABYTES};
use crate::network::NetworkRunner;
use crate::{Book, Network};

const MAX_MEGABYTES: usize = 2048;
const MAX_LINES: usize = 256;
const DEFAULT_OVERHEAD_MILLISECONDS: usize = 20;
const MAX_OVERHEAD_MILLISECONDS: usize = 5000;
/// How UCI writes an empty text.
const EMPTY: &str = "<empty>";

pub(super) struct Options {
    pub lines: usize,
    pub uses_book: bool,
    pub is_analysing: bool,
    pub is_chess960: bool,
    pub overhead: Duration,
    /// The initial book and network, which are restored when a file's name is cleared.
    first_book: Option<Book>,
    first_network: Arc<Network>,
}

impl Options {
    pub fn new(player: &BookPlayer) -> Self {
        Self {
            lines: 1,
            uses_book: true,
            is_analysing: false,
            is_chess960: false,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD_MILLISECONDS as u64),
            first_book: player.book.clone(),
            first_network: player.engine.evaluator.judge.network.clone(),
        }
    }

    /// Each option as `uci` lists it, from its name on.
    pub fn offered() -> [String; 10] {
        let spin = |name, usual, least, most| {
            format!("{name} type spin default {usual} min {least} max {most}")
        };
        [
            spin("Hash", HASH_MEGABYTES, 1, MAX_MEGABYTES),
            "Clear Hash type button".to_owned(),
            spin("MultiPV", 1, 1, MAX_LINES),
            spin(
                "Move Overhead",
                DEFAULT_OVERHEAD_MILLISECONDS,
                0,
                MAX_OVERHEAD_MILLISECONDS,
            ),
            "OwnBook type check default true".to_owned(),
            format!("BookFile type string default {EMPTY}"),
            format!("WeightsFile type string default {EMPTY}"),
            "Evaluation type combo default Network var Network var Material".to_owned(),
            "UCI_AnalyseMode type check default false".to_owned(),
            "UCI_Chess960 type check default false".to_owned(),
        ]
    }

    /// Applies a `setoption` line.
    pub(super) fn set(&mut self, line: &str, player: &mut BookPlayer) -> Result<(), UciError> {
        let (name, value) = line.split_once(" value").unwrap_or((line, ""));
        let name = name
            .split_whitespace()
            .skip(2)
            .collect::<Vec<_>>()
            .join(" ");
        let value = value.trim();
        let refuse = |expected| UciError::BadValue {
            name: name.clone(),
            value: value.to_owned(),
            expected,
        };
        let number = |least: usize, most| {
            value
                .parse()
                .ok()
                .filter(|n| (least..=most).contains(n))
                .ok_or_else(|| refuse(format!("{least} to {most}")))
        };
        let either = |yes: &str, no: &str| match value {
            _ if value.eq_ignore_ascii_case(yes) => Ok(true),
            _ if value.eq_ignore_ascii_case(no) => Ok(false),
            _ => Err(refuse(format!("{yes} or {no}"))),
        };
        let file = (!["", EMPTY].contains(&value)).then(|| Path::new(value.trim_matches('"')));
        let engine = &mut player.engine;
        match name.to_ascii_lowercase().as_str() {
            "hash" => engine.table = TranspositionTable::new(number(1, MAX_MEGABYTES)?),
            "clear hash" => engine.clear(),
            "multipv" => self.lines = number(1, MAX_LINES)?,
            "move overhead" => {
                self.overhead = Duration::from_millis(number(0, MAX_OVERHEAD_MILLISECONDS)? as u64)
            }
            "ownbook" => self.uses_book = either("true", "false")?,
            "bookfile" => {
                let book = file.map(Book::open).transpose()?;
                player.book = book.or_else(|| self.first_book.clone());
            }
            "weightsfile" => {
                let network = file.map(Network::open).transpose()?;
                let network = network.map_or_else(|| self.first_network.clone(), Arc::new);
                let counts_material = engine.evaluator.counts_material;
                engine.evaluator = Evaluator::new(NetworkRunner::new(network));
                engine.evaluator.counts_material = counts_material;
                engine.clear();
            }
            "evaluation" => {
                engine.evaluator.counts_material = !either("Network", "Material")?;
                engine.clear();
            }
            "uci_analysemode" => self.is_analysing = either("true", "false")?,
            "uci_chess960" => self.is_chess960 = either("true", "false")?,
            _ => return Err(UciError::UnknownOption(name.clone())),
        }
        Ok(())
    }
}
