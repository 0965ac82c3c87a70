//! `kibitz eval` and `kibitz selfplay`.

use std::fs;

use kibitz::analysis::Engine;
use kibitz::game::Reason;
use shakmaty::{Chess, Position};

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::pgn::first_game;

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/network/kibitz.weights");
const START_KEY: u64 = 0x463b_9618_1691_fc9c;
const A_ROOK_UP: &str = "4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - - 0 1";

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
