//! Comparing pictures with those in `tests/samples/pictures`.

use std::path::Path;

use image::RgbImage;

/// Renderers round differently, by up to this much in a channel.
const ROUNDING: u8 = 24;
/// The share of pixels that may differ by more, along edges. One pawn covers several times as many.
const STRAY_SHARE: f64 = 0.001;

/// The share of pixels that differ visibly.
pub fn unlikeness(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let pairs = a.pixels().zip(b.pixels());
    let unlike = pairs.filter(|(a, b)| (0..3).any(|c| a[c].abs_diff(b[c]) > ROUNDING));
    unlike.count() as f64 / a.pixels().len() as f64
}

pub fn open(file: &Path) -> RgbImage {
    image::open(file).unwrap().into_rgb8()
}

/// A picture that differs is kept for a look. If the change is meant, it replaces the sample.
#[track_caller]
pub fn assert_looks_like(picture: &RgbImage, name: &str) {
    let sample = format!(
        "{}/tests/samples/pictures/{name}.png",
        env!("CARGO_MANIFEST_DIR")
    );
    let unlike = image::open(&sample).map_or(1.0, |old| unlikeness(picture, &old.into_rgb8()));
    if unlike > STRAY_SHARE {
        let kept = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
        picture.save(&kept).unwrap();
        panic!(
            "{kept} differs from {sample} in {:.2}% of its pixels",
            100.0 * unlike
        );
    }
}
