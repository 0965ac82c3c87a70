//! Folders of photos.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, RgbImage, imageops};
use kibitz::capture::{Address, Capture, FrameKind, read_photo};
use kibitz::simulate::Look;

use crate::support::footage::{
    FRAMES, OPENING, OPENING_IN_PGN, difference, photograph, script, to_rgb,
};
use crate::support::program::{Home, movetext};

/// A JPEG with an Exif block that holds only the orientation.
fn jpeg(pixels: &RgbImage, orientation: u8) -> Vec<u8> {
    let mut exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".to_vec();
    exif.extend([orientation, 0, 0, 0, 0, 0, 0, 0]);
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
