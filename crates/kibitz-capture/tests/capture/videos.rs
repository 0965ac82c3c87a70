//! Video files.

use kibitz_capture::{Address, Capture, Frame};

use kibitz_testing::Home;
use kibitz_testing::footage::{FRAMES, VIDEO, difference, tagged_as_turned, to_rgb};

fn frames(home: &Home, name: &str) -> Capture {
    Capture::open(&Address::new(home.path(name))).unwrap()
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
