//! Video files.

use kibitz_capture::{Address, Capture, Frame, Picture, chapter_advice};
use kibitz_tracker::vision::{Grid, warp_board};

use crate::support::footage::{FRAMES, OPENING_IN_PGN, VIDEO, difference, encode, to_rgb};
use crate::support::program::{Home, movetext};

fn frames(home: &Home, name: &str) -> Capture {
    Capture::open(&Address::new(home.path(name))).unwrap()
}

/// The short game's MP4 with the matrix that a phone writes for a turn, clockwise. From four
/// quarters on, it mirrors as well.
fn tagged_as_turned(quarters: usize) -> Vec<u8> {
    let (cos, sin): (i32, i32) = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarters % 4];
    let flip = if quarters < 4 { 1 } else { -1 };
    let mut mp4 = VIDEO.clone();
    let matrix = mp4.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let cells = [cos, sin, 0, -sin * flip, cos * flip].into_iter();
    mp4.splice(
        matrix..matrix + 20,
        cells.flat_map(|cell| (cell << 16).to_be_bytes()),
    );
    mp4
}

#[test]
fn a_turned_or_mirrored_video_looks_as_it_does_in_ffmpeg() {
    let home = Home::new();
    for quarters in 0..8 {
        home.write("turned.mp4", tagged_as_turned(quarters));
        home.ffmpeg("-y -i turned.mp4 -frames:v 2 %d.png");

        for (name, ours) in ["1.png", "2.png"]
            .into_iter()
            .zip(frames(&home, "turned.mp4"))
        {
            let theirs = image::open(home.path(name)).unwrap().into_rgb8();
            assert_eq!(theirs.width() < theirs.height(), quarters % 2 == 1);
            assert!(
                difference(&to_rgb(&ours.picture), &theirs) < 3.0,
                "{quarters}"
            );
        }
    }
}

/// How far a part of a frame that is read from its planes is from the same part once converted.
fn planes_against_pixels(frame: &Frame) -> f64 {
    let planar = &frame.picture;
    let packed = Picture::from_bgr(planar.width(), planar.height(), planar.bgr().to_vec()).unwrap();
    let grid = Grid::from_corners("20,250 260,230 240,30 50,20".parse().unwrap());
    let [first, second] = [planar, &packed].map(|picture| to_rgb(&warp_board(picture, &grid)));
    difference(&first, &second)
}

#[test]
fn planes_are_read_as_their_pixels_are_in_every_turn_and_format() {
    let home = Home::with_video();
    for quarters in 0..8 {
        home.write("turned.mp4", tagged_as_turned(quarters));
        let first = frames(&home, "turned.mp4").next().unwrap();
        assert!(planes_against_pixels(&first) < 2.5, "{quarters}");
    }
    let original = to_rgb(&frames(&home, "game.mp4").next().unwrap().picture);
    for format in [
        "mjpeg -q:v 1 -pix_fmt yuvj422p",
        "ffv1 -pix_fmt yuv444p",
        "ffv1 -pix_fmt yuv420p10le",
        "rawvideo -pix_fmt bgr24",
    ] {
        home.ffmpeg(&format!(
            "-y -i game.mp4 -frames:v 2 -c:v {format} other.nut"
        ));
        let first = frames(&home, "other.nut").next().unwrap();
        assert!(planes_against_pixels(&first) < 2.5, "{format}");
        assert!(
            difference(&to_rgb(&first.picture), &original) < 3.0,
            "{format}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_video_whose_name_is_not_utf8_is_read() {
    use std::os::unix::ffi::OsStrExt;
    let home = Home::new();
    let path = home
        .path("")
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9.mp4"));
    std::fs::write(&path, &*VIDEO).unwrap();
    assert_eq!(
        Capture::open(&Address::new(path)).unwrap().count(),
        FRAMES.len()
    );
}

#[test]
fn every_frame_comes_with_its_own_stamp_to_the_very_end() {
    let home = Home::with_video();
    home.ffmpeg("-i game.mp4 -c copy game.ts -c copy game.mkv");
    std::fs::copy(home.path("game.mp4"), home.path("round 1: 100%d é.mp4")).unwrap();
    for name in ["game.mp4", "game.ts", "game.mkv", "round 1: 100%d é.mp4"] {
        let read: Vec<Frame> = frames(&home, name).collect();
        assert_eq!(read.len(), FRAMES.len(), "{name}");
        for (read, drawn) in read.iter().zip(&*FRAMES) {
            assert!((read.at - drawn.at).abs() < 0.002, "{name} at {}", drawn.at);
        }
    }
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
