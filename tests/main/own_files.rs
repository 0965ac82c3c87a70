//! Kibitz destroys no file that it did not write, leaves no drafts, and reports what it could not save.

use std::fs;

use kibitz::broadcast::Broadcast;
use kibitz::table::Outputs;
use kibitz_sim::Look;

use crate::support::program::{Program, Ran};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::Home;
use kibitz_testing::footage::{OPENING, OPENING_IN_PGN, photograph, script};
use kibitz_testing::pgn::movetext;

const MINE: &str = "[White \"Menchik\"]\n\n1. d4 *\n";

fn with_photos() -> Home {
    let home = Home::new();
    photograph(&script(&OPENING), &Look::default(), &home.path("photos"));
    home
}

fn run(home: &Home, line: &str) -> Ran {
    home.kibitz(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_users_games_pgn_stays_and_the_broadcast_goes_to_a_subfolder() {
    let home = with_photos();
    home.write("club/games.pgn", MINE);
    for flags in ["photos", "--serve 0"] {
        let ran = run(
            &home,
            &format!("track photos {flags} --scores never --out club"),
        );
        assert!(
            ran.code == 0 && ran.stderr.contains("club/broadcast/games.pgn"),
            "{}",
            ran.stderr
        );
        assert!(home.read("club/broadcast/games.pgn").contains("Nc6"));
    }
    run(&home, "track photos --folder club").refused(1, "Kibitz did not write this file");
    assert_eq!(home.read("club/games.pgn"), MINE);
    assert!(run(&home, "export club").stdout.contains("Menchik"));
}

#[test]
fn our_own_games_pgn_is_replaced_unless_it_has_been_edited() {
    let home = with_photos();
    let track = || run(&home, "track photos --folder live --scores never");
    track().quietly();
    track().quietly();
    assert!(home.files("live", ".old").is_empty());
    let edited = home.read("live/games.pgn").replace("Nc6", "Nc6 {Solid}");
    home.write("live/games.pgn", &edited);
    track().ended_well_saying(1);
    assert_eq!(home.read("live/games.pgn.old"), edited);
    assert_eq!(movetext(&home.read("live/games.pgn")), OPENING_IN_PGN);
}

#[test]
fn two_processes_never_share_a_games_pgn_or_an_events_file() {
    let home = with_photos();
    let mut first = Stand::new(
        Broadcast::new(&unscored()).with_folder(&home.path("club")),
        [1],
    );
    first.set_moves(1, "c2c4");
    first.until("the move", |_| home.read("club/games.pgn").contains("c4"));
    let _events = Outputs::default()
        .with_events(&home.path("events"))
        .unwrap();
    run(&home, "track photos --folder club").refused(1, "another Kibitz");
    run(&home, "track photos --events events").refused(1, "another Kibitz");
    run(&home, "track photos photos --scores never --out club").ended_well_saying(1);
    assert_eq!(movetext(&home.read("club/games.pgn")), "1. c4 *");
    assert!(home.read("club/broadcast/games.pgn").contains("Nc6"));
}

#[test]
fn events_replace_only_an_events_file() {
    let home = with_photos();
    for mine in [MINE, "{\"event\":\"login\"}\n"] {
        home.write("mine", mine);
        run(&home, "track photos --events mine").refused(1, "Kibitz did not write this file");
        assert_eq!(home.read("mine"), mine);
    }
    home.write("events", include_str!("../samples/events-1.jsonl"));
    run(&home, "track photos --events events").quietly();
    assert_eq!(home.moves("events"), OPENING);
}

#[test]
fn other_commands_keep_a_users_file_in_their_folder() {
    let mut commands = vec![("manpages out", "kibitz.1")];
    if cfg!(feature = "train") {
        let train = "train --csv scores.csv --restart --out out";
        commands.extend(["curves.svg", "checkpoint", "kibitz.weights"].map(|file| (train, file)));
    }
    for (line, file) in commands {
        let (home, file) = (Home::new(), format!("out/{file}"));
        home.write("scores.csv", "fen,score\n");
        home.write(&file, MINE);
        run(&home, line).refused(1, "Kibitz did not write this file");
        assert_eq!(home.read(&file), MINE);
    }
    let home = Home::new();
    for _ in 0..2 {
        run(&home, "manpages out").quietly();
    }
}

#[test]
fn the_drafts_that_a_kill_left_are_removed_and_a_users_files_are_not() {
    let home = with_photos();
    home.write(
        "kept/old.journal",
        include_bytes!("../samples/games-1/pressed.journal"),
    );
    let ours = [
        ".old.pgn.draft",
        ".old.txt.draft",
        ".games.pgn.draft",
        "..broadcast-0badf00d.jsonl.draft",
        "old.pictures/.3-0badf00d.jpg.draft",
        "rounds/.hall-0badf00d.json.draft",
    ];
    let mine = [
        ".letter.txt.draft",
        "old.pgn.draft",
        "old.pictures/.me.jpg.draft",
        "rounds/results.json",
    ];
    let [ours, mine] = [&ours[..], &mine].map(|names| {
        Vec::from_iter(
            names
                .iter()
                .map(|name| home.write(&format!("kept/{name}"), "…")),
        )
    });
    run(&home, "track photos --out kept").quietly();
    assert_eq!(ours.iter().find(|draft| draft.exists()), None);
    assert!(
        mine.iter()
            .all(|file| fs::read_to_string(file).unwrap() == "…")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_still_fails_at_the_end_is_a_failure_and_the_games_are_printed() {
    let home = with_photos();
    let full = run(&home, "track photos --events /dev/full");
    // Nothing is read-only to root, but nobody can write inside a file.
    fs::remove_dir_all(home.path(".local")).unwrap();
    home.write(".local", "");
    for ran in [full, run(&home, "track photos")] {
        assert_eq!((ran.code, &*movetext(&ran.stdout)), (1, OPENING_IN_PGN));
        assert!(ran.stderr.contains("not all was saved"), "{}", ran.stderr);
    }
}
