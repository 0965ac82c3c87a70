//! Input that is too long for the fuzzer to find.

use kibitz_game::{Game, SavedGame};
use serde_json::{Value, json};

use kibitz_testing::Home;
use kibitz_testing::pgn::first_game;

/// Why a sample journal is refused once these changes are added to it, a record for each.
fn refusal(changes: impl IntoIterator<Item = Value>) -> String {
    let mut journal = include_str!("../../../../tests/samples/games-1/pressed.journal").to_owned();
    for change in changes {
        let record = json!({"changes": [change]}).to_string();
        journal += &format!("{:08x} {record}\n", crc32fast::hash(record.as_bytes()));
    }
    let home = Home::new();
    let read = SavedGame::read(&home.write("forged.journal", journal));
    read.unwrap_err().to_string()
}

#[test]
fn a_journal_cannot_nest_without_end() {
    let nested = (0..100).fold(json!(0), |inner, _| json!({"a": inner}));
    let deeper = |step: usize| {
        let path = "/a".repeat(1 + 100 * step);
        json!({"op": "add", "path": path, "value": nested})
    };
    assert!(refusal((0..200).map(deeper)).contains("is damaged"));
}

#[test]
fn a_journal_with_an_illegal_move_is_refused() {
    let change = json!({"op": "replace", "path": "/game/plies/0/uci", "value": "e2e5"});
    assert!(refusal([change]).contains("not the journal of a game"));
}

#[test]
fn a_game_with_too_many_tags_still_reads_back() {
    let mut game = Game::default();
    (0..1000).for_each(|number| game.set_tag(&format!("Tag{number}"), "x"));
    assert_eq!(first_game(&game.to_pgn()).tag("Tag900"), Some("x"));
}
