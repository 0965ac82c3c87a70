//! The UCI client, against Stockfish and against engines that misbehave.

use std::sync::atomic::{AtomicBool, Ordering};

use kibitz_engine::{Limit, Query, Score, UciEngine};
use kibitz_game::Start;
use shakmaty::Color;

use crate::support::engines::{HANG, living, stand_in, stockfish, wait_for_their_end};
use kibitz_testing::Home;

const ANSWER: &str = "echo info depth 3 score cp 21 pv e2e4 e7e5; echo bestmove e2e4";

fn query(fen: &str, moves: &str) -> Query {
    let start = fen.parse::<Start>().unwrap_or_default();
    let mut query = Query::new(start.position().clone(), Limit::depth(6));
    query.moves = moves
        .split_whitespace()
        .map(|uci| uci.parse().unwrap())
        .collect();
    query
}

fn mate(winner: Color, moves: u32) -> Option<Score> {
    Some(Score::Mate { winner, moves })
}

#[test]
fn stockfish_is_found_and_its_scores_are_from_whites_view() {
    let mut engine = UciEngine::start(&stockfish()).unwrap();
    assert!(engine.name().starts_with("Stockfish"));
    let mut score = |fen, moves| engine.analyse(&query(fen, moves)).unwrap().score();
    assert_eq!(score("", "f2f3 e7e5 g2g4"), mate(Color::Black, 1));
    assert_eq!(score("", "f2f3 e7e5 g2g4 d8h4"), mate(Color::Black, 0));
    assert_eq!(
        score("k7/8/1K6/8/8/8/8/7R b - - 0 1", ""),
        mate(Color::White, 1)
    );
    assert_eq!(
        score("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", ""),
        Some(Score::Centipawns(0))
    );
    for moves in ["e2e4 e7e5 g1f3 d8h4", "e2e4 e7e5 g1f3 d8h4 f3h4"] {
        assert!(score("", moves).unwrap().centipawns() > 400);
    }
}

#[test]
fn stockfish_is_given_castling_and_null_moves_in_a_form_that_it_takes() {
    let mut engine = UciEngine::start(&stockfish()).unwrap();
    let ordinary = "4k3/8/4K3/8/8/8/8/7R b - - 0 1";
    for (fen, moves, best) in [
        ("6k1/6pp/8/8/2N5/8/B7/4K2R w K - 0 1", "e1h1 g8h8", "f1f8"),
        ("6k1/6pp/8/8/8/8/8/1K5R w H - 0 1", "b1h1 g8h8", "f1f8"),
        (ordinary, "0000", "h1h8"),
    ] {
        let analysis = engine.analyse(&query(fen, moves)).unwrap();
        assert_eq!(analysis.best_move().unwrap().to_string(), best, "{fen}");
    }
    assert_eq!(engine.take_notices(), [""; 0]);
}

#[test]
fn a_stopped_search_leaves_nothing_for_the_next_to_read() {
    let mut engine = UciEngine::start(&stockfish()).unwrap();
    let (mut endless, stop) = (query("", ""), AtomicBool::new(false));
    (endless.limit, endless.lines) = (Limit::default(), 3);
    let mut until_deep = |found: &kibitz_engine::Analysis| {
        // An engine that is stopped within a depth may name one move in two lines.
        let was_stopped = stop.fetch_or(found.depth >= 5, Ordering::Relaxed);
        assert!(was_stopped || found.lines.len() == 3);
    };
    assert!(
        engine
            .search(&endless, &stop, &mut until_deep)
            .unwrap()
            .depth
            >= 5
    );
    let next = engine.analyse(&query("", "f2f3 e7e5 g2g4")).unwrap();
    assert_eq!((next.score(), next.lines.len()), (mate(Color::Black, 1), 1));
}

#[test]
fn options_reach_the_engine_and_an_unknown_one_is_named() {
    let home = Home::new();
    let mut command = stand_in(&home, ANSWER);
    command.options = vec![
        ("skill level".into(), "3\nquit".into()),
        ("Treads".into(), "2".into()),
    ];
    let mut engine = UciEngine::start(&command).unwrap();
    assert!(
        home.read("heard")
            .contains("\nsetoption name Skill Level value 3 quit\n")
    );
    assert!(matches!(&engine.take_notices()[..], [one] if one.contains("no option `Treads`")));
    let niceness: i32 = living(&home)[0][16].parse().unwrap();
    assert!(niceness >= 10);
    drop(engine);
    wait_for_their_end(&home);
}

#[test]
fn bounds_noise_and_lines_about_other_positions_are_passed_over() {
    let home = Home::new();
    let noise = "printf '\\377\\376 hello\\n'; echo info depth 3 score cp 21 pv e2e4 e7e5 e4e5; \
        echo info depth 4 score cp 900 lowerbound pv d2d4; echo info depth 5 score cp 800 pv e7e5; \
        echo info string score cp 700 pv a2a3; echo info depth 6 score cp lots pv a2a3; \
        echo info depth 7 multipv 99999 score cp 600 pv a2a3; echo bestmove e2e4";
    let mut engine = UciEngine::start(&stand_in(&home, noise)).unwrap();
    let analysis = engine.analyse(&query("", "")).unwrap();
    assert_eq!(
        (analysis.depth, analysis.score()),
        (3, Some(Score::Centipawns(21)))
    );
    assert_eq!(analysis.lines[0].moves.len(), 2);
}

#[test]
fn an_engine_that_crashes_once_is_restarted_and_asked_again() {
    let home = Home::new();
    let once = format!("[ -e crashed ] || {{ : > crashed; exit 1; }}; {ANSWER}");
    let mut engine = UciEngine::start(&stand_in(&home, &once)).unwrap();
    let analysis = engine.analyse(&query("", "")).unwrap();
    assert_eq!(analysis.score(), Some(Score::Centipawns(21)));
    let notice = "the engine Stand-in quit unexpectedly, and was restarted";
    assert_eq!(engine.take_notices(), [notice]);
}

#[test]
fn an_engine_that_keeps_failing_is_given_up_and_killed() {
    let check = |on_go: &str, cause: &str| {
        let home = Home::new();
        let mut engine = UciEngine::start(&stand_in(&home, on_go)).unwrap();
        for _ in 0..2 {
            let error = engine.analyse(&query("", "")).unwrap_err().to_string();
            assert!(error.contains(cause), "{on_go}: {error}");
            assert_eq!(home.read("heard").matches("\ngo ").count(), 3);
        }
        wait_for_their_end(&home);
    };
    std::thread::scope(|scope| {
        for (on_go, cause) in [
            ("exit 0", "quit unexpectedly"),
            ("echo No GPU >&2; exit 1", "after saying \"No GPU\""),
            (HANG, "did not answer in time"),
            ("yes info string so", "writes without end"),
            ("cat /dev/zero", "writes without end"),
            (
                "echo info score cp 1 pv e2e4; echo bestmove e2e5",
                "no legal move",
            ),
            ("echo bestmove e2e4", "gave no score"),
        ] {
            scope.spawn(move || check(on_go, cause));
        }
    });
}
