//! Video files.

use kibitz_capture::{Address, Capture, Frame, chapter_advice};

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{FRAMES, OPENING_IN_PGN, VIDEO, encode};
use kibitz_testing::pgn::movetext;

fn frames(home: &Home, name: &str) -> Capture {
    Capture::open(&Address::new(home.path(name))).unwrap()
}

#[test]
fn a_video_cut_short_gives_the_moves_so_far_with_a_warning() {
    let home = Home::new();
    home.write("cut.mp4", &VIDEO[..VIDEO.len() * 55 / 100]);
    let ran = home.kibitz(&["track", "cut.mp4"]);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, "1. e4 e5 *"));
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(
        ran.stderr
            .contains("warning: cut.mp4: the video is cut short")
    );
}

#[test]
fn damage_in_the_middle_does_not_end_a_video() {
    let home = Home::new();
    let mut damaged = VIDEO.clone();
    damaged[VIDEO.len() * 40 / 100..VIDEO.len() * 48 / 100].fill(0xff);
    home.write("damaged.mp4", damaged);
    let last = frames(&home, "damaged.mp4").last().unwrap();
    assert!((last.at - FRAMES.last().unwrap().at).abs() < 0.5);
    let said = home.kibitz(&["track", "damaged.mp4"]).stderr;
    assert!(
        said.contains("damaged.mp4: the video is damaged after"),
        "{said}"
    );
}

/// The short game in three files on a GoPro's card, the last from a second recording.
fn with_card() -> Home {
    let home = Home::new();
    let names = ["GH010042.MP4", "GH020042.MP4", "GH010043.MP4"];
    let folder = home.path("card/DCIM/100GOPRO");
    home.write("card/DCIM/100GOPRO/GL010042.LRV", &*VIDEO);
    for (name, part) in names.iter().zip(FRAMES.chunks(FRAMES.len().div_ceil(3))) {
        encode(part, &folder.join(name));
    }
    home
}

#[test]
fn a_folder_of_videos_is_one_recording() {
    let home = with_card();
    let mut capture = frames(&home, "card/DCIM/100GOPRO");
    let read: Vec<Frame> = capture.by_ref().collect();
    assert_eq!((read.len(), capture.progress()), (FRAMES.len(), Some(1.0)));
    for (read, drawn) in read.iter().zip(&*FRAMES) {
        assert!(
            (read.at - drawn.at).abs() < 0.002,
            "{} for {}",
            read.at,
            drawn.at
        );
    }
    assert_eq!(
        movetext(&home.kibitz(&["track", "card"]).quietly()),
        OPENING_IN_PGN
    );

    home.write("card/DCIM/100GOPRO/GH030042.MP4", "cut before its index");
    let ran = home.kibitz(&["track", "card"]);
    assert_eq!(movetext(&ran.stdout), OPENING_IN_PGN);
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(
        ran.stderr
            .contains("passed over card/DCIM/100GOPRO/GH030042.MP4")
    );
}

#[test]
fn chapters_are_known_by_their_names_or_their_times() {
    let home = Home::with_video();
    for (name, time) in [("a", "00:00"), ("b", "00:05"), ("c", "30:00")] {
        let tag = format!("creation_time=2026-03-14T19:{time}Z");
        home.ffmpeg(&format!(
            "-i game.mp4 -t 5 -c copy -metadata {tag} {name}.mp4"
        ));
    }
    for name in ["GH010042", "GH020042", "GH010043", "other/GH020042"] {
        home.write(&format!("{name}.mp4"), &*VIDEO);
    }
    for (names, are_chapters) in [
        (["GH020042", "GH010042"], true),
        (["GH010042", "GH010043"], false),
        (["GH010042", "other/GH020042"], false),
        (["a", "b"], true),
        (["b", "c"], false),
        (["a", "a"], false),
    ] {
        let sources = names.map(|name| Address::new(home.path(&format!("{name}.mp4"))));
        assert_eq!(
            chapter_advice(&sources).is_some(),
            are_chapters,
            "{names:?}"
        );
    }
    let said = home
        .kibitz(&["track", "GH010042.mp4", "GH020042.mp4"])
        .stderr;
    assert!(said.contains("give their folder: ."), "{said}");
}
