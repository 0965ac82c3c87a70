//! The board as seen from straight above.

use glam::{DMat3, DVec2, Vec2, Vec3A};

use super::Grid;
use super::scanner::Scanner;
use kibitz_capture::Picture;

/// The side of the warped board in pixels: a hundred to a square.
const WARPED_SIDE: usize = 800;

/// The 64 squares as an 800×800 picture, White at the bottom.
pub fn warp_board(picture: &Picture, grid: &Grid) -> Picture {
    warp(picture, grid, WARPED_SIDE, 0.0)
}

/// The board and a margin around it, in squares, as a square picture with White at the bottom.
pub fn warp(picture: &Picture, grid: &Grid, side: usize, margin: f64) -> Picture {
    let reach = 8.0 + 2.0 * margin;
    let board_from_cells = DMat3::from_translation(DVec2::new(-margin, 8.0 + margin))
        * DMat3::from_scale(DVec2::new(reach, -reach) / side as f64);
    let optics = (grid.straight_from_board * board_from_cells, grid.lens);
    Scanner::new(picture, optics, (side, side), 1).picture(true)
}

/// Whether the squares like a1 are the lighter ones. Pieces seldom hide most of either kind.
pub(crate) fn is_a1_light(picture: &Picture, grid: &Grid) -> bool {
    const SIDE: usize = 40;
    let mut levels = [Vec::new(), Vec::new()];
    for (index, pixel) in warp(picture, grid, SIDE, 0.0).bgr().chunks(3).enumerate() {
        let square = place_of(index % SIDE, index / SIDE, SIDE).as_uvec2();
        let level: u16 = pixel.iter().copied().map(u16::from).sum();
        levels[square.element_sum() as usize % 2].push(level);
    }
    let [like_a1, others] = levels.map(|mut all| *all.select_nth_unstable(SIDE * SIDE / 4).1);
    like_a1 > others
}

/// The place on the board that a pixel of a warped picture with no margin shows.
pub(super) fn place_of(x: usize, y: usize, side: usize) -> DVec2 {
    let along = |pixel: usize| (pixel as f64 + 0.5) / side as f64 * 8.0;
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
