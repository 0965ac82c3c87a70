//! `kibitz analyse`.

use kibitz::analysis::{Mark, Review};
use kibitz::game::Game;

use crate::support::engines::{HANG, stand_in, wait_for_their_end};
use crate::support::program::{Program, Ran};
use kibitz_testing::pgn::first_game;
use kibitz_testing::{Home, wait_until};

/// Legall's mate, in which 5... Bxd1 is the blunder.
const LEGALL: &str =
    "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0";
const BLUNDER: usize = 10;

fn analyse(home: &Home, pgn: &str, flags: &[&str]) -> Ran {
    home.write("game.pgn", pgn);
    let ran = home.kibitz(&[&["analyse", "game.pgn"], flags].concat());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran
}

#[track_caller]
fn assert_is_reviewed(game: &Game, engine: &str) {
    let review = Review::of(game);
    assert!(
        game.plies
            .iter()
            .all(|ply| ply.comments[0].starts_with("[%eval "))
    );
    assert!(review.is_complete && review.accuracy.white > review.accuracy.black);
    assert!(
        game.comments
            .concat()
            .contains(&format!("review: {engine}"))
    );
    let worst = review.turning_points(1)[0];
    assert_eq!((worst.ply, worst.mark), (BLUNDER, Mark::Blunder));
    assert_eq!(game.plies[BLUNDER - 1].glyphs, [4]);
    assert!(game.variations.iter().any(|line| line.after == BLUNDER - 1));
}

#[test]
fn stockfish_reviews_a_game_and_a_second_review_replaces_the_first() {
    let home = Home::new();
    let noted = LEGALL.replace("g6", "g6 $5 {Slow. [%eval 9.9]} (4... Nf6 {Mine.})");
    let once = analyse(&home, &noted, &["--depth", "8"]);
    let game = first_game(&once.stdout);
    assert_is_reviewed(&game, "Stockfish");
    assert!(once.stderr.contains("White: accuracy"), "{}", once.stderr);
    assert_eq!(game.sans(), first_game(LEGALL).sans());
    assert_eq!(
        (&game.plies[7].glyphs[..], &*game.plies[7].comments[1]),
        (&[5][..], "Slow.")
    );
    assert!(once.stdout.contains("{Mine.}") && !once.stdout.contains("9.9]"));
    assert_eq!(game.plies[11].comments[0], "[%eval #1]");
    assert_eq!(
        analyse(&home, &once.stdout, &["--depth", "8"]).stdout,
        once.stdout
    );

    let other = ["--engine", "built-in", "--depth", "4"];
    let again = analyse(&home, &once.stdout, &other).stdout;
    assert_is_reviewed(&first_game(&again), "Kibitz");
    assert_eq!(again, analyse(&home, &noted, &other).stdout);
}

#[test]
fn the_built_in_engine_takes_over_from_one_that_fails() {
    let home = Home::new();
    stand_in(&home, "exit 1");
    home.write("missing.ron", "(engine: (program: \"no-such-engine\"))");
    for (flags, cause) in [
        (["--engine", "./engine"], "Stand-in quit unexpectedly"),
        (["--engine", "/bin/true"], "/bin/true quit unexpectedly"),
        (["--engine", "game.pgn"], "cannot be started"),
        (["--config", "missing.ron"], "no-such-engine was not found"),
    ] {
        let ran = analyse(&home, LEGALL, &[&flags[..], &["--depth", "4"]].concat());
        assert_is_reviewed(&first_game(&ran.stdout), "Kibitz");
        let notices: Vec<_> = ran
            .stderr
            .lines()
            .filter(|l| l.contains("warning"))
            .collect();
        assert!(
            matches!(notices[..], [one] if one.contains(cause) && one.contains("built-in")),
            "{notices:?}"
        );
    }
}

#[test]
fn options_come_from_the_settings_and_then_from_the_flags() {
    let home = Home::new();
    stand_in(&home, "exit 1");
    home.write(
        "own.ron",
        "(engine: (program: \"./engine\", options: {\"Skill Level\": 3}))",
    );
    let flags = [
        "--config",
        "own.ron",
        "--depth",
        "1",
        "--engine-option",
        "Skill Level=4",
    ];
    analyse(&home, "1. e4 *", &flags);
    let set = "setoption name Skill Level value";
    assert!(home.read("heard").contains(&format!("{set} 3\n{set} 4\n")));
}

#[test]
fn a_hung_engine_and_its_child_do_not_outlive_a_killed_kibitz() {
    let home = Home::new();
    stand_in(&home, HANG);
    home.write("game.pgn", LEGALL);
    let running = home.start(&[
        "analyse",
        "game.pgn",
        "--engine",
        "./engine",
        "--seconds",
        "600",
    ]);
    wait_until("the search", 20, || home.read("pids").lines().count() >= 2);
    drop(running);
    wait_for_their_end(&home);
}

#[test]
fn track_starts_no_engine() {
    let home = Home::with_video();
    stand_in(&home, "exit 1");
    home.kibitz(&["track", "game.mp4", "--engine", "./engine"])
        .quietly();
    assert_eq!(home.read("pids"), "");
}

#[test]
fn bad_input_to_analyse_is_refused_in_one_line() {
    let home = Home::new();
    home.write("game.pgn", LEGALL);
    home.write("time.ron", "(engine: (seconds: 0))");
    home.write("options.ron", "(engine: (options: [\"Threads\"]))");
    for (flags, code, words) in [
        (["--engine", "stockfsh"], 2, "no program stockfsh"),
        (["--engine-option", "Threads"], 2, "like Threads=2"),
        (["--seconds", "-1"], 2, "--seconds"),
        (["--depth", "0"], 2, "--depth"),
        (["--game", "2"], 2, "no such game"),
        (
            ["--config", "time.ron"],
            1,
            "time.ron:1: an engine needs some time",
        ),
        (["--config", "options.ron"], 1, "like {\"Threads\": 2}"),
    ] {
        home.kibitz(&[&["analyse", "game.pgn"], &flags[..]].concat())
            .refused(code, words);
    }
    home.kibitz(&["analyse", "none.pgn"]).refused(1, "none.pgn");
}
