//! Advice in the window.

use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::{Home, Running, wait_until};

#[test]
fn the_window_shows_the_engine_playing_itself_and_one_key_hides_the_advice() {
    let (home, screen) = (Home::new(), Screen::new());
    home.write(
        ".config/kibitz/config.ron",
        "(view: Flat, reduced_motion: true)",
    );
    let fen = "k7/8/1K6/8/8/8/8/7R w - - 0 1";
    let mut command = home.command(&["play", "--colour", "none", "--fen", fen]);
    let mut kibitz = Running::new(command.env("DISPLAY", &screen.display));
    let mut wait = |what, is_so: &dyn Fn() -> bool| {
        wait_until(what, 500, || {
            assert!(!kibitz.has_ended(), "{}", home.read("stderr"));
            is_so()
        });
    };
    let saved = || home.saved_pgns(".local/share/kibitz/games").concat();
    wait("the saved mate", &|| saved().contains("1. Rh8# 1-0"));
    let white = kibitz::settings::Theme::default().pieces.white.0;
    let bars_white = || {
        screen
            .picture()
            .pixels()
            .filter(|p| p.0 == white[..3])
            .count()
    };
    wait("the bar", &|| bars_white() > 3000);
    screen.press("h");
    wait("no bar", &|| bars_white() < 300);
}
