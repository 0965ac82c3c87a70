//! Where a board lies in a picture.

use glam::{DMat3, DVec2};

use super::geometry::{project, quad_from_unit_square};
use super::{BoardPoint, Corners, CornersError, ImagePoint};
use crate::orientation::Orientation;

/// Radial distortion, by the division model: a pixel at distance `r` from the centre would lie at
/// `r / (1 + bend · r²)` without it. Barrel distortion has a negative `bend`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Lens {
    pub centre: DVec2,
    /// Per square pixel.
    pub bend: f64,
}

impl Lens {
    /// Where a pixel would lie behind a perfect lens.
    pub fn straighten(&self, pixel: DVec2) -> DVec2 {
        let offset = pixel - self.centre;
        self.centre + offset / (1.0 + self.bend * offset.length_squared())
    }

    /// The inverse of [`Self::straighten`].
    pub fn distort(&self, straight: DVec2) -> DVec2 {
        let offset = straight - self.centre;
        let root = (1.0 - 4.0 * self.bend * offset.length_squared()).max(0.0);
        self.centre + offset * 2.0 / (1.0 + root.sqrt())
    }
}

/// The map between the board's plane and a picture of it, including lens distortion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    /// From squares to the pixels of a perfect lens.
    pub(crate) straight_from_board: DMat3,
    pub(crate) lens: Lens,
}

impl Grid {
    /// The grid with these corners, seen through a perfect lens.
    pub fn from_corners(corners: Corners) -> Self {
        let image_from_unit = quad_from_unit_square(corners.points().map(ImagePoint::vector));
        Self {
            straight_from_board: image_from_unit * DMat3::from_scale(DVec2::splat(1.0 / 8.0)),
            lens: Lens::default(),
        }
    }

    /// Where a place on the board is seen.
    pub fn image_point(&self, point: BoardPoint) -> ImagePoint {
        ImagePoint::from_vector(self.pixel(point.vector()))
    }

    /// The outer corners. Fails for a grid that reaches behind the camera.
    pub fn corners(&self) -> Result<Corners, CornersError> {
        Corners::new(self.outline().map(ImagePoint::from_vector))
    }

    pub fn pixel(&self, on_board: DVec2) -> DVec2 {
        self.lens
            .distort(project(&self.straight_from_board, on_board))
    }

    pub fn outline(&self) -> [DVec2; 4] {
        [(0.0, 0.0), (8.0, 0.0), (8.0, 8.0), (0.0, 8.0)].map(|corner| self.pixel(corner.into()))
    }

    /// The same board with a1 moved on to where h1 was, that many times.
    pub(crate) fn turned(&self, quarters: usize) -> Self {
        let quarter = DMat3::from_cols_array(&[0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 8.0, 0.0, 1.0]);
        (0..quarters % 4).fold(*self, |grid, _| grid.after(quarter))
    }

    /// The same squares, mirrored if necessary to have the same winding order as `other`.
    pub(crate) fn wound_like(&self, other: &Self) -> Self {
        let winding = |[a, b, c, _]: [DVec2; 4]| (b - a).perp_dot(c - b) > 0.0;
        if winding(self.outline()) == winding(other.outline()) {
            *self
        } else {
            self.mirrored()
        }
    }

    /// The same squares, turned and mirrored so that a1 lies nearest to `other`'s.
    pub(crate) fn facing_like(&self, other: &Self) -> Self {
        let turns = (0..4).map(|quarters| self.wound_like(other).turned(quarters));
        let nearest = turns.min_by(|a, b| a.distance_to(other).total_cmp(&b.distance_to(other)));
        nearest.unwrap_or(*self)
    }

    /// The same board with the a-file where the h-file was.
    pub fn mirrored(&self) -> Self {
        self.after(
            DMat3::from_translation(8.0 * DVec2::X) * DMat3::from_scale(DVec2::new(-1.0, 1.0)),
        )
    }

    /// The same squares with a1 where an orientation puts it. Applying it twice undoes it.
    pub(crate) fn oriented(&self, orientation: Orientation) -> Self {
        let grid = self.turned(2 * usize::from(orientation.is_turned()));
        if orientation.is_mirrored {
            grid.mirrored()
        } else {
            grid
        }
    }

    pub fn middle(&self) -> DVec2 {
        self.pixel(DVec2::splat(4.0))
    }

    /// The pixels that the 64 squares take up.
    pub fn area(&self) -> f64 {
        let [a, b, c, d] = self.outline();
        (c - a).perp_dot(d - b).abs() / 2.0
    }

    /// The furthest that a corner lies from the same corner of `other`, in pixels.
    pub(crate) fn distance_to(&self, other: &Self) -> f64 {
        let corners = self.outline().into_iter().zip(other.outline());
        corners.map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
    }

    /// The grid that first maps the board's plane onto itself by `warp`.
    pub fn after(&self, warp: DMat3) -> Self {
        Self {
            straight_from_board: self.straight_from_board * warp,
            ..*self
        }
    }
}
