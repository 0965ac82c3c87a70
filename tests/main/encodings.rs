//! Names in files of every encoding.

use crate::support::program::Program;
use kibitz_testing::Home;

fn tag(name: &[u8]) -> Vec<u8> {
    [b"[White \"", name, b"\"]\n"].concat()
}

#[test]
fn a_name_that_reads_two_ways_gets_a_warning() {
    let home = Home::new();
    home.write("a.pgn", [&tag(b"Dvo\xf8\xe1k")[..], b"*"].concat());
    let ran = home.kibitz(&["export", "a.pgn"]);
    ran.ended_well_saying(1);
    assert!(
        ran.stderr.contains("if its 'ø' should be 'ř'"),
        "{}",
        ran.stderr
    );
}

#[test]
fn what_no_encoding_reads_is_refused_as_not_text() {
    let (home, game) = (Home::new(), "[White \"Réti\"]\n\n1. e4 *\n");
    let marked = format!("\u{feff}{game}");
    let western = Vec::from_iter(game.chars().map(|letter| letter as u8));
    for bytes in [
        game.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        game.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked
            .chars()
            .flat_map(|c| u32::from(c).to_le_bytes())
            .collect(),
        marked
            .chars()
            .flat_map(|c| u32::from(c).to_be_bytes())
            .collect(),
        game.replace("e4", "\x1b[1;31me4\x1b[0m").into_bytes(),
        [game.as_bytes(), &western].concat(),
        [marked.as_bytes(), &western].concat(),
    ] {
        home.write("a.pgn", bytes);
        home.kibitz(&["export", "a.pgn"]).refused(1, "not text");
    }
}
