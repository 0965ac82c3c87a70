//! `kibitz train`.

use std::fs;
use std::path::Path;

use crate::support::program::{Program, Ran};
use kibitz_testing::{Home, wait_until};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/training-1");
const POSITIONS: &str = include_str!("../samples/training-1/positions.csv");
const SMALL: &str = "input: Signed, convolutions: [(size: 3, width: 16)], dense: [16], batch: 64";

/// A folder with the sample's positions and a small recipe, which has these lines too.
fn home(lines: &str) -> Home {
    let home = Home::new();
    home.write("positions.csv", POSITIONS);
    home.write("recipe.ron", format!("({SMALL}, {lines})"));
    home
}

fn words(flags: &str) -> Vec<&str> {
    let words = "train --recipe recipe.ron".split(' ');
    words.chain(flags.split(' ')).collect()
}

fn train(home: &Home, flags: &str) -> Ran {
    home.kibitz(&words(flags))
}

fn weights(home: &Home, folder: &str) -> Vec<u8> {
    fs::read(home.path(folder).join("kibitz.weights")).unwrap()
}

#[track_caller]
fn assert_stopped(ran: &Ran, words: &str) {
    let last = ran.stderr.lines().last().unwrap_or_default();
    assert!(ran.code == 1 && last.contains(words), "{}", ran.stderr);
}

#[test]
fn it_reports_beside_two_yardsticks_and_its_weights_play() {
    for output in ["Score", "Verdict", "Both"] {
        let home = home(&format!("output: {output}, epochs: 3, held_out: 0.3"));
        let ran = train(&home, "--csv positions.csv --out run");
        let error = |name: &str| -> f64 {
            let row = ran.stdout.lines().find(|row| row.starts_with(name));
            row.unwrap()
                .split_whitespace()
                .nth(1)
                .unwrap()
                .parse()
                .unwrap()
        };
        assert!(error("network").max(error("material")) < error("constant"));
        assert_eq!(
            home.read("run/curves.svg").matches("<circle").count(),
            4 * 3
        );
        home.write("fen", "4k3/pppp4/8/8/8/8/PPPP4/Q3K3 b");
        let ran = home.kibitz(&[
            "eval",
            "fen",
            "--verdict",
            "--weights",
            "run/kibitz.weights",
        ]);
        assert!(ran.quietly().ends_with("White is winning\n"), "{output}");
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_weights_and_another_seed_gives_others() {
    let home = home("epochs: 8");
    train(&home, "--csv positions.csv --out whole");
    let running = home.start(&words("--csv positions.csv --out cut"));
    wait_until("an epoch", 20, || home.path("cut/checkpoint").exists());
    drop(running);
    let resumed = train(&home, "--csv positions.csv --out cut");
    assert!(resumed.stderr.contains("resuming after epoch"));
    assert!(weights(&home, "cut") == weights(&home, "whole"));

    let other = "--csv positions.csv --out cut --seed 2";
    assert_stopped(&train(&home, other), "comes from another recipe");
    assert_eq!(train(&home, &format!("{other} --restart")).code, 0);
    assert!(weights(&home, "cut")[1000..] != weights(&home, "whole")[1000..]);
}

#[test]
fn stockfish_labels_the_same_games_however_the_work_is_cut_or_shared() {
    let home = home("epochs: 1, depth: 1");
    let labels = |folder| fs::read(&home.files(folder, "csv")[0]).unwrap();
    let ran = train(&home, "--games 4 --jobs 2 --out whole");
    assert!(
        ran.code == 0 && ran.stderr.contains("4 games from Stockfish"),
        "{}",
        ran.stderr
    );
    let (whole, file) = (labels("whole"), home.files("whole", "csv").remove(0));
    fs::write(file, &whole[..whole.len() * 2 / 3]).unwrap();
    let again = train(&home, "--games 4 --out whole");
    assert!(again.stdout == ran.stdout && labels("whole") == whole);
}

#[test]
fn a_csv_reads_the_same_however_it_was_saved() {
    let home = home("epochs: 1");
    let plain = train(&home, "--csv positions.csv --out plain").stdout;
    let rows = POSITIONS.lines().skip(1).map(|row| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{};\"{}\"; {}\r\n", cells[2], cells[1], cells[0])
    });
    let saved = format!(
        "\u{feff}My scores;;\r\n\r\nEVAL;Fen;Game\r\n{}",
        rows.collect::<String>()
    );
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        saved.into_bytes(),
        wide,
        POSITIONS.replace(',', "\t").into_bytes(),
    ] {
        home.write("positions.csv", bytes);
        assert_eq!(
            train(&home, "--csv positions.csv --out saved --restart").stdout,
            plain
        );
        assert!(weights(&home, "saved") == weights(&home, "plain"));
    }
}

#[test]
fn bad_rows_are_told_by_line_and_the_rest_go_on() {
    let home = home("epochs: 1");
    let plain = train(&home, "--csv positions.csv --out plain").stdout;
    let bad = "\n1,\"8/8,5\n\n1,4k3/8/8/8/8/8/4P3/4K3 w,0.35\n1\n";
    home.write("bad.csv", POSITIONS.replacen('\n', bad, 1));
    let ran = train(&home, "--csv bad.csv --out bad");
    assert_eq!((ran.code, ran.stdout), (0, plain));
    for words in [
        "bad.csv:2: the FEN",
        "bad.csv:4: `0.35` is no score",
        "bad.csv:5: the FEN",
    ] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
    for other in [
        "name,rating\nWhite,1500\n",
        "game,fen\n1,4k3/8/8/8/8/8/4P3/4K3 w\n",
    ] {
        home.write("other.csv", other);
        train(&home, "--csv other.csv").refused(1, "other.csv: no columns of FEN and score");
    }
}

#[test]
fn it_learns_from_the_evaluations_in_a_pgn() {
    let home = home("epochs: 1");
    let games = "1. e4 {[%eval 0.3]} f5 {[%eval 1.9]} 2. exf5 {[%eval 1.9] [%clk 0:03:00]} \
                 g5 {[%eval #1]} 3. Qh5# 1-0\n\n1. c4 c5 *\n\n\
                 1. d4 {[%eval 0.2]} e5 {[%eval 1.0]} 2. dxe5 {[%eval 1.1]} *\n";
    home.write("games.pgn", games);
    let said = train(&home, "--pgn games.pgn").stderr;
    // The three positions with a pawn to take are not quiet.
    let counts = "2 quiet positions to learn and 2 held out, of 2 games";
    assert!(said.contains(counts), "{said}");
    home.write("bare.pgn", "1. c4 c5 *");
    train(&home, "--pgn bare.pgn").refused(1, "bare.pgn: no move has an [%eval]");
}

#[test]
fn a_collapse_ends_training_and_leaves_no_weights() {
    let home = home("learning_rate: 50");
    assert_stopped(
        &train(&home, "--csv positions.csv --out run"),
        "training has stopped",
    );
    let flat = POSITIONS.lines().skip(1);
    let flat = flat.map(|row| format!("{},0\n", row.split(',').nth(1).unwrap()));
    home.write("flat.csv", flat.collect::<String>());
    home.write(
        "recipe.ron",
        format!("({SMALL}, epochs: 40, learning_rate: 0.02)"),
    );
    assert_stopped(
        &train(&home, "--csv flat.csv --out run"),
        "the outputs barely vary",
    );
    assert!(!home.path("run/kibitz.weights").exists());
}

#[test]
fn a_bad_recipe_is_refused_with_its_fault() {
    for (recipe, words) in [
        ("(\n  layers: 3,\n)", "recipe.ron:2: "),
        ("(dense: [20])", "a width is a multiple of 16"),
        ("(convolutions: [(size: 4, width: 16)])", "size is odd"),
        ("(held_out: 1.5)", "`held_out` must"),
        ("(version: 2)", "needs a newer Kibitz"),
    ] {
        let home = Home::new();
        home.write("recipe.ron", recipe);
        assert_stopped(&train(&home, "--out run"), words);
    }
}

#[test]
fn a_run_of_the_first_version_still_resumes_and_plays() {
    let home = home("");
    let sample = |name| fs::read(Path::new(SAMPLE).join(name)).unwrap();
    home.write("recipe.ron", sample("recipe.ron"));
    home.write("run/checkpoint", sample("checkpoint"));
    let ran = train(&home, "--csv positions.csv --out run");
    assert!(
        ran.stderr.contains("resuming after epoch 2"),
        "{}",
        ran.stderr
    );
    home.write("old.weights", sample("kibitz.weights"));
    home.write("fen", "4k3/pppp4/8/8/8/8/PPPP4/R3K3 w");
    let score = |file| home.kibitz(&["eval", "fen", "--weights", file]).quietly();
    assert_eq!(score("old.weights"), score("run/kibitz.weights"));
}
