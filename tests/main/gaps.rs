//! A game with a gap, or a late start, in the PGN, the library and a round; and `kibitz scan`.

use std::path::PathBuf;

use kibitz::game::{Annotation, Game, Start};
use kibitz::table::*;
use kibitz_game::{Library, SavedGame, Search};
use kibitz_sim::Look;
use shakmaty::Position;

use crate::support::program::{Program, Ran};
use crate::support::table::Board;
use kibitz_testing::Home;
use kibitz_testing::footage::{photograph, script};
use kibitz_testing::pgn::{games, moves, tags, ucis};

const GAME: [&str; 20] = [
    "e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5c6", "d7c6", "e1g1", "c8g4", "h2h3", "h7h5",
    "d2d3", "d8f6", "b1d2", "g8e7", "f1e1", "e7g6", "d3d4", "f8d6",
];
const GAP: std::ops::Range<usize> = 4..15;

/// Photos of the game, without those of some plies.
fn filmed_without(plies: impl Iterator<Item = usize>) -> Home {
    let home = Home::new();
    photograph(&script(&GAME), &Look::default(), &home.path("photos"));
    for ply in plies {
        std::fs::remove_file(home.path(&format!("photos/{}.png", ply + 1))).unwrap();
    }
    home
}

fn tracked_with_gap(flags: &[&str]) -> (Home, Ran) {
    let home = filmed_without(GAP.start + 1..GAP.end);
    home.write("pairings.csv", "Board,White,Black\n1,Menchik,Euwe");
    let ran = home.kibitz(&[&["track", "photos", "--out", "kept"], flags].concat());
    (home, ran)
}

fn library(home: &Home) -> Vec<SavedGame> {
    let mut library = Library::new(home.path("kept"));
    library.refresh();
    library
        .search(&Search::default())
        .into_iter()
        .cloned()
        .collect()
}

fn opened(home: &Home) -> Board {
    let last = SavedGame::read(&library(home)[0].journal).unwrap();
    let journals: Vec<PathBuf> = last
        .with_earlier_parts()
        .into_iter()
        .map(|it| it.journal)
        .collect();
    let mut board = Board::asked_to_open(&journals[0]);
    let (table, journal) = (board.table, journals[1].clone());
    board.send(OpenSavedGame { table, journal });
    board.update_until(|board| board.game().part().is_some());
    board
}

#[track_caller]
fn assert_is_whole(home: &Home, mut board: Board) -> Game {
    board
        .update_until(|board| board.get::<GameState>().number() == 1 || !board.refusals.is_empty());
    assert_eq!(board.refusals, [""; 0]);
    let game = board.game().clone();
    drop(board);
    assert_eq!(
        (moves(&game), &game.lost, game.part()),
        (GAME.join(" "), &None, None)
    );
    assert_eq!(home.saved_pgns("kept"), [game.to_pgn()]);
    assert_eq!(home.files("kept", ".journal").len(), 1);
    game
}

#[test]
fn each_part_is_a_game_in_pgn_and_the_last_has_the_pairings_id() {
    let (home, ran) = tracked_with_gap(&["--pairings", "pairings.csv", "--folder", "public"]);
    let [first, last] = &games(&ran.stdout)[..] else {
        panic!("{}", ran.stdout);
    };
    assert_eq!(
        (moves(first), moves(last)),
        (GAME[..GAP.start].join(" "), GAME[GAP.end..].join(" "))
    );
    assert!(ran.code == 3 && first.lost.is_some() && last.lost.is_none());
    assert_eq!(tags(first, "White Round"), tags(last, "White Round"));
    assert_eq!(
        (first.tag("White"), first.tag("GameId")),
        (Some("Menchik"), None)
    );

    let [pushed] = &games(&home.read("public/games.pgn"))[..] else {
        panic!("{}", home.read("public/games.pgn"));
    };
    assert_eq!(
        (pushed.tag("GameId").unwrap(), moves(pushed)),
        (last.tag("GameId").unwrap(), moves(last))
    );
}

#[test]
fn the_library_has_one_game_whose_parts_are_renamed_printed_and_deleted_together() {
    let (home, _) = tracked_with_gap(&[]);
    let [saved] = &library(&home)[..] else {
        panic!("{:?}", library(&home));
    };
    let sheet = saved.game.to_text();
    assert!(
        ["1. e4", "Bd6", "incomplete"]
            .iter()
            .all(|it| sheet.contains(it)),
        "{sheet}"
    );
    saved.set_tags(&[("White".into(), "Vera".into())]).unwrap();
    let named = home
        .saved_pgns("kept")
        .into_iter()
        .filter(|it| it.contains("Vera"));
    assert_eq!(named.count(), 2);
    saved.delete().unwrap();
    assert_eq!(home.files("kept", "").len(), 0);
}

#[test]
fn playing_the_missing_moves_joins_the_parts_and_keeps_their_notes() {
    let (home, _) = tracked_with_gap(&[]);
    let mut board = opened(&home);
    let table = board.table;
    for (game, line, text) in [(1, "e2e4", "Best by test"), (2, "g8e7", "On its way to g6")] {
        let annotation = Annotation::Comment(ucis(line), text.to_owned());
        board.send(Annotate {
            table,
            game,
            annotation,
        });
    }
    for uci in ucis(&GAME[GAP].join(" ")) {
        let correction = Correction::Play(uci);
        board.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        board.update_until(|board| {
            let first = board.get::<GameState>().numbered(1).unwrap();
            first.plies.iter().any(|ply| ply.uci == uci)
        });
        if board.get::<GameState>().number() == 1 {
            break;
        }
    }
    let game = assert_is_whole(&home, board);
    assert_eq!(game.plies[0].comments, ["Best by test"]);
    assert_eq!(game.plies[GAP.end].comments, ["On its way to g6"]);
}

#[test]
fn guessed_moves_join_the_parts_too_and_stay_marked() {
    let (home, _) = tracked_with_gap(&[]);
    let mut board = opened(&home);
    let (table, moves) = (board.table, ucis(&GAME[GAP].join(" ")));
    let correction = Correction::Prepend {
        moves,
        are_guessed: true,
    };
    board.send(GameCommand {
        table,
        game: 2,
        correction,
    });
    let game = assert_is_whole(&home, board);
    let unsure = (0..GAME.len()).filter(|ply| game.plies[*ply].doubt.is_some());
    assert!(unsure.eq(GAP), "{}", game.to_pgn());
}

#[test]
fn a_late_start_is_offered_the_moves_before_it() {
    let ran = filmed_without(0..8).kibitz(&["track", "photos"]);
    let game = &games(&ran.stdout)[0];
    assert_eq!((ran.code, moves(game)), (0, GAME[8..].join(" ")));
    let guess = "guessed: the game may have begun 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6";
    assert!(game.comments.iter().any(|it| it == guess), "{}", ran.stdout);
}

#[test]
fn scan_prints_one_fen_and_draws_it() {
    let home = filmed_without(0..0);
    let ran = home.kibitz(&[
        "scan",
        "photos/13.png",
        "--like",
        "photos/1.png",
        "--out",
        "read.png",
    ]);
    let read: Start = ran.stdout.parse().unwrap();
    assert_eq!(
        read.position().board(),
        script(&GAME[..12]).position().board()
    );
    assert_ne!(
        std::fs::read(home.path("read.png")).unwrap(),
        std::fs::read(home.path("photos/13.png")).unwrap()
    );

    image::RgbImage::new(320, 240)
        .save(home.path("dark.png"))
        .unwrap();
    for (line, cause) in [
        ("dark.png", "dark.png: no chess board was found"),
        (
            "photos/13.png --like photos/20.png",
            "20.png: no board in the starting position",
        ),
        (
            "photos/13.png --like photos/1.png --out photos/1.png",
            "--out",
        ),
    ] {
        let ran = home.kibitz(&Vec::from_iter(["scan"].into_iter().chain(line.split(' '))));
        assert!(
            ran.code != 0 && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
}
