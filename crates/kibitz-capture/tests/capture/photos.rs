//! Folders of photos.

use std::path::Path;

use image::{RgbImage, imageops};
use kibitz_capture::{Address, Capture, FrameKind, read_photo};

use kibitz_testing::Home;
use kibitz_testing::footage::{FRAMES, difference, to_rgb};
use kibitz_testing::photos::{jpeg, taken_at, to_heic};

fn widths(folder: &Path) -> Vec<usize> {
    let frames = Capture::open(&Address::new(folder)).unwrap();
    frames.map(|frame| frame.picture.width()).collect()
}

#[test]
fn photos_come_in_natural_order_and_other_files_are_passed_over() {
    let home = Home::new();
    let names = [
        "2.png",
        "007.bmp",
        "10.PNG",
        "img_9.jpg",
        "IMG_10.jpeg",
        "img_10 (1).webp",
        "Über 1.png",
    ];
    for (width, name) in (1..).zip(names) {
        RgbImage::new(width, 1).save(home.path(name)).unwrap();
    }
    home.write("notes.txt", "Round 1");
    home.write("._2.png", "not a photo");
    home.write("3.png/inside", "");

    let frames: Vec<_> = Capture::open(&Address::new(home.folder()))
        .unwrap()
        .collect();
    let widths: Vec<_> = frames.iter().map(|frame| frame.picture.width()).collect();
    assert_eq!(widths, [1, 2, 3, 4, 5, 6, 7]);
    for (number, frame) in (0..).zip(frames) {
        assert_eq!(
            (frame.at, frame.kind),
            (f64::from(number), FrameKind::Photo)
        );
    }
}

#[test]
fn a_photo_is_turned_as_its_tag_says() {
    let home = Home::new();
    let upright = to_rgb(&FRAMES[0].picture);
    for (orientation, stored) in [
        (1, upright.clone()),
        (2, imageops::flip_horizontal(&upright)),
        (3, imageops::rotate180(&upright)),
        (6, imageops::rotate270(&upright)),
        (8, imageops::rotate90(&upright)),
    ] {
        let photo = read_photo(&home.write("photo.jpg", jpeg(&stored, orientation))).unwrap();
        assert!(difference(&to_rgb(&photo), &upright) < 4.0, "{orientation}");
    }
}

#[test]
fn a_tiff_reads_like_the_same_png() {
    let home = Home::new();
    to_rgb(&FRAMES[0].picture).save(home.path("a.png")).unwrap();
    home.ffmpeg("-i a.png a.tif");
    assert!(read_photo(&home.path("a.tif")).unwrap() == *FRAMES[0].picture);
}

#[test]
fn photos_come_in_the_order_taken_where_the_counter_starts_again() {
    let home = Home::new();
    home.write("DCIM/100APPLE/IMG_4710.JPG", taken_at(1, 64));
    home.write("DCIM/100APPLE/IMG_4711.JPG", taken_at(2, 72));
    for (number, width) in [(1, 80), (2, 88)] {
        home.write("a.jpg", taken_at(2 + number, width));
        to_heic(&home, "a.jpg", &format!("IMG_000{number}.HEIC"));
        let name = format!("IMG_000{number}.HEIC");
        home.write(
            &format!("DCIM/100APPLE/{name}"),
            std::fs::read(home.path(&name)).unwrap(),
        );
    }
    assert_eq!(widths(&home.path("DCIM")), [64, 72, 80, 88]);
}
