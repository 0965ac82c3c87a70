//! Saved games: their files, a disk that fails, and correcting a game on another day.

use std::fs;

use bevy::prelude::*;
use kibitz_ecs::feed::Supply;
use kibitz_ecs::table::*;
use kibitz_game::{Game, GameResult, SavedGame};
use kibitz_tracker::tracking::Correction;

use crate::support::table::Board;
use kibitz_testing::footage::{FRAMES, OPENING, script};
use kibitz_testing::{Home, sample};

#[test]
fn a_version_1_game_without_pictures_keeps_its_times_and_its_later_moves() {
    let home = Home::new();
    let mut board = Board::asked_to_open(&sample(&home, "pressed"));
    let times = |game: &Game| game.plies.iter().map(|ply| ply.time).collect::<Vec<_>>();
    let before = times(board.game());
    assert!(
        before
            .iter()
            .all(|time| time.left.is_some() && !time.is_estimate)
    );
    assert_eq!(board.replace(2, "e7e6"), "1. e4 e6 2. Nf3 Nc6 *");
    assert_eq!(times(board.game()), before);
    assert_eq!(board.corrected(Correction::TakeBack), "1. e4 e6 2. Nf3 *");
    let result = Correction::SetResult(Some(GameResult::Draw));
    assert_eq!(board.corrected(result), "1. e4 e6 2. Nf3 1/2-1/2");
}

#[test]
fn a_game_opens_though_its_pictures_are_damaged() {
    let home = Home::new();
    let journal = sample(&home, "lost");
    for picture in home.files("kept/lost.pictures", ".jpg") {
        fs::write(&picture, &fs::read(&picture).unwrap()[..999]).unwrap();
    }
    let mut board = Board::asked_to_open(&journal);
    assert_eq!(board.replace(1, "d2d4"), "1. d4 e5 *");
}

#[test]
fn a_disk_that_fails_is_shown_and_then_catches_up_with_nothing_missing() {
    let home = Home::new();
    let mut board = Board::new(Outputs::default().with_games(&home.path("kept")).unwrap());
    let (send, frames) = crossbeam_channel::unbounded();
    let world = board.app.world_mut();
    let source = world
        .spawn(Supply::frames("Camera", frames.into_iter()).flat_out())
        .id();
    world.entity_mut(board.table).insert(SeenBy(source));
    let tags = vec![("White".to_owned(), "../\"Zoë\"\n{x}".to_owned())];
    board.send(SetTags {
        table: board.table,
        game: None,
        tags,
    });
    let (early, late) = FRAMES.split_at((script(&OPENING[..2]).seconds() * 10.0) as usize);
    early
        .iter()
        .for_each(|frame| send.send(frame.clone()).unwrap());
    board.update_until(|board| !board.game().plies.is_empty());

    // Nothing is read-only to root, but nobody can write inside a file.
    fs::rename(home.path("kept"), home.path("away")).unwrap();
    home.write("kept", "");
    late.iter()
        .for_each(|frame| send.send(frame.clone()).unwrap());
    drop(send);
    board.update_until(|board| board.get::<VisionTask>().is_finished());
    assert_eq!(board.game().plies.len(), OPENING.len());
    assert!(
        board
            .get::<SavingFault>()
            .0
            .as_ref()
            .unwrap()
            .contains("cannot be written")
    );

    fs::remove_file(home.path("kept")).unwrap();
    // If saving has just made the folder anew, the game is written there from its start.
    let _ = fs::rename(home.path("away"), home.path("kept"));
    board.update_until(|board| board.get::<SavingFault>().0.is_none());
    let [journal] = &home.files("kept", ".journal")[..] else {
        panic!()
    };
    assert_eq!(SavedGame::read(journal).unwrap().game, *board.game());
    assert_eq!(home.saved_pgns("kept"), [board.game().to_pgn()]);
    assert_eq!(board.game().tag("White"), Some("../\"Zoë\"\n{x}"));
    let pictures = home.files(journal.with_extension("pictures").to_str().unwrap(), ".jpg");
    assert!(pictures.len() >= OPENING.len() - 1);
    assert!(
        pictures
            .iter()
            .all(|file| file.metadata().unwrap().len() < 40_000)
    );
}
