//! Folders of photos.

use std::path::Path;
use std::process::Command;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, RgbImage, imageops};
use kibitz_capture::{Address, Capture, FrameKind, read_photo};
use kibitz_sim::Look;

use crate::support::footage::{
    FRAMES, OPENING, OPENING_IN_PGN, difference, photograph, script, to_rgb,
};
use crate::support::program::{Home, movetext};

/// A JPEG with an Exif block that holds only the orientation.
fn jpeg(pixels: &RgbImage, orientation: u8) -> Vec<u8> {
    let mut exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".to_vec();
    exif.extend([orientation, 0, 0, 0, 0, 0, 0, 0]);
    jpeg_with(pixels, exif)
}

/// A JPEG so many pixels wide, taken at so many minutes past seven.
fn taken_at(minute: u32, width: u32) -> Vec<u8> {
    // The first directory points to a second, whose one entry points to the time.
    let mut exif = b"II*\0\x08\0\0\0\x01\0\x69\x87\x04\0\x01\0\0\0\x1a\0\0\0\0\0\0\0".to_vec();
    exif.extend(b"\x01\0\x03\x90\x02\0\x14\0\0\0\x2c\0\0\0\0\0\0\0");
    exif.extend(format!("2026:03:14 19:{minute:02}:00\0").bytes());
    jpeg_with(&RgbImage::new(width, 64), exif)
}

fn to_heic(home: &Home, from: &str, to: &str) {
    let mut command = Command::new("heif-enc");
    command.args(["-q", "90", "-o", to, from]);
    let done = command.current_dir(home.folder()).output();
    assert!(
        done.expect("scripts/test installs libheif-examples")
            .status
            .success()
    );
}

fn widths(folder: &Path) -> Vec<usize> {
    let frames = Capture::open(&Address::new(folder)).unwrap();
    frames.map(|frame| frame.picture.width()).collect()
}

fn jpeg_with(pixels: &RgbImage, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    encoder.set_exif_metadata(exif).unwrap();
    encoder.encode_image(pixels).unwrap();
    bytes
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
