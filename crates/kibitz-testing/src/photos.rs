//! Photos as cameras and phones save them.

use std::process::Command;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, RgbImage};

use crate::Home;

/// A JPEG with an Exif block that holds only the orientation.
pub fn jpeg(pixels: &RgbImage, orientation: u8) -> Vec<u8> {
    let mut exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".to_vec();
    exif.extend([orientation, 0, 0, 0, 0, 0, 0, 0]);
    jpeg_with(pixels, exif)
}

/// A JPEG so many pixels wide, taken at so many minutes past seven.
pub fn taken_at(minute: u32, width: u32) -> Vec<u8> {
    // The first directory points to a second, whose one entry points to the time.
    let mut exif = b"II*\0\x08\0\0\0\x01\0\x69\x87\x04\0\x01\0\0\0\x1a\0\0\0\0\0\0\0".to_vec();
    exif.extend(b"\x01\0\x03\x90\x02\0\x14\0\0\0\x2c\0\0\0\0\0\0\0");
    exif.extend(format!("2026:03:14 19:{minute:02}:00\0").bytes());
    jpeg_with(&RgbImage::new(width, 64), exif)
}

pub fn to_heic(home: &Home, from: &str, to: &str) {
    let mut command = Command::new("heif-enc");
    command.args(["-q", "90", "-o", to, from]);
    let done = command.current_dir(home.folder()).output();
    assert!(
        done.expect("scripts/test installs libheif-examples")
            .status
            .success()
    );
}

pub fn jpeg_with(pixels: &RgbImage, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    encoder.set_exif_metadata(exif).unwrap();
    encoder.encode_image(pixels).unwrap();
    bytes
}
