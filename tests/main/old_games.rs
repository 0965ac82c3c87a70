//! What becomes of old games: they leave the table, lose their pictures, and may be deleted.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use kibitz::feed::Supply;
use kibitz::game::{Game, Start};
use kibitz::settings::Settings;
use kibitz::table::*;
use kibitz_game::SavedGame;
use kibitz_sim::{Look, Script};
use kibitz_tracker::tracking::Correction;

use crate::support::footage::{filmed, photograph, script};
use crate::support::program::Home;
use crate::support::wait_until;

const GAMES: [&str; 7] = [
    "e2e4 e7e5 g1f3 b8c6",
    "d2d4 d7d5 c2c4 e7e6",
    "c2c4 e7e5 b1c3 g8f6",
    "g1f3 d7d5 g2g3 c7c5",
    "e2e4 c7c5 g1f3 d7d6",
    "d2d4 g8f6 c2c4 g7g6",
    "b2b3 e7e5 c1b2 b8c6",
];

fn evening(games: &[&str]) -> Script {
    let next = |script: Script, game: &&str| script.new_game(&Start::default()).play(game);
    games[1..].iter().fold(script(&games[..1]), next)
}

fn moves(game: &Game) -> String {
    Vec::from_iter(game.plies.iter().map(|ply| ply.uci.to_string())).join(" ")
}

fn track(home: &Home, settings: &str) -> crate::support::program::Ran {
    home.write("settings.ron", settings);
    home.kibitz(&[
        "track",
        "photos",
        "--out",
        "kept",
        "--config",
        "settings.ron",
    ])
}

#[test]
fn track_prints_and_saves_the_games_that_left_the_table_with_pictures_under_the_cap() {
    let home = Home::new();
    photograph(&evening(&GAMES), &Look::default(), &home.path("photos"));
    let theirs = home.write("kept/holiday.pictures/beach.jpg", vec![0; 400_000]);
    let printed = track(&home, "(recent_games: 3, pictures_megabytes: 0.3)").quietly();
    let read = kibitz::game::PgnReader::new(printed.as_bytes());
    assert_eq!(
        Vec::from_iter(read.map(|e| moves(&e.unwrap().game.unwrap()))),
        GAMES
    );
    let saved = home.saved_pgns("kept");
    assert!(saved.len() == GAMES.len() && saved.iter().all(|pgn| printed.contains(pgn)));

    assert!(theirs.exists());
    fs::remove_dir_all(theirs.parent().unwrap()).unwrap();
    let bytes = home.bytes_of_pictures("kept");
    assert!((1..=300_000).contains(&bytes), "{bytes}");
    let has_pictures = |game: &str| {
        let is_it = |path: &std::path::PathBuf| moves(&SavedGame::read(path).unwrap().game) == game;
        let journal = home.files("kept", ".journal").into_iter().find(is_it);
        journal.unwrap().with_extension("pictures").exists()
    };
    assert!(!has_pictures(GAMES[0]) && has_pictures(GAMES[6]));
}

#[test]
fn numbers_go_on_and_a_game_without_a_tracker_still_takes_corrections() {
    for is_saved in [true, false] {
        let (home, mut app, mut settings) = (Home::new(), App::new(), Settings::default());
        settings.recent_games = 5;
        if is_saved {
            app.insert_resource(Outputs::default().with_games(&home.path("kept")).unwrap());
        }
        app.insert_resource(settings)
            .add_plugins((KibitzPlugins, MinimalPlugins));
        let photos = Supply::frames("Evening", filmed(&evening(&GAMES)).photos()).flat_out();
        let source = app.world_mut().spawn(photos).id();
        let table = app
            .world_mut()
            .spawn((Table { board: 1 }, SeenBy(source)))
            .id();
        wait_until("the end", 20, || {
            app.update();
            app.world().get::<VisionTask>(table).unwrap().is_finished()
        });
        let state = app.world().get::<GameState>(table).unwrap().clone();
        let held = state
            .numbered_games()
            .map(|(number, _, game)| (number, moves(game)));
        assert!(held.eq((1..).zip(GAMES.map(String::from)).skip(2)));
        assert_eq!((state.number(), state.numbered(2)), (7, None));

        for (game, correction, expected) in [
            (3, Correction::TakeBack, "c2c4 e7e5 b1c3"),
            (4, Correction::TakeBack, "g1f3 d7d5 g2g3"),
            (
                3,
                Correction::Play("d7d6".parse().unwrap()),
                "c2c4 e7e5 b1c3 d7d6",
            ),
            (6, Correction::TakeBack, "d2d4 g8f6 c2c4"),
        ] {
            app.world_mut().write_message(GameCommand {
                table,
                game,
                correction,
            });
            wait_until(expected, 20, || {
                app.update();
                let state = app.world().get::<GameState>(table).unwrap();
                moves(state.numbered(game).unwrap()) == expected
            });
            let journal = home.path(&format!("kept/{}.journal", state.earlier_ids[game - 3]));
            let saved = SavedGame::read(&journal)
                .ok()
                .map(|saved| moves(&saved.game));
            assert_eq!(saved.as_deref(), is_saved.then_some(expected));
        }
    }
}

fn age(file: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_hours(24 * days);
    File::open(file).unwrap().set_modified(then).unwrap();
}

#[test]
fn old_games_are_deleted_on_request_and_nothing_else_is() {
    let home = Home::new();
    photograph(&script(&["e2e4"]), &Look::default(), &home.path("photos"));
    track(&home, "()").quietly();
    let old = home.files("kept", ".journal").remove(0);
    let journal = fs::read(&old).unwrap();
    let spared = [
        ("young.journal", &journal[..], 29),
        ("on-a-table.journal", &journal, 40),
        ("opened-0123456789abcdef.journal", &journal, 40),
        ("from-a-clock-at-1970.journal", &journal, 20_000),
        ("diary.journal", b"Dear diary", 40),
        ("diary.txt", b"Dear diary", 40),
        ("theirs.pgn", b"1. e4 *", 40),
    ];
    for (name, content, days) in spared {
        age(&home.write(&format!("kept/{name}"), content), days);
    }
    let on_a_table = File::open(home.path("kept/on-a-table.journal")).unwrap();
    on_a_table.lock().unwrap();
    let theirs = old.with_extension("pictures").join("winner.jpg");
    fs::write(&theirs, "a portrait").unwrap();
    age(&old, 31);

    track(&home, "()").quietly();
    assert!(old.exists());
    assert!(
        track(&home, "(keep_days: 30)")
            .stderr
            .ends_with("old games deleted: 1\n")
    );
    assert!(
        ["journal", "pgn", "txt"]
            .iter()
            .all(|end| !old.with_extension(end).exists())
    );
    assert_eq!(
        home.files(theirs.parent().unwrap().to_str().unwrap(), ""),
        [theirs]
    );
    assert!(
        spared
            .iter()
            .all(|file| home.path("kept").join(file.0).exists())
    );
}
