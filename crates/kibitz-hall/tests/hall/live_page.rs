//! The live page in a real browser, at a phone's size.

use std::time::{Duration, SystemTime};

use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_ecs::settings::Scores;
use kibitz_game::{GameResult, Status};
use kibitz_hall::broadcast::Broadcast;
use serde_json::json;

use crate::support::browser::{ENTER, ESCAPE, LEFT, Phone, TAB};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, wait_until};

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
fn the_page_is_in_the_language_of_the_settings() {
    let broadcast = Broadcast::new(&unscored()).serving(&reserve_port().to_string());
    let mut stand = Stand::in_language(broadcast, 1..=2, "de");
    stand.set_moves(1, OPENING);
    stand.set_moves(2, "g1f3");
    stand.end(2, GameResult::BlackWins);
    let phone = Phone::new();
    phone.open(&stand.url("/"));
    phone.shows("#boards .news", "3… Lc5 Schwarz gewinnt");
    assert_eq!(phone.text("#boards .white .name"), "Weiß Weiß");
    phone.tap("[href='#board=1']");
    phone.shows("#moves button", "e4 e5 Sf3 Sc6 Lc4 Lc5");
    assert_eq!(
        phone.text("#place, #flip, .spoken"),
        "Brett 1 Drehen Schwarz: Läufer c5"
    );
    assert_eq!(phone.read("document.documentElement.lang"), "de");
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
    assert!(phone.shows_whole("#boards .name"));

    phone.tap("[href='#board=2']");
    phone.shows("#moves button", "e4 e5 Nf3 Nc6 Bc4 Bc5");
    assert!(phone.shows_whole("#table .name"));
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

fn served(boards: usize) -> Stand {
    Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=boards)
}

#[test]
fn a_board_opens_live_and_unflipped_and_going_back_keeps_the_place() {
    let (mut stand, phone) = (served(16), Phone::new());
    stand.state(15).game.set_tag("White", "X");
    stand.set_moves(14, OPENING);
    stand.set_moves(15, "d2d4 d7d5");
    phone.open(&stand.url("/"));
    phone.shows("[href='#board=15'] .white .name", "X");
    let top = phone.read("(scrollTo(0, 1e5), scrollY)");
    assert!(top.as_f64().unwrap() > 500.0);
    phone.tap("[href='#board=14']");
    phone.shows("#table .news", "3… Bc5");
    assert_eq!(phone.read("document.title"), "Board 14 · Live games");
    phone.tap("#first");
    phone.tap("#flip");
    settles_with(&phone, (3, 0), "black-king");
    phone.go_back();
    wait_until("the place in the list", 50, || phone.read("scrollY") == top);

    phone.tap("[href='#board=15']");
    phone.shows("#table .news", "1… d5");
    settles_with(&phone, (4, 0), "white-king");
    phone.tap("#back");
    wait_until("the place in the list", 50, || phone.read("scrollY") == top);
}

#[test]
fn a_link_to_an_unknown_board_says_so_and_only_a_real_flip_flips() {
    let (mut stand, phone) = (served(1), Phone::new());
    stand.set_moves(1, "e2e4");
    for (path, words) in [
        ("/#board=7", "There is no board 7."),
        ("/#game=gone", "There is no such game."),
        ("/#round=9", "There is no round 9."),
        ("/overlay?board=7", "There is no board 7"),
    ] {
        phone.open(&stand.url(path));
        phone.shows(":is(#missing, .missing):not([hidden])", words);
        assert_eq!(
            phone.read("all('.card').some((card) => card.offsetWidth)"),
            false
        );
    }
    for (query, flipped) in [("", 0), ("&flip=0", 0), ("&flip", 1), ("&flip=1", 1)] {
        phone.open(&stand.url(&format!("/overlay?board=1{query}")));
        phone.shows(".news", "1. e4");
        assert_eq!(phone.read("all('.flipped').length"), flipped, "{query}");
    }
}

#[test]
fn the_keyboard_does_it_all_and_a_screen_reader_hears_new_moves() {
    let (mut stand, phone) = (served(2), Phone::new());
    stand.set_moves(2, OPENING);
    phone.open(&stand.url("/"));
    phone.shows("#boards .news", "Not begun 3… Bc5");
    [TAB, TAB, ENTER].iter().for_each(|key| phone.press(key));
    phone.shows("[aria-live]", "Black: bishop c5");
    stand.set_moves(2, &format!("{OPENING} c4f7"));
    phone.shows("[aria-live]", "White: bishop takes f7, check");
    phone.press(LEFT);
    phone.shows("#table .news", "3… Bc5");
    let focus = || phone.read("document.activeElement.id || document.activeElement.hash || 'move'");
    let stops = [(); 7].map(|()| (phone.press(TAB), focus()).1);
    assert_eq!(
        stops,
        [
            "first", "previous", "next", "last", "flip", "move", "download"
        ]
    );
    phone.press(ESCAPE);
    wait_until("the list", 50, || focus() == "#board=2");
}

#[test]
fn twelve_tabs_follow_the_game_and_the_download_still_comes() {
    let (mut stand, phone) = (served(1), Phone::new());
    stand.set_moves(1, "e2e4");
    let tabs = ["/", "/overlay"].repeat(6).into_iter().map(|path| {
        let tab = phone.add_tab();
        phone.open(&stand.url(path));
        phone.shows(".news", "1. e4");
        tab
    });
    let tabs = Vec::from_iter(tabs);
    let download = phone.read("fetch('games.pgn').then((pgn) => pgn.text())");
    assert!(download.as_str().unwrap().ends_with("1. e4 *\n"));
    stand.set_moves(1, "e2e4 e7e5");
    for tab in &tabs {
        phone.switch_to(tab);
        phone.shows(".news", "1… e5");
    }
}

#[test]
fn a_lost_camera_is_told_in_the_list_the_game_and_the_overlay() {
    let (mut stand, phone) = (served(2), Phone::new());
    stand.state(2).status = Status::BlackToMove;
    stand.set_moves(2, "e2e4");
    let (table, url) = (stand.find(2).unwrap(), stand.url(""));
    let mut set_feed = |state| {
        let mut feed = CameraFeed::default();
        feed.state = state;
        stand.app.world_mut().entity_mut(table).insert(feed);
        stand.app.update();
    };
    for (path, news, live) in [
        ("/", "#boards [href='#board=2'] .news", "1. e4"),
        ("/overlay?board=2", ".news", "1. e4"),
        ("/#board=2", "#link", "Live"),
    ] {
        phone.open(&format!("{url}{path}"));
        set_feed(FeedState::Reconnecting);
        phone.shows(news, "Camera lost");
        set_feed(FeedState::Running);
        phone.shows(news, live);
    }
}

#[test]
fn the_overlays_clock_stops_and_it_says_so_when_the_server_is_lost() {
    let (home, phone) = (Home::new(), Phone::new());
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let sample = include_str!("../../../../tests/samples/broadcast-1.jsonl");
    let kept = home.write(
        "kept.jsonl",
        sample.replace("1700000032.", &format!("{}.", now - 3700)),
    );
    let (hour, broadcast) = (Duration::from_secs(3600), Broadcast::new(&unscored()));
    let broadcast = broadcast.remembered_in(&kept, 2 * hour).delayed(hour);
    let stand = Stand::new(broadcast.serving("0"), []);
    phone.open(&stand.url("/overlay"));
    phone.shows(".news", "2… Nc6");
    let running = phone.text(".clock.running");
    wait_until("a second", 50, || phone.text(".clock.running") != running);
    drop(stand);
    phone.shows(".news", "Connection lost");
    // The page's own clock is put forward, so that a running one would show it.
    let stopped = phone.text(".clock");
    phone.read(
        "(Date.now = () => performance.timeOrigin + 9e6, new Promise((go) => setTimeout(go, 500)))",
    );
    assert_eq!(
        [phone.text(".clock"), phone.text(".running")],
        [stopped, String::new()]
    );
}
