//! The board as seen from straight above.

use glam::{DVec2, Vec2, Vec3A};

use super::Grid;
use crate::capture::Picture;

/// The side of the warped board in pixels: a hundred to a square.
const WARPED_SIDE: usize = 800;

/// The 64 squares as an 800×800 picture, White at the bottom.
pub fn warp_board(picture: &Picture, grid: &Grid) -> Picture {
    warp(picture, grid, WARPED_SIDE, 0.0)
}

/// The board and a margin around it, in squares, as a square picture with White at the bottom.
pub(crate) fn warp(picture: &Picture, grid: &Grid, side: usize, margin: f64) -> Picture {
    Picture::from_fn(side, side, |x, y| {
        let pixel = grid.pixel(place_of(x, y, side, margin));
        colour_at(picture, pixel.as_vec2()).map_or([0; 3], |colour| {
            (colour + 0.5).to_array().map(|value| value as u8)
        })
    })
}

/// The place on the board that a pixel of the warped picture shows.
pub(super) fn place_of(x: usize, y: usize, side: usize, margin: f64) -> DVec2 {
    let along = |pixel: usize| (pixel as f64 + 0.5) / side as f64 * (8.0 + 2.0 * margin) - margin;
    DVec2::new(along(x), 8.0 - along(y))
}

/// Blue, green and red between the pixels, or `None` outside the picture.
#[inline]
pub(super) fn colour_at(picture: &Picture, Vec2 { x, y }: Vec2) -> Option<Vec3A> {
    let (width, height) = (picture.width(), picture.height());
    if !(x >= 0.0 && y >= 0.0 && x < width as f32 && y < height as f32) {
        return None;
    }
    let (x, y) = ((x - 0.5).max(0.0), (y - 0.5).max(0.0));
    let (left, top) = (x as u32 as usize, y as u32 as usize);
    let (across, down) = (x - left as f32, y - top as f32);
    let (right, bottom) = ((left + 1).min(width - 1), (top + 1).min(height - 1));
    let pixels = picture.bgr().as_chunks::<3>().0;
    let [a, b, c, d] = [(left, top), (right, top), (left, bottom), (right, bottom)]
        .map(|(x, y)| Vec3A::from_array(pixels[y * width + x].map(f32::from)));
    Some(a.lerp(b, across).lerp(c.lerp(d, across), down))
}
