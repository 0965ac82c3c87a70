//! The fuzzer's seeds, among them all that it has ever found, and what is too long for it to find.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use kibitz::analysis::Engine;
use kibitz::analysis::engine::Limits;
use kibitz::game::{Game, Start};
use kibitz_game::SavedGame;
use serde_json::{Value, json};

use crate::fuzz_targets::TARGETS;
use crate::support::program::{Home, first_game};

#[test]
fn every_target_passes_its_seeds_and_accepts_some() {
    for (name, target) in TARGETS {
        let mut accepted = 0;
        for seed in fs::read_dir(Path::new("fuzz/seeds").join(name)).unwrap() {
            let path = seed.unwrap().path();
            let bytes = fs::read(&path).unwrap();
            let outcome = catch_unwind(|| target(&bytes));
            accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{path:?} fails")));
        }
        assert!(accepted > 0, "no seed of {name} gets past its parser");
    }
}

/// Why a sample journal is refused once these changes are added to it, a record for each.
fn refusal(changes: impl IntoIterator<Item = Value>) -> String {
    let mut journal = fs::read_to_string("tests/samples/games-1/pressed.journal").unwrap();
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

#[test]
fn a_board_full_of_queens_does_not_hold_the_first_depth_up() {
    let start: Start = "1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w"
        .parse()
        .unwrap();
    let game = [start.position().clone()];
    let report = Engine::new().search(&game, &Limits::depth(1), &true.into(), &mut |_| {});
    assert!(
        report.nodes < 60_000 && report.lines.len() == 1,
        "{report:?}"
    );
}
