//! The public screen on a virtual monitor, held to pictures of it.

use std::time::{Duration, Instant};

use image::RgbImage;
use image::imageops::thumbnail;
use kibitz_sim::Look;

use crate::support::pictures::{assert_looks_like, unlikeness};
use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::footage::{OPENING, photograph, script};
use kibitz_testing::{Home, Running, wait_until};

/// Nothing on this screen moves, or depends on an engine.
const STILL: &str = "(view: Flat, reduced_motion: true, advice: Never, \
    exhibition: (idle_seconds: 0.0, unlock_code: \"42\", title: \"Chess at the museum\"))";
/// A picture is compared in blocks of this many points a side, which hide how edges are smoothed.
const BLOCK: f32 = 4.0;
/// How long a screen may lag behind the tracker on a busy computer.
const MAX_LAG: Duration = Duration::from_secs(120);

fn blocks(picture: &RgbImage) -> RgbImage {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let side = BLOCK * width.min(height) / 720.0;
    thumbnail(picture, (width / side) as u32, (height / side) as u32)
}

/// Shows a short game on a monitor of this size until it looks like the sample.
fn exhibit(size: (u32, u32), sample: &str) -> (Home, Screen, Running) {
    let home = Home::new();
    photograph(&script(&OPENING), &Look::default(), &home.path("photos"));
    home.write(".config/kibitz/config.ron", STILL);
    let screen = Screen::of_size(size);
    let mut command = home.command(&["watch", "photos", "--exhibition", "--events", "watched"]);
    let mut watch = Running::new(command.env("DISPLAY", &screen.display));
    wait_until("the last move", 100, || {
        assert!(!watch.has_ended(), "{}", home.read("stderr"));
        home.moves("watched").len() == OPENING.len()
    });
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/pictures");
    let wanted = image::open(format!("{folder}/{sample}.png")).map(|file| file.into_rgb8());
    let (began, mut seen) = (Instant::now(), RgbImage::default());
    wait_until("the screen's last picture", 3000, || {
        seen = blocks(&screen.picture());
        let is_wanted = wanted
            .as_ref()
            .is_ok_and(|wanted| unlikeness(&seen, wanted) == 0.0);
        is_wanted || began.elapsed() > MAX_LAG
    });
    assert_looks_like(&seen, sample);
    (home, screen, watch)
}

#[test]
fn the_exhibition_fills_a_monitor_and_the_controls_come_and_go_beside_it() {
    let (home, screen, watch) = exhibit((1280, 720), "exhibition-landscape");
    let windows = || screen.xdotool("search --name ^Kibitz").lines().count();
    let press = |key| {
        screen.xdotool(&format!(
            "search --name exhibition$ windowfocus --sync key --window 0 {key}"
        ))
    };
    assert_eq!(windows(), 1);
    press("ctrl+q ctrl+alt+u 4 1 ctrl+q ctrl+alt+u 4 2 ctrl+o");
    wait_until("the operator's window", 500, || windows() == 2);
    press("ctrl+o");
    wait_until("its closing", 500, || windows() == 1);
    press("ctrl+q");
    home.finish(watch).quietly();
}

#[test]
fn an_upright_monitor_of_more_pixels_gets_the_upright_layout() {
    let (home, _screen, watch) = exhibit((900, 1600), "exhibition-portrait");
    watch.signal("TERM");
    home.finish(watch).quietly();
}

#[test]
fn an_exhibition_that_cannot_be_is_refused_in_one_line() {
    let home = Home::new();
    home.kibitz(&["--exhibition"])
        .refused(1, "an exhibition needs a screen");
    home.kibitz(&["--monitor", "0"])
        .refused(2, "counted from 1");
    home.kibitz(&["--exhibition", "watch", "game.mp4"])
        .refused(2, "go after the command");
}
