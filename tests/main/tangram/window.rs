//! The exhibit on a virtual screen.

use image::{Rgb, RgbImage};

use super::support::{apart, layout, number, scatter, studio};
use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::footage::to_rgb;
use kibitz_testing::{Home, Running, wait_until};

const LEFT_TEAM: Rgb<u8> = Rgb([255, 158, 64]);
const RIGHT_TEAM: Rgb<u8> = Rgb([72, 190, 255]);

/// The figures whose bars, which run down this column of the screen, reach it.
fn full_bars(picture: &RgbImage, x: u32, team: Rgb<u8>) -> Vec<usize> {
    let is_full = |&row: &usize| {
        let pixel = picture.get_pixel(x, 54 + row as u32 * 668 / 12);
        (0..3).all(|channel| pixel[channel].abs_diff(team[channel]) < 8)
    };
    (0..12).filter(is_full).collect()
}

#[test]
fn the_window_fills_the_bar_of_the_figure_on_the_table_and_closes_on_sigterm() {
    let (home, screen, swan) = (Home::new(), Screen::new(), number("swan"));
    let table = studio().photograph(&apart([layout(swan), scatter()]), &[]);
    to_rgb(&table).save(home.path("table.png")).unwrap();
    let mut command = home.command(&["tangram", "table.png"]);
    let mut exhibit = Running::new(command.env("DISPLAY", &screen.display));
    wait_until("the swan's bar", 500, || {
        assert!(!exhibit.has_ended(), "{}", home.read("stderr"));
        full_bars(&screen.picture(), 118, LEFT_TEAM) == [swan]
    });
    assert!(full_bars(&screen.picture(), 1162, RIGHT_TEAM).is_empty());
    exhibit.signal("TERM");
    home.finish(exhibit).quietly();
}
