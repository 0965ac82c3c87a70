//! The built-in engine: its search, its book, `kibitz eval` and `kibitz selfplay`.

use std::fs;

use kibitz::analysis::engine::{Limits, Report};
use kibitz::analysis::{Engine, Score, Verdict};
use kibitz::game::{Game, Reason, Start};
use kibitz_engine::Book;
use shakmaty::{CastlingMode, Chess, Position};

use crate::support::program::{Home, first_game};
use crate::support::shared;

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/network/kibitz.weights");
const START_KEY: u64 = 0x463b_9618_1691_fc9c;
const A_ROOK_UP: &str = "4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - - 0 1";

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

/// A Polyglot record of a move between squares that are numbered from a1.
fn record(key: u64, from: u16, to: u16) -> Vec<u8> {
    [
        &key.to_be_bytes()[..],
        &(from << 6 | to).to_be_bytes(),
        &[0, 1, 0, 0, 0, 0],
    ]
    .concat()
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
fn eval_answers_each_line_and_names_the_bad_ones() {
    let home = Home::new();
    let lines = [
        A_ROOK_UP,
        "r3k3/pppp4/8/8/8/8/PPPP4/4K3 b - - 0 1",
        "no position",
        "",
        "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1",
        "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        "8/8/8/8/8/8/8/K7 w - - 0 1",
        "4k3/pp6/8/3q4/4P3/8/PP6/R3K3 w - - 0 1",
    ];
    home.write("plain", lines.join("\n"));
    let ran = home.kibitz(&["eval", "plain", "--verdict"]);
    let answers: Vec<&str> = ran.stdout.lines().collect();
    let (score, verdict) = answers[0].split_once('\t').unwrap();
    assert!(score.parse::<i32>().unwrap() > 300 && verdict == "White is winning");
    assert_eq!(answers[1], format!("-{score}\tBlack is winning"));
    assert_eq!(
        answers[2..7],
        ["", "", "10000\tWhite is winning", "0\tEqual", ""]
    );
    assert!(answers[7].ends_with("White is winning"), "the queen hangs");
    let said: Vec<&str> = ran.stderr.lines().collect();
    assert_eq!((ran.code, said.len()), (1, 2));
    assert!(
        said[0].contains("plain, line 3: ") && said[1].contains("line 7: the FEN is impossible")
    );

    let text = format!("\u{feff}{}\r\n", lines.join("\r\n"));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), wide] {
        home.write("saved", bytes);
        assert_eq!(
            home.kibitz(&["eval", "saved", "--verdict"]).stdout,
            ran.stdout
        );
    }
}

#[test]
fn eval_with_a_depth_sees_a_mate() {
    let home = Home::new();
    home.write("fens", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1");
    assert_eq!(
        home.kibitz(&["eval", "fens", "--depth", "2"]).quietly(),
        "-10000\n"
    );
}

#[test]
fn damaged_weights_and_books_are_refused_by_name() {
    let (home, weights) = (Home::new(), fs::read(SHIPPED).unwrap());
    let mut flipped = weights.clone();
    flipped[weights.len() / 2] ^= 1;
    for bytes in [&flipped, &weights[..1000], b"", b"1. e4 e5"] {
        home.write("bad.weights", bytes);
        home.kibitz(&["eval", "--weights", "bad.weights"])
            .refused(1, "bad.weights: the weights file is damaged");
    }
    let book = [record(START_KEY, 12, 28), record(1, 12, 28)].concat();
    for bytes in [&book, &book[..20], b"", &[0; 64], &[0xff; 64]] {
        home.write("bad.bin", bytes);
        home.kibitz(&["selfplay", "--book", "bad.bin"])
            .refused(1, "bad.bin: the book is damaged");
    }
    home.kibitz(&["uci", "--book", "none.bin"])
        .refused(1, "none.bin: the book cannot be read");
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
fn selfplay_opens_from_the_users_book_and_plays_on() {
    let home = Home::new();
    home.write("mine.bin", record(START_KEY, 15, 31));
    let flags = [
        "selfplay", "--book", "mine.bin", "--depth", "3", "--plies", "6",
    ];
    let sans = first_game(&home.kibitz(&flags).quietly()).sans();
    assert_eq!((sans[0].to_string(), sans.len()), ("h4".to_owned(), 6));
}

#[test]
fn at_depth_one_selfplay_takes_the_move_whose_position_scores_best() {
    let pgn = Home::new().kibitz(&["selfplay", "--depth", "1", "--plies", "40"]);
    let (positions, mut engine) = (first_game(&pgn.quietly()).positions(), Engine::new());
    assert!(positions.len() > 20);
    for (ply, pair) in positions.windows(2).enumerate() {
        let mut value =
            |after: &Chess| match positions[..ply].iter().filter(|p| *p == after).count() {
                0 | 1 => engine.score(after).centipawns() * pair[0].turn().fold_wb(1, -1),
                _ => 0,
            };
        let played = value(&pair[1]);
        let moves = pair[0].legal_moves().into_iter();
        let best = moves
            .map(|step| value(&pair[0].clone().play(step).unwrap()))
            .max();
        assert_eq!(Some(played), best, "ply {ply}");
    }
}

#[test]
fn selfplay_mates_a_lone_king() {
    for fen in [
        "8/8/8/3k4/8/8/8/R3K3 w",
        "q3k3/8/8/8/3K4/8/8/8 w",
        "8/8/8/3k4/8/8/8/2B1KB2 w",
    ] {
        let game = first_game(&Home::new().kibitz(&["selfplay", "--fen", fen]).quietly());
        assert_eq!(game.ending.unwrap().reason, Reason::Checkmate, "{fen}");
        assert!(game.plies.len() < 100, "{fen}");
    }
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
