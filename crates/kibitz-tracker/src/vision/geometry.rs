//! Points in the picture, points on the board, and the plane maps between them.

use glam::{DMat3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A place in a picture, in pixels. The top left pixel covers 0 to 1 on both axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ImagePoint {
    /// To the right.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

/// A place on the board, in squares: a1's outer corner is (0, 0) and h8's is (8, 8).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BoardPoint {
    /// From the a-file towards the h-file.
    pub file: f64,
    /// From the first rank towards the eighth.
    pub rank: f64,
}

impl ImagePoint {
    pub(crate) fn from_vector(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }

    pub fn vector(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl BoardPoint {
    pub(crate) fn from_vector(vector: DVec2) -> Self {
        Self {
            file: vector.x,
            rank: vector.y,
        }
    }

    pub fn vector(self) -> DVec2 {
        DVec2::new(self.file, self.rank)
    }
}

/// Applies a homography.
pub(crate) fn project(homography: &DMat3, point: DVec2) -> DVec2 {
    let projected = *homography * point.extend(1.0);
    projected.truncate() / projected.z
}

/// The homography that takes (0, 0), (1, 0), (1, 1) and (0, 1) to the corners of a convex quad.
pub(crate) fn quad_from_unit_square([a, b, c, d]: [DVec2; 4]) -> DMat3 {
    // In homogeneous terms c is a mix of the other three; the mix gives each its scale.
    let [a, b, c, d] = [a, b, c, d].map(|corner| corner.extend(1.0));
    let mix: DVec3 = DMat3::from_cols(b, d, -a).inverse() * c;
    let origin = a * mix.z;
    DMat3::from_cols(b * mix.x - origin, d * mix.y - origin, origin) / mix.z
}
