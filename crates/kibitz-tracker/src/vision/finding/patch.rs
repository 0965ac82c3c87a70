//! The picture around one place on the board, with the perspective removed.

use glam::{DMat2, DVec2, IVec2};

use super::pyramid::{Bgr, Level, Pyramid};
use crate::vision::Grid;

/// Pixels across a square below which nothing can be measured on it.
const MIN_SQUARE_PIXELS: f64 = 3.0;
/// Pixels across a square that a patch is read at, or up to twice as many.
const PIXELS_PER_SQUARE: f64 = 12.0;

/// A region of less than a square each way, over which the grid is nearly affine.
pub(super) struct AffinePatch<'a> {
    level: &'a Level<'a>,
    centre: DVec2,
    pixels_from_squares: DMat2,
}

impl<'a> AffinePatch<'a> {
    /// `None` where the board's plane is out of sight or seen edge on.
    pub fn new(pyramid: &'a Pyramid, grid: &Grid, place: DVec2) -> Option<Self> {
        let in_front = (grid.straight_from_board * place.extend(1.0)).z > 0.0;
        let [file, rank] = DVec2::AXES
            .map(|axis| 2.0 * (grid.pixel(place + axis / 4.0) - grid.pixel(place - axis / 4.0)));
        let thickness = file.perp_dot(rank).abs() / file.length().max(rank.length());
        (in_front && thickness >= MIN_SQUARE_PIXELS).then(|| Self {
            level: pyramid.resolving(thickness / PIXELS_PER_SQUARE),
            centre: grid.pixel(place),
            pixels_from_squares: DMat2::from_cols(file, rank),
        })
    }

    /// The pixel at an offset in squares.
    pub fn pixel(&self, offset: DVec2) -> DVec2 {
        self.centre + self.pixels_from_squares * offset
    }

    /// The colour at an offset in squares.
    pub fn colour(&self, offset: DVec2) -> Option<Bgr> {
        self.level.colour(self.pixel(offset))
    }
}

/// 1 for the squares coloured like the one at the origin, -1 for the others.
pub(super) fn parity(square: IVec2) -> f32 {
    1.0 - 2.0 * ((square.x + square.y) & 1) as f32
}

/// Every pair of whole numbers from `first` to `last`, both included.
pub(super) fn block(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
