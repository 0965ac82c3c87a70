//! `kibitz uci`, as chess programs drive it.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use kibitz::analysis::{EngineCommand, Limit, Query, UciEngine};
use kibitz::game::Game;

use crate::support::program::Program;
use kibitz_testing::{Home, Running, wait_until};

/// The answer to a script, without a book.
fn answer(script: &str) -> String {
    let home = Home::new();
    let script = File::open(home.write("script", script)).unwrap();
    let running = Running::new(home.command(&["uci", "--no-book"]).stdin(script));
    home.finish(running).quietly()
}

fn best_moves(answer: &str) -> Vec<&str> {
    let lines = answer.lines();
    lines.filter_map(|l| l.strip_prefix("bestmove ")).collect()
}

#[test]
fn unknown_commands_are_ignored() {
    let script = "xyzzy\r\n\r\n\u{0}\u{7f}\r\njoho  isready\r\ndebug on\nstop\nregister later\n";
    assert_eq!(answer(script), "readyok\n");
}

#[test]
fn every_go_gets_one_best_move() {
    let answer = answer(
        "position fen R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1\ngo depth 3\n\
         position fen nonsense\ngo depth 3\n\
         position startpos moves f2f3 e7e5 g2g4 e1e8\ngo wtime 0 btime -5\n\
         position startpos\ngo nodes 500 searchmoves a2a3\n\
         go infinite searchmoves h2h3\n",
    );
    assert_eq!(
        best_moves(&answer),
        ["0000", "0000", "d8h4", "a2a3", "h2h3"]
    );
    for words in [
        "score mate 0",
        "string the FEN cannot",
        "e1e8 is illegal",
        "score mate 1 ",
    ] {
        assert!(answer.contains(words), "{words}: {answer}");
    }
}

#[test]
fn castling_is_written_as_the_program_asks() {
    let go = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 2 searchmoves e1h1\n";
    let answer = answer(&format!("{go}setoption name uci_chess960 value true\n{go}"));
    assert_eq!(best_moves(&answer), ["e1g1", "e1h1"]);
}

#[test]
fn options_are_obeyed_and_bad_ones_explained() {
    let answer = answer(
        "setoption name Hash value lots\nsetoption name WeightsFile value script\n\
         setoption name Evaluation value Material\nsetoption name MultiPV value 2\n\
         position fen 4k3/8/p7/1n6/P7/8/8/4K3 w - - 0 1\ngo depth 1\n",
    );
    for words in [
        "Hash cannot be `lots`; give 1 to",
        "script: the weights file is damaged",
        "multipv 1 score cp -100 ",
        "multipv 2 score cp -",
    ] {
        assert!(answer.contains(words), "{words}: {answer}");
    }
}

#[test]
fn an_endless_search_hears_isready_and_waits_for_stop() {
    let home = Home::new();
    let mut running = Running::new(home.command(&["uci"]).stdin(Stdio::piped()));
    let mut input = running.0.stdin.take().unwrap();
    let mut ask = |command: &str, words: &str| {
        writeln!(input, "{command}").unwrap();
        wait_until(words, 20, || home.read("stdout").contains(words));
        home.read("stdout")
    };
    ask(
        "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo infinite",
        "depth 9 ",
    );
    assert!(!ask("isready", "readyok").contains("bestmove"));
    ask("stop", "bestmove a1a8");
    ask("position startpos\ngo movetime 1000", "book move");
    ask("go depth 99 searchmoves b1a3", "pv b1a3");
    ask("quit", "");
    assert_eq!(home.finish(running).code, 0);
}

#[test]
fn a_client_plays_a_whole_game_of_chess960_against_it() {
    let (home, mut command) = (
        Home::new(),
        EngineCommand::new(env!("CARGO_BIN_EXE_kibitz")),
    );
    let config = home.write("config.ron", "()").display().to_string();
    command.arguments = vec!["uci".into(), "--config".into(), config];
    let mut engine = UciEngine::start(&command).unwrap();
    let start = "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w CAca - 0 1";
    let mut game = Game::new(start.parse().unwrap());
    let mut query = Query::new(game.position(), Limit::nodes(300));
    while game.ending.is_none() {
        let uci = engine.analyse(&query).unwrap().chosen.unwrap();
        game.play(uci).unwrap();
        query.moves.push(uci);
    }
    assert!(engine.name().starts_with("Kibitz") && engine.take_notices().is_empty());
}
