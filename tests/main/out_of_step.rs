//! What each output says while the board differs from the game, and what follows from that.

use kibitz::game::{Annotation, Game};
use kibitz::table::*;
use kibitz_game::SavedGame;
use kibitz_sim::{Look, Script};
use shakmaty::Square::*;

use crate::support::program::{Program, Ran};
use crate::support::table::Board;
use kibitz_testing::footage::{OPENING, filmed, photograph, script, to_rgb};
use kibitz_testing::pgn::{first_game, movetext, tags};
use kibitz_testing::{Home, shared};

const PAIRING: &str = "Board,White,Black\n1,Menchik,Euwe";

fn track(home: &Home, script: &Script) -> Ran {
    photograph(script, &Look::default(), &home.path("photos"));
    home.kibitz(&["track", "photos", "--out", "kept", "--events", "events"])
}

#[track_caller]
fn assert_says(ran: &Ran, code: i32, beginnings: &[&str]) {
    let lines = Vec::from_iter(ran.stderr.lines());
    let mut pairs = lines.iter().zip(beginnings);
    let is_so = lines.len() == beginnings.len()
        && pairs.all(|(line, own)| line.starts_with(&format!("kibitz: {own}")));
    assert!(
        is_so && ran.code == code,
        "{}: {lines:#?}\n{}",
        ran.code,
        ran.stdout
    );
}

#[test]
fn an_illegal_move_that_is_put_right_is_said_twice_and_leaves_no_trace() {
    let home = Home::new();
    let script = script(&OPENING[..2]).illegal(A1, A5).put_right();
    let ran = track(&home, &script.play("g1f3"));
    let lines = [
        "warning: board 1: game 1 is out of step after ply 2 (illegal move",
        "board 1: game 1 is back in step",
    ];
    assert_says(&ran, 0, &lines);
    assert_eq!(movetext(&ran.stdout), "1. e4 e5 2. Nf3 *");
    assert_eq!(home.saved_pgns("kept"), [ran.stdout]);
    assert!(!home.read("events").contains("lost"));
}

#[test]
fn an_illegal_move_that_stands_is_said_again_when_its_game_is_closed() {
    let home = Home::new();
    let ran = track(&home, &script(&OPENING[..2]).illegal(A1, A5));
    let lines = [
        "warning: board 1: game 1 is out of step after ply 2 (illegal move",
        "warning: board 1: game 1 was closed as lost after ply 2 (illegal move",
    ];
    assert_says(&ran, 3, &lines);
    assert!(home.events("events").pop().unwrap()["lost"].is_string());
}

#[test]
fn pieces_astray_before_the_first_move_are_saved_only_if_they_stay_so() {
    let (home, astray) = (Home::new(), || script(&[]).illegal(A1, A5));
    let ran = track(&home, &astray().put_right());
    let lines = ["warning: board 1: game 1 is out", "board 1: game 1 is back"];
    assert_says(&ran, 0, &lines);
    assert_eq!(home.files("kept", ".journal").len(), 0);

    let home = Home::new();
    assert_eq!(track(&home, &astray()).code, 3);
    assert!(first_game(&home.saved_pgns("kept")[0]).lost.is_some());
}

#[test]
#[ignore = "needs ../shared"]
fn the_play_after_an_illegal_move_has_the_pairings_players_and_its_id() {
    let home = Home::new();
    home.write("round.csv", PAIRING);
    let photos = shared("footage/unruly/check-ignored/photos");
    let flags = ["--pairings", "round.csv", "--out", "kept"];
    let ran = home.kibitz(&[&["track", photos.to_str().unwrap()], &flags[..]].concat());
    assert_eq!(ran.code, 3, "{}", ran.stderr);
    let mut games = Vec::from_iter(home.saved_pgns("kept").iter().map(|pgn| first_game(pgn)));
    games.sort_by_key(|game| !game.start.is_usual());
    let facts = |game: &Game| (tags(game, "White Black"), game.tag("GameId").is_some());
    let expected = [false, true].map(|has_id| ("Menchik|Euwe".to_owned(), has_id));
    assert_eq!(Vec::from_iter(games.iter().map(facts)), expected);
    assert!(games[0].lost.is_some());
}

#[test]
fn the_note_of_a_mirrored_picture_is_said_once_and_stays_beside_a_persons_comment() {
    let home = Home::new();
    let script = script(&OPENING[..2]).play("d1h5 b8c6 f1c4 d8f6 g1f3 g8e7 d2d3 d7d6");
    for (number, frame) in filmed(&script).photos().enumerate() {
        let mirrored = image::imageops::flip_horizontal(&to_rgb(&frame.picture));
        let file = home.write(&format!("photos/{number}.png"), "");
        mirrored.save(file).unwrap();
    }
    let ran = home.kibitz(&["track", "photos", "--out", "kept"]);
    assert_says(&ran, 0, &["board 1: game 1: note: the picture is mirrored"]);
    let note = first_game(&ran.stdout).comments.remove(0);

    let journal = home.files("kept", ".journal").remove(0);
    for text in ["Day two.", "Day three."] {
        let mut board = Board::asked_to_open(&journal);
        board.annotate(Annotation::Comment(Vec::new(), text.to_owned()));
        board.corrected(Correction::TakeBack);
        let saved = SavedGame::read(&journal).unwrap().game;
        assert_eq!(saved.comments, [&note, text]);
    }
}
