//! The built-in engine's search, scores and book.

use std::fs;

use kibitz_engine::engine::{Limits, Report};
use kibitz_engine::{Book, Engine, Score, Verdict};
use kibitz_game::{Game, Start};
use shakmaty::{CastlingMode, Chess, Position};

use kibitz_testing::shared;

fn game(fen: &str, moves: &str) -> Vec<Chess> {
    let mut game = Game::new(fen.parse().unwrap());
    for uci in moves.split_whitespace() {
        game.play(uci.parse().unwrap()).unwrap();
    }
    game.positions()
}

fn search(positions: &[Chess], limits: &Limits) -> Report {
    Engine::new().search(positions, limits, &false.into(), &mut |_| {})
}

/// The score and the best move.
fn best(fen: &str, moves: &str, depth: u32) -> String {
    let line = &search(&game(fen, moves), &Limits::depth(depth)).lines[0];
    let uci = line.moves[0].to_uci(CastlingMode::Standard);
    format!("{} {uci}", line.score)
}

#[test]
fn the_search_finds_mates_and_counts_their_moves() {
    let opera = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16";
    assert_eq!(best(opera, "", 8), "#2 b3b8");
    assert_eq!(best(opera, "b3b8", 8), "#1 d7b8");
    assert_eq!(
        best("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "", 3),
        "#1 a1a8"
    );
}

#[test]
fn the_search_knows_the_draws() {
    let perpetual = "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1";
    assert_eq!(best(perpetual, "", 10), "0.00 h5e8");
    let fifty = "4k3/8/8/8/8/8/8/R3K3 w - - 99 80";
    assert!(best(fifty, "", 4).starts_with("0.00"));
    let (lost, shuffle) = ("4k1n1/8/8/8/8/8/Q7/R3K3 w - - 0 1", "a2a3 g8h6 a3a2");
    let twice = format!("{shuffle} h6g8 {shuffle}");
    assert_eq!(best(lost, &twice, 4), "0.00 h6g8");
    assert!(!best(lost, shuffle, 4).starts_with("0.00"));
}

#[test]
fn several_lines_begin_with_different_moves_and_the_best_is_first() {
    let mut limits = Limits::depth(5);
    limits.lines = 3;
    let positions = game("4k3/8/8/2q1r3/3P4/8/PP6/1K3R2 w - - 0 1", "");
    let lines = search(&positions, &limits).lines;
    let first = |rank: usize| lines[rank].moves[0].to_uci(CastlingMode::Standard);
    assert_eq!(
        [first(0), first(1)].map(|uci| uci.to_string()),
        ["d4c5", "d4e5"]
    );
    assert!(lines.len() == 3 && lines.is_sorted_by_key(|line| -line.score.centipawns()));
    for line in lines {
        let mut moves = line.moves.into_iter();
        assert!(
            moves
                .try_fold(positions[0].clone(), |p, step| p.play(step).ok())
                .is_some()
        );
    }
}

#[test]
fn a_search_that_is_stopped_at_once_still_has_a_move() {
    let (game, endless) = ([Chess::default()], Limits::default());
    let report = Engine::new().search(&game, &endless, &true.into(), &mut |_| {});
    assert_eq!((report.depth, report.lines.len()), (1, 1));
}

#[test]
fn debians_book_castles() {
    let book = Book::installed().expect("scripts/test installs gnuchess-book");
    let spanish = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6";
    let moves = book.moves(&game(&Start::default().to_string(), spanish)[8]);
    assert!(
        moves
            .iter()
            .max_by_key(|entry| entry.1)
            .unwrap()
            .0
            .is_castle()
    );
}

#[test]
#[ignore = "needs ../shared"]
fn scores_follow_stockfishs_in_master_games() {
    let file = shared("evals/master-games.csv");
    let (text, mut engine) = (fs::read_to_string(file).unwrap(), Engine::new());
    let judged = |row: &str| {
        let (fen, label) = row.split_once(',').unwrap();
        let label: i32 = label
            .parse()
            .unwrap_or(if label.contains('-') { -9999 } else { 9999 });
        let position = &game(fen, "")[0];
        let is_right = engine.verdict(position) == Verdict::of(Score::Centipawns(label));
        let scores = [engine.score(position).centipawns(), label];
        let [own, label] = scores.map(|score| f64::from(score.clamp(-1000, 1000)));
        [own, label, f64::from(is_right), 1.0]
    };
    let rows: Vec<[f64; 4]> = text.lines().skip(1).map(judged).collect();
    let mean =
        |a: usize, b: usize| rows.iter().map(|r| r[a] * r[b]).sum::<f64>() / rows.len() as f64;
    let covariance = |a, b| mean(a, b) - mean(a, 3) * mean(b, 3);
    let correlation = covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt();
    println!(
        "correlation {correlation:.3}, verdicts right {:.3}",
        mean(2, 3)
    );
    assert!(correlation >= 0.7 && mean(2, 3) >= 0.5);
}

#[test]
fn a_board_full_of_queens_does_not_hold_the_first_depth_up() {
    let start: Start = "1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w"
        .parse()
        .unwrap();
    let game = [start.position().clone()];
    let report = Engine::new().search(&game, &Limits::depth(1), &true.into(), &mut |_| {});
    assert!(
        report.nodes < 60_000 && report.lines.len() == 1,
        "{report:?}"
    );
}
