//! A public screen that nobody looks after: late to come, and apt to fall asleep.

use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt as _, Rotation};
use x11rb::protocol::xproto::{Blanking, ConnectionExt as _, Exposures, ScreenSaver};
use x11rb::rust_connection::RustConnection;

use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::{Home, Running, wait_until};

const SIZE: (u32, u32) = (320, 240);

/// A tangram exhibit of a bare table, on a display that is not ready for it.
fn waiting_exhibit(display: &str) -> (Home, Running) {
    let home = Home::new();
    let table = image::RgbImage::new(SIZE.0, SIZE.1);
    table.save(home.path("table.png")).unwrap();
    let mut command = home.command(&["tangram", "table.png", "--exhibition"]);
    let mut exhibit = Running::new(command.env("DISPLAY", format!("unix/{display}")));
    wait_until("the word that it waits", 100, || {
        assert!(!exhibit.has_ended(), "{}", home.read("stderr"));
        home.read("stderr").contains("the screen does not answer")
    });
    (home, exhibit)
}

/// Switches the screen's one monitor off, and gives what switches it on again.
fn unplug(server: &RustConnection) -> impl Fn() {
    let found = server.randr_get_screen_resources(server.setup().roots[0].root);
    let found = found.unwrap().reply().unwrap();
    let (crtc, time) = (found.crtcs[0], found.config_timestamp);
    let set = move |mode, outputs: &[u32]| {
        let set =
            server.randr_set_crtc_config(crtc, 0, time, 0, 0, mode, Rotation::ROTATE0, outputs);
        set.unwrap().reply().unwrap();
    };
    set(0, &[]);
    move || set(found.modes[0].id, &found.outputs)
}

#[test]
fn an_exhibition_waits_for_its_monitor_and_keeps_it_awake() {
    let screen = Screen::of_size(SIZE);
    let (server, _) = x11rb::connect(Some(&screen.display)).unwrap();
    let (blanking, exposures) = (Blanking::NOT_PREFERRED, Exposures::ALLOWED);
    let saver = server.set_screen_saver(2, 0, blanking, exposures);
    saver.unwrap().check().unwrap();
    let plug_in = unplug(&server);
    let (home, exhibit) = waiting_exhibit(&screen.display);
    assert!(home.read("stderr").contains("it has no monitor"));
    plug_in();

    // The screen saver has no colour, and nothing but Kibitz ends it.
    let is_lit = || {
        screen
            .picture()
            .pixels()
            .any(|it| it[0].abs_diff(it[2]) > 100)
    };
    wait_until("the exhibit's picture", 200, is_lit);
    server
        .force_screen_saver(ScreenSaver::ACTIVE)
        .unwrap()
        .check()
        .unwrap();
    wait_until("the screen saver's end", 200, is_lit);

    screen.press("ctrl+alt+u ctrl+q");
    assert_eq!(home.finish(exhibit).code, 0);
}

#[test]
fn an_exhibition_that_waits_for_its_screen_stops_on_sigterm() {
    // Far above the numbers that servers take by themselves.
    let (home, exhibit) = waiting_exhibit(&format!(":{}", 1000 + std::process::id() % 10_000));
    exhibit.signal("TERM");
    let ran = home.finish(exhibit);
    ran.ended_well_saying(2);
}
