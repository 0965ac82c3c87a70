//! A video's frames are read from their planes, with no conversion.

use kibitz_capture::{Address, Capture, Frame, Picture};
use kibitz_tracker::vision::{Grid, warp_board};

use kibitz_testing::Home;
use kibitz_testing::footage::{difference, tagged_as_turned, to_rgb};

fn frames(home: &Home, name: &str) -> Capture {
    Capture::open(&Address::new(home.path(name))).unwrap()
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
