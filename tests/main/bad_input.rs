//! Bad input gets one line with the cause and the way out, and the right exit code.

use image::RgbImage;
use kibitz_sim::Look;

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{VIDEO, photograph, script};

#[test]
fn a_missing_file_is_named() {
    let home = Home::new();
    home.write("moves.jsonl", "yesterday");
    home.kibitz(&["track", "gone.mp4", "--events", "moves.jsonl"])
        .refused(1, "gone.mp4: no such file");
    assert_eq!(home.read("moves.jsonl"), "yesterday");
    home.kibitz(&["locate", "two\nlines.jpg"])
        .refused(1, "no such file");
}

#[test]
fn a_file_that_is_no_video_is_refused() {
    let home = Home::new();
    let words = "Not a video at all.\n".repeat(500);
    for (name, content) in [
        ("notes.txt", &*words),
        ("notes.mp4", &words),
        ("empty.mkv", ""),
    ] {
        home.write(name, content);
        home.kibitz(&["track", name]).refused(1, "not a video");
    }
    home.kibitz(&["locate", "notes.txt"])
        .refused(1, "not a photo");
}

#[test]
fn a_folder_without_a_good_photo_is_refused() {
    let home = Home::new();
    home.write("photos/notes.txt", "Round 1");
    home.kibitz(&["track", "photos"])
        .refused(1, "holds no photos");
    home.write("photos/1.jpg", b"\xff\xd8\xff\xe0");
    home.write("photos/2.png", b"\x89PNG\r\n\x1a\n");
    home.kibitz(&["track", "photos"])
        .refused(1, "none of its photos");
}

#[test]
fn a_camera_that_is_absent_or_gives_nothing_is_refused() {
    let home = Home::new();
    home.kibitz(&["track", "9999"])
        .refused(1, "camera 9999: no such camera");
    home.kibitz(&["track", "/dev/video9999"])
        .refused(1, "no such camera");
    home.kibitz(&["track", "/dev/null"])
        .refused(1, "busy, or not a camera");
}

#[test]
fn a_picture_without_a_board_is_refused() {
    let home = Home::new();
    let wall = RgbImage::from_fn(320, 240, |x, y| {
        [90 + x as u8 / 8, 80 + y as u8 / 8, 70].into()
    });
    wall.save(home.path("wall.png")).unwrap();
    for command in ["locate", "track"] {
        home.kibitz(&[command, "wall.png"])
            .refused(1, "no chess board was found");
    }
}

#[test]
fn a_board_without_the_starting_position_is_refused() {
    let home = Home::new();
    let frames = kibitz_testing::footage::filmed(&script(&["e2e4"]).clear_up()).photos();
    let empty_board = kibitz_testing::footage::to_rgb(&frames.last().unwrap().picture);
    empty_board.save(home.path("board.png")).unwrap();
    home.kibitz(&["track", "board.png"])
        .refused(1, "never the starting position");
}

#[test]
fn impossible_flags_are_bad_usage() {
    let home = Home::new();
    photograph(&script(&[]), &Look::default(), home.folder());
    for (flag, value, words) in [
        ("--fen", "8/8/8/8/8/8/8/K7 w - - 0 1", "a king is missing"),
        ("--fen", "e2e4", "cannot be read"),
        ("--corners", "0,0 300,300 300,0 0,300", "cross"),
        ("--corners", "-5,0 300,0 300,300", "not four points"),
        (
            "--corners",
            "0,3000 4000,3000 4000,0 0,0",
            "far outside the 480×360",
        ),
        ("--corner", "0,0", "--corners"),
    ] {
        for command in ["track", "locate"] {
            home.kibitz(&[command, "1.png", flag, value])
                .refused(2, words);
        }
    }
    home.kibitz(&["locate", "1.png", "--out", "grid.txt"])
        .refused(2, ".png or .jpg");
    home.kibitz(&["track"]).refused(2, "kibitz track --help");
}

#[test]
fn a_typo_in_the_settings_is_refused_by_file_and_line() {
    let home = Home::new();
    home.write(".config/kibitz/config.ron", "(\n    mirored: true,\n)\n");
    home.kibitz(&["track", "game.mp4"])
        .refused(1, "config.ron:2: there is no setting `mirored`");
    home.kibitz(&["--config", "gone.ron"])
        .refused(1, "gone.ron");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_game() {
    let home = Home::with_video();
    for flag in ["--events", "--out"] {
        home.kibitz(&["track", "game.mp4", flag, "game.mp4/inside"])
            .refused(1, "cannot be written");
    }
    home.kibitz(&["track", "game.mp4", "--events", "./game.mp4"])
        .refused(2, "would overwrite");
    assert!(std::fs::read(home.path("game.mp4")).unwrap() == *VIDEO);
}

#[test]
fn watch_without_a_screen_points_to_track() {
    Home::new()
        .kibitz(&["watch", "game.mp4"])
        .refused(1, "kibitz track");
}
