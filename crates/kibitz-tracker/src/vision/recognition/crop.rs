//! The upright picture of each square that the recogniser reads, and is trained on.

use glam::{DMat3, DVec2, DVec3};
use shakmaty::Square;

use crate::vision::Grid;
use crate::vision::scanner::Scanner;
use kibitz_capture::Picture;

/// A crop's width in pixels.
pub const CROP_WIDTH: usize = 64;
/// A crop's height in pixels.
pub const CROP_HEIGHT: usize = 80;
/// Squares on either side of the middle: a wide piece that stands off centre.
const HALF_WIDTH: f64 = 0.63;
/// A tall king's height, in squares.
const MAX_HEIGHT: f64 = 1.85;
/// The brightest twentieth of a board's crops is brought to this level.
const BRIGHT_LEVEL: f32 = 215.0;
/// A black picture is not turned into noise.
const MAX_GAIN: f32 = 4.0;

/// How a camera sees the middle of a square.
#[derive(Debug, Clone, Copy)]
pub struct SightLine {
    middle: DVec2,
    /// The unit vector from the camera to the square.
    pub direction: DVec3,
    /// The way across the board in which a piece there seems to lean.
    pub away: DVec2,
}

impl SightLine {
    /// For a camera that is so many squares from a1's outer corner, and so many above it.
    pub fn new(camera: DVec3, square: Square) -> Self {
        let (file, rank) = (square.file().to_u32(), square.rank().to_u32());
        let middle = DVec2::new(f64::from(file), f64::from(rank)) + 0.5;
        let direction = (middle.extend(0.0) - camera).normalize();
        Self {
            middle,
            direction,
            away: direction.truncate().normalize_or(DVec2::Y),
        }
    }

    /// The way across the board that is to the right in the crop.
    pub fn right(&self) -> DVec2 {
        -self.away.perp()
    }

    /// Takes a crop's pixels to the board's plane. The crop stands square to the line of sight, so
    /// it looks the same whether the photo was stretched, turned or warped.
    fn board_from_crop(&self, camera: DVec3) -> DMat3 {
        let (sin, cos) = (-self.direction.z, self.direction.truncate().length());
        let (bottom, top) = (-0.2 - 0.42 * sin, MAX_HEIGHT * cos + 0.65 * sin.powi(3));
        let up = (self.away * sin).extend(cos);
        let right = self.right().extend(0.0);
        let corner = self.middle.extend(0.0) - right * HALF_WIDTH + up * top;
        // Where the ray through a point meets the board, in homogeneous form.
        let on_board = |point: DVec3, weight: f64| {
            point.truncate().extend(weight) - camera.truncate().extend(1.0) * point.z / camera.z
        };
        DMat3::from_cols(
            on_board(right * 2.0 * HALF_WIDTH / CROP_WIDTH as f64, 0.0),
            on_board(up * (bottom - top) / CROP_HEIGHT as f64, 0.0),
            on_board(corner, 1.0),
        )
    }
}

/// The crops of a1 to h8, as rows of blue, green and red bytes, with their exposure evened out.
pub fn crops(picture: &Picture, grid: &Grid, camera: DVec3) -> [Vec<u8>; 64] {
    let mut crops = Square::ALL.map(|square| {
        let board_from_crop = SightLine::new(camera, square).board_from_crop(camera);
        let optics = (grid.straight_from_board * board_from_crop, grid.lens);
        let crop = Scanner::new(picture, optics, (CROP_WIDTH, CROP_HEIGHT), 3).picture(true);
        crop.bgr().to_vec()
    });
    let mut levels: Vec<u8> = crops
        .iter()
        .flat_map(|crop| crop.iter().step_by(37))
        .copied()
        .collect();
    let rank = levels.len() * 19 / 20;
    let gain = (BRIGHT_LEVEL / f32::from(*levels.select_nth_unstable(rank).1)).min(MAX_GAIN);
    for level in crops.iter_mut().flatten() {
        *level = (f32::from(*level) * gain) as u8;
    }
    crops
}
