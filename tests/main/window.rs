//! `watch` on a virtual screen.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::footage::{OPENING, OPENING_IN_PGN};
use crate::support::program::{Home, Running, movetext};
use crate::support::wait_until;

/// Xvfb, and the value of `DISPLAY` for it.
fn screen() -> (Running, String) {
    let mut command = Command::new("Xvfb");
    command.args("-displayfd 1 -nolisten tcp -terminate -screen 0 1280x720x24".split(' '));
    let mut xvfb = Running::new(command.stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut lines = BufReader::new(xvfb.0.stdout.take().unwrap()).lines();
    let number = lines.next().expect("Xvfb did not start").unwrap();
    (xvfb, format!(":{number}"))
}

#[test]
fn watch_writes_the_same_moves_as_track_and_closes_on_sigterm() {
    let home = Home::with_video();
    home.kibitz(&["track", "game.mp4", "--events", "tracked"])
        .quietly();
    let (_xvfb, display) = screen();
    let mut command = home.command(&["watch", "game.mp4", "--events", "watched", "--out", "kept"]);
    let mut watch = Running::new(
        command
            .env("DISPLAY", display)
            .env("XDG_RUNTIME_DIR", home.folder()),
    );
    wait_until("the last move", 50, || {
        assert!(!watch.has_ended(), "{}", home.read("stderr"));
        home.moves("watched").len() >= OPENING.len()
    });
    watch.signal("TERM");
    home.finish(watch).quietly();
    assert_eq!(home.moves("watched"), home.moves("tracked"));
    assert_eq!(movetext(&home.read_all("kept").concat()), OPENING_IN_PGN);
}

#[test]
fn a_screen_that_does_not_answer_is_one_line() {
    let home = Home::with_video();
    let mut command = home.command(&["watch", "game.mp4"]);
    let watch = Running::new(command.env("WAYLAND_DISPLAY", home.path("no-compositor")));
    home.finish(watch).refused(1, "the window cannot be opened");
}
