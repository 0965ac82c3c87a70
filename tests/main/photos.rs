//! Folders of photos.

use kibitz_capture::read_photo;
use kibitz_sim::Look;

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{
    FRAMES, OPENING, OPENING_IN_PGN, difference, photograph, script, to_rgb,
};
use kibitz_testing::pgn::movetext;
use kibitz_testing::photos::{jpeg, taken_at, to_heic};

#[test]
fn a_damaged_photo_is_one_warning_and_the_game_goes_on() {
    let home = Home::new();
    photograph(&script(&OPENING), &Look::default(), &home.path("photos"));
    let whole = jpeg(&to_rgb(&FRAMES[0].picture), 1);
    home.write("photos/2 again.jpg", &whole[..whole.len() / 2]);
    let ran = home.kibitz(&["track", "photos"]);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(
        ran.stderr
            .contains("warning: passed over photos/2 again.jpg")
    );
}

#[test]
fn a_heic_photo_reads_like_its_original_and_a_cut_one_is_refused() {
    let home = Home::new();
    let upright = to_rgb(&FRAMES[0].picture);
    upright.save(home.path("a.png")).unwrap();
    to_heic(&home, "a.png", "a.heic");
    let photo = read_photo(&home.path("a.heic")).unwrap();
    assert!(difference(&to_rgb(&photo), &upright) < 3.0);
    let whole = std::fs::read(home.path("a.heic")).unwrap();
    for length in [20, 200, whole.len() / 2] {
        home.write("cut.HEIC", &whole[..length]);
        home.kibitz(&["track", "cut.HEIC"]).refused(1, "damaged");
    }
}

#[test]
fn each_picture_that_is_passed_over_is_named() {
    let home = Home::new();
    photograph(&script(&OPENING), &Look::default(), &home.path("photos"));
    let named = [".6.jpg", "7.DNG", "8.gif", "9", "clip.mp4"];
    let twins = ["1.dng", "2.MOV", "._3.png"];
    for name in named.iter().chain(&twins) {
        home.write(&format!("photos/{name}"), taken_at(0, 8));
    }
    home.write("photos/notes.txt", "Round 1");
    let ran = home.kibitz(&["track", "photos"]);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert_eq!(ran.stderr.lines().count(), named.len(), "{}", ran.stderr);
    for (line, name) in ran.stderr.lines().zip(named) {
        assert!(
            line.contains(&format!("passed over photos/{name}: ")),
            "{line}"
        );
    }
    home.write("raw/1.CR3", "");
    home.kibitz(&["track", "raw"])
        .refused(1, "1.CR3 are not read");
}
