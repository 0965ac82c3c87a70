//! A camera's picture as egui takes it.

use bevy_egui::egui::{Color32, ColorImage};
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use kibitz_capture::Picture;

/// The picture with this width and height.
pub fn shrunk(picture: &Picture, size: [usize; 2]) -> opencv::Result<ColorImage> {
    let mut small = Mat::default();
    let wanted = Size::new(size[0] as i32, size[1] as i32);
    imgproc::resize(
        &picture.as_mat()?,
        &mut small,
        wanted,
        0.0,
        0.0,
        imgproc::INTER_AREA,
    )?;
    let pixels = small.data_bytes()?.as_chunks().0.iter();
    Ok(ColorImage::new(
        size,
        pixels
            .map(|&[b, g, r]| Color32::from_rgb(r, g, b))
            .collect(),
    ))
}
