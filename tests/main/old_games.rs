//! What becomes of old games: they leave the table, lose their pictures, and may be deleted.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use kibitz_game::SavedGame;
use kibitz_sim::Look;

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{SEVEN_GAMES, evening, photograph, script};
use kibitz_testing::pgn::moves;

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
    photograph(
        &evening(&SEVEN_GAMES),
        &Look::default(),
        &home.path("photos"),
    );
    let theirs = home.write("kept/holiday.pictures/beach.jpg", vec![0; 400_000]);
    let printed = track(&home, "(recent_games: 3, pictures_megabytes: 0.3)").quietly();
    let read = kibitz::game::PgnReader::new(printed.as_bytes());
    assert_eq!(
        Vec::from_iter(read.map(|e| moves(&e.unwrap().game.unwrap()))),
        SEVEN_GAMES
    );
    let saved = home.saved_pgns("kept");
    assert!(saved.len() == SEVEN_GAMES.len() && saved.iter().all(|pgn| printed.contains(pgn)));

    assert!(theirs.exists());
    fs::remove_dir_all(theirs.parent().unwrap()).unwrap();
    let bytes = home.bytes_of_pictures("kept");
    assert!((1..=300_000).contains(&bytes), "{bytes}");
    let has_pictures = |game: &str| {
        let is_it = |path: &std::path::PathBuf| moves(&SavedGame::read(path).unwrap().game) == game;
        let journal = home.files("kept", ".journal").into_iter().find(is_it);
        journal.unwrap().with_extension("pictures").exists()
    };
    assert!(!has_pictures(SEVEN_GAMES[0]) && has_pictures(SEVEN_GAMES[6]));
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
    let days_since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400;
    let spared = [
        ("young.journal", &journal[..], 29),
        ("on-a-table.journal", &journal, 40),
        ("opened-0123456789abcdef.journal", &journal, 40),
        (
            "from-a-clock-at-1970.journal",
            &journal,
            days_since_1970 - 1,
        ),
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
