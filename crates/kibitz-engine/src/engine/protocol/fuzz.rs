//! The fuzzer's target for what a chess program tells the built-in engine.

use std::sync::atomic::AtomicBool;

use shakmaty::Position;
use shakmaty::uci::UciMove;

use super::known_part;
use super::session::UciServer;
use crate::engine::transposition::TranspositionTable;
use crate::engine::{BookPlayer, Engine, Evaluator, History};
use crate::network::{Network, NetworkRunner};

/// Each `go` gets one `bestmove`, which is legal if any move is. A search is stopped as it begins.
pub fn commands(bytes: &[u8]) -> bool {
    let (said, heard) = crossbeam_channel::unbounded();
    let write_line = |line: &str| said.send(line.to_owned()).is_ok();
    let engine = Engine {
        evaluator: Evaluator::new(NetworkRunner::new(Network::shipped())),
        table: TranspositionTable::none(),
        history: History::new(),
    };
    let mut session = UciServer::new(BookPlayer::new(engine, None, 0), &write_line);
    // Skip options that would open any file that the fuzzer names, or allocate 2 GB.
    let is_harmless = |line: &&str| {
        !["file", "hash"]
            .iter()
            .any(|w| line.to_lowercase().contains(w))
    };
    let (text, mut has_moved) = (String::from_utf8_lossy(bytes), false);
    for (command, line) in text.lines().filter(is_harmless).filter_map(known_part) {
        session.execute(line, &AtomicBool::new(true));
        let answer = heard.try_iter().collect::<Vec<String>>().join("\n");
        let mut moves = answer
            .lines()
            .filter_map(|line| line.strip_prefix("bestmove "));
        if command == "go" {
            let uci: UciMove = moves
                .next()
                .and_then(|uci| uci.parse().ok())
                .expect("it answers");
            match session
                .positions
                .last()
                .filter(|p| !p.legal_moves().is_empty())
            {
                Some(position) => assert!(uci.to_move(position).is_ok(), "{uci} is illegal"),
                None => assert_eq!(uci, UciMove::Null),
            }
            has_moved = true;
        }
        assert_eq!(moves.next(), None);
    }
    has_moved
}
