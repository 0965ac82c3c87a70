//! `watch` on a virtual screen.

use std::process::{Command, Stdio};

use kibitz_sim::Look;

use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::footage::{OPENING, OPENING_IN_PGN, photograph, script};
use kibitz_testing::pgn::movetext;
use kibitz_testing::server::{reserve_port, serve};
use kibitz_testing::{Home, Running, wait_until};

#[test]
fn watch_writes_the_same_moves_as_track_and_closes_on_sigterm() {
    let home = Home::with_video();
    home.kibitz(&["track", "game.mp4", "--events", "tracked"])
        .quietly();
    let screen = Screen::new();
    let mut command = home.command(&["watch", "game.mp4", "--events", "watched", "--out", "kept"]);
    let mut watch = Running::new(
        command
            .env("DISPLAY", &screen.display)
            .env("XDG_RUNTIME_DIR", home.folder()),
    );
    wait_until("the last move", 50, || {
        assert!(!watch.has_ended(), "{}", home.read("stderr"));
        home.moves("watched").len() >= OPENING.len()
    });
    watch.signal("TERM");
    home.finish(watch).quietly();
    assert_eq!(home.moves("watched"), home.moves("tracked"));
    assert_eq!(movetext(&home.saved_pgns("kept").concat()), OPENING_IN_PGN);
}

#[test]
fn a_window_tunes_the_allocator_unless_the_user_has() {
    let (home, screen) = (Home::new(), Screen::new());
    let watch = Running::new(
        home.command(&[])
            .env("DISPLAY", &screen.display)
            .env("MALLOC_ARENA_MAX", "2")
            .env_remove("MALLOC_MMAP_THRESHOLD_"),
    );
    let has = |variable: &str| {
        let all = std::fs::read(format!("/proc/{}/environ", watch.0.id())).unwrap_or_default();
        all.split(|byte| *byte == 0)
            .any(|set| set == variable.as_bytes())
    };
    wait_until("the threshold", 20, || has("MALLOC_MMAP_THRESHOLD_=32768"));
    assert!(has("MALLOC_ARENA_MAX=2"));
}

#[test]
fn a_screen_that_does_not_answer_is_one_line() {
    let home = Home::with_video();
    let mut command = home.command(&["watch", "game.mp4"]);
    let watch = Running::new(command.env("WAYLAND_DISPLAY", home.path("no-compositor")));
    home.finish(watch).refused(1, "the window cannot be opened");
}

#[test]
fn a_key_in_the_window_changes_a_promotion_and_a_bad_stage_is_one_warning() {
    let home = Home::new();
    let moves = ["a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 g8f6 b7a8q"];
    photograph(&script(&moves), &Look::default(), &home.path("photos"));
    home.write(".config/kibitz/scenes/table.scn.ron", "(entities: [");
    let screen = Screen::new();
    let mut command = home.command(&["watch", "photos", "--events", "watched"]);
    let mut watch = Running::new(command.env("DISPLAY", &screen.display));
    let mut last_move_is = |uci: &str| {
        assert!(!watch.has_ended(), "{}", home.read("stderr"));
        home.moves("watched").last().is_some_and(|last| last == uci)
    };
    wait_until("the promotion", 50, || last_move_is("b7a8q"));
    // The window may be a frame behind the tracker, and a second press does no harm.
    wait_until("the knight", 1000, || {
        screen.press("n");
        last_move_is("b7a8n")
    });
    watch.signal("TERM");
    let ran = home.finish(watch);
    ran.ended_well_saying(1);
    assert!(
        ran.stderr.contains("table.scn.ron: line 1"),
        "{}",
        ran.stderr
    );
}

#[test]
fn the_broadcast_goes_on_while_the_window_is_hidden_on_wayland() {
    let (home, port) = (Home::with_video(), reserve_port());
    home.write(".config/kibitz/config.ron", "(view: Flat, advice: Never)");
    let start = |command: &mut Command| {
        Running::new(
            command
                .env("XDG_RUNTIME_DIR", home.folder())
                .env("WAYLAND_DISPLAY", "screen"),
        )
    };
    // This shell shows only the newest window.
    let flags = "--backend=headless-backend.so --shell=kiosk-shell.so --use-pixman --no-config --socket=screen";
    let _weston = start(
        Command::new("weston")
            .args(flags.split(' '))
            .stderr(Stdio::null()),
    );
    wait_until("the compositor", 20, || home.path("screen").exists());
    let address = format!("http://127.0.0.1:{port}/live");
    let mut command = home.command(&["watch", "--wait", &address, "--folder", "live"]);
    let mut watch = start(command.env("WAYLAND_DEBUG", "client"));
    wait_until("the window's first picture", 50, || {
        assert!(!watch.has_ended(), "{}", home.read("stderr"));
        home.read("stderr").contains(".attach(")
    });
    let _cover = start(Command::new("weston-simple-damage").stdout(Stdio::null()));
    let _server = serve(&home, "game.mp4", port);
    wait_until("the last move", 50, || {
        movetext(&home.read("live/games.pgn")) == OPENING_IN_PGN
    });
    watch.signal("TERM");
    assert_eq!(home.finish(watch).code, 0);
}
