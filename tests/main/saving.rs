//! Games that `track` saved, opened on another day.

use std::fs;
use std::path::Path;

use kibitz::game::Game;
use kibitz::table::*;
use kibitz_game::SavedGame;
use kibitz_sim::Look;
use kibitz_tracker::tracking::Correction;

use crate::support::program::Program;
use crate::support::table::Board;
use kibitz_testing::footage::{OPENING_IN_PGN, photograph, script};
use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, sample, shared};

/// The moves that the pictures of the lost sample leave out, after 1. e4 e5.
const MISSED: &str = "g1f3 b8c6 f1c4 f8c5 d2d3 g8f6 b1c3 d7d6 h2h3";
const PUT_RIGHT: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6 5. Nc3 d6 6. h3 a6 7. Be3 *";

#[test]
fn a_lost_game_is_put_right_another_day_and_its_later_moves_are_read_from_the_pictures() {
    let home = Home::new();
    let journal = sample(&home, "lost");
    let before = fs::read(&journal).unwrap();
    let mut board = Board::asked_to_open(&journal);
    assert_eq!(*board.game(), SavedGame::read(&journal).unwrap().game);
    assert_eq!(
        (board.game().plies.len(), board.game().lost.is_some()),
        (2, true)
    );
    assert_eq!(fs::read(&journal).unwrap(), before);
    assert!(Board::asked_to_open(&journal).refusals[0].contains("is open on a board"));

    assert_eq!(board.replace(3, MISSED), PUT_RIGHT);
    let game = board.game().clone();
    assert_eq!(
        fs::read_to_string(journal.with_extension("pgn")).unwrap(),
        game.to_pgn()
    );
    assert_eq!(
        fs::read_to_string(journal.with_extension("txt")).unwrap(),
        game.to_text()
    );
    board.app.world_mut().despawn(board.table);
    assert_eq!(*Board::asked_to_open(&journal).game(), game);
}

#[test]
fn a_doubt_keeps_its_readings_and_its_pictures_until_it_is_confirmed() {
    let home = Home::new();
    let script = script(&[]).play_unseen("e2e4 e7e5 g1f3").play("b8c6 f1c4");
    photograph(&script, &Look::default(), &home.path("photos"));
    home.kibitz(&["track", "photos", "--out", "kept"]).quietly();
    let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
    let doubts = |game: &Game| {
        game.plies
            .iter()
            .map(|p| p.doubt.clone())
            .collect::<Vec<_>>()
    };
    let before = doubts(board.game());
    assert!(!before[0].as_ref().unwrap().readings.is_empty());
    assert!(board.get::<DoubtPictures>().0.contains_key(&(1, 1)));
    board.corrected(Correction::TakeBack);
    assert_eq!(doubts(board.game()), before[..4]);
    board.replace(1, &board.game().plies[0].uci.to_string());
    assert_eq!(board.game().plies[0].doubt, None);
}

#[test]
#[ignore = "needs ../shared"]
fn real_games_read_the_same_from_their_saved_pictures() {
    let games = shared("footage/games");
    for name in ["yellow-green-low-1", "handheld"] {
        let (home, photos) = (Home::new(), games.join(name).join("photos"));
        home.kibitz(&["track", photos.to_str().unwrap(), "--out", "kept"])
            .quietly();
        let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
        let (table, before) = (board.table, board.game().sans());
        // This drops the moves after the first, which only the pictures can bring back.
        let (ply, moves) = (1, vec![board.game().plies[0].uci]);
        let correction = Correction::Insert { ply, moves };
        board.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        board.update_until(|_| true);
        let tags = vec![("Round".to_owned(), "1".to_owned())];
        board.send(SetTags {
            table,
            game: Some(1),
            tags,
        });
        board.update_until(|board| board.game().tag("Round").is_some());
        assert!(before.len() > 30 && board.game().sans() == before, "{name}");
    }
}

#[test]
fn export_reads_a_journal_or_a_folder_and_counts_each_game_once() {
    let home = Home::with_video();
    let pgn = home
        .kibitz(&["track", "game.mp4", "--out", "kept"])
        .quietly();
    assert_eq!(movetext(&pgn), OPENING_IN_PGN);
    let journal = home.files("kept", ".journal").remove(0);
    let export = |path: &Path| home.kibitz(&["export", path.to_str().unwrap()]);
    assert_eq!(export(&journal).quietly(), pgn);
    home.write("kept/other.pgn", "1. d4 *");
    let both = export(Path::new("kept")).quietly();
    assert!(both.starts_with(&pgn) && both.matches("[Event").count() == 2);

    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, text.clone() + "0badf00d {\"ti").unwrap();
    let torn = export(&journal);
    assert_eq!((torn.code, &torn.stdout), (0, &pgn));
    assert!(torn.stderr.contains("cut short"));
    fs::write(&journal, text.replacen("g1f3", "g1h3", 1)).unwrap();
    let damaged = export(&journal);
    assert!(damaged.stdout.contains("e5") && !damaged.stdout.contains("2. "));
    assert!(damaged.code == 1 && damaged.stderr.contains("is damaged"));
    export(&home.write("notes.journal", "Dear diary")).refused(1, "not the journal of a game");
}
