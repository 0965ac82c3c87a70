//! The live page in a real browser, at a phone's size.

use kibitz_ecs::settings::Scores;
use kibitz_game::GameResult;
use kibitz_hall::broadcast::Broadcast;
use serde_json::json;

use crate::support::browser::{Phone, SCREEN};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::server::reserve_port;
use kibitz_testing::wait_until;

const NAME: &str = "<img src=x onerror=alert(1)> & \"Réti\", whose name goes on and on";
const OPENING: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";

/// The piece that is drawn on a square of the large board, judged by where it lies on the screen.
fn piece_at(phone: &Phone, file: u8, rank: u8) -> String {
    let found = phone.read(&format!(
        "(() => {{ const board = all('#table .board')[0].getBoundingClientRect(), side = board.width / 8;
           const under = document.elementFromPoint(board.left + side * {file}.5, board.bottom - side * {rank}.5);
           return getComputedStyle(under).backgroundImage.includes('svg') ? under.className : ''; }})()"
    ));
    found.as_str().unwrap().replace("piece ", "")
}

#[track_caller]
fn settles_with(phone: &Phone, (file, rank): (u8, u8), piece: &str) {
    wait_until(piece, 50, || piece_at(phone, file, rank) == piece);
}

#[test]
fn a_spectator_follows_steps_back_and_catches_up_after_a_dropped_connection() {
    let mut settings = unscored();
    let address = reserve_port().to_string();
    let mut stand = Stand::new(Broadcast::new(&settings).serving(&address), 1..=3);
    stand.state(2).game.set_tag("White", NAME);
    stand.set_moves(2, OPENING);
    let phone = Phone::new();
    phone.open(&stand.url("/"));
    phone.shows("#boards .news", "Not begun 3… Bc5 Not begun");
    assert_eq!(
        phone.text("#boards .white .name"),
        format!("White {NAME} White")
    );
    assert_eq!(phone.read("all('img').length"), 0);
    let width = "Math.max(innerWidth, document.documentElement.scrollWidth)";
    assert_eq!(phone.read(width), SCREEN.0);

    phone.tap("[href='#board=2']");
    phone.shows("#moves button", "e4 e5 Nf3 Nc6 Bc4 Bc5");
    assert_eq!(phone.read(width), SCREEN.0);
    let buttons = "all('nav button').map((button) => button.getBoundingClientRect())";
    let are_in_reach = format!("{buttons}.every((b) => b.height >= 44 && b.bottom <= innerHeight)");
    assert_eq!(phone.read(&are_in_reach), true);
    assert_eq!(phone.read("all('#analysis')[0].hidden"), true);

    // Castling glides two pieces, and a reader who has stepped back is left there.
    phone.read(
        "addEventListener('transitionrun', (e) => (window.glided ??= []).push(e.target.className))",
    );
    stand.set_moves(2, &format!("{OPENING} e1g1"));
    settles_with(&phone, (6, 0), "white-king");
    settles_with(&phone, (5, 0), "white-rook");
    assert_eq!(
        phone.read("glided.sort()"),
        json!(["piece white-king", "piece white-rook"])
    );
    phone.tap("#previous");
    settles_with(&phone, (4, 0), "white-king");
    stand.set_moves(2, &format!("{OPENING} e1g1 c5f2"));
    phone.shows("#moves button", "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Bxf2+");
    assert_eq!(phone.text("#moves [aria-current=true]"), "Bc5");
    phone.tap("#last");
    settles_with(&phone, (5, 1), "black-bishop");
    stand.set_moves(2, &format!("{OPENING} b2b4"));
    phone.shows("#moves button", "e4 e5 Nf3 Nc6 Bc4 Bc5 b4");
    settles_with(&phone, (5, 1), "white-pawn");

    let download = phone.read("fetch(all('#download')[0].href).then((pgn) => pgn.text())");
    assert!(download.as_str().unwrap().ends_with("3. Bc4 Bc5 4. b4 *\n"));
    let origins =
        "performance.getEntriesByType('resource').map((load) => new URL(load.name).origin)";
    assert_eq!(
        phone.read(&format!("[...new Set({origins})]")),
        json!([stand.url("")])
    );
    assert_eq!(phone.complaints(), json!([]));

    drop(stand);
    phone.shows("#link", "Reconnecting…");
    settings.scores = Scores::After;
    let mut stand = Stand::new(Broadcast::new(&settings).serving(&address), 1..=3);
    stand.set_moves(2, &format!("{OPENING} b2b4 c5b4"));
    stand.end(2, GameResult::Draw);
    phone.shows("#table .points", "½ ½");
    settles_with(&phone, (1, 3), "black-bishop");
    assert_eq!(phone.read("all('#table .piece:not(.taken)').length"), 31);
    assert_eq!(phone.read("all('#analysis')[0].hidden"), false);
    assert_eq!(phone.text("#link"), "Live");

    phone.open(&stand.url("/overlay?board=2"));
    phone.shows(".news", "Draw");
    let grounds = "all('html, body').map((ground) => getComputedStyle(ground).backgroundColor)";
    assert_eq!(
        phone.read(grounds),
        json!(["rgba(0, 0, 0, 0)", "rgba(0, 0, 0, 0)"])
    );
}
