//! How pieces stand out of the board's plane, as the camera sees them.

use glam::{DMat3, DVec2, DVec3};

use crate::vision::Grid;
use kibitz_capture::Picture;

/// How the camera's position and the set's size affect a piece's outline.
///
/// It needs no focal length, so it also fits a picture that was cropped or warped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pose {
    /// How far the top of a piece one square tall, in the middle of the board, seems to lie from
    /// its foot, in squares.
    pub lean: DVec2,
    /// One over the camera's height in squares: how much more the outer pieces lean.
    pub spread: f64,
    /// The width of the pieces, as a multiple of a tournament set's.
    pub width_scale: f64,
}

/// Where an ordinary camera that sees this grid is, in squares from a1's outer corner.
pub(in crate::vision) fn camera_position(grid: &Grid, picture: &Picture) -> DVec3 {
    let size = DVec2::new(picture.width() as f64, picture.height() as f64);
    let axes_at = |focal: f64| {
        DMat3::from_scale(DVec2::splat(1.0 / focal))
            * DMat3::from_translation(-size / 2.0)
            * grid.straight_from_board
    };
    // From overhead every focal length fits, so a usual one is slightly preferred.
    let usual = 0.9 * size.max_element();
    let misfit = |octaves: f64| {
        let axes = axes_at(usual * octaves.exp2());
        let skew = axes.x_axis.normalize().dot(axes.y_axis.normalize());
        let stretch = (axes.x_axis.length() / axes.y_axis.length()).ln();
        skew * skew + stretch * stretch + 0.002 * octaves * octaves
    };
    let octaves = (-15..=20)
        .map(|tenths| f64::from(tenths) / 10.0)
        .min_by(|a, b| misfit(*a).total_cmp(&misfit(*b)))
        .unwrap_or_default();
    let axes = axes_at(usual * octaves.exp2());
    let normal = axes.x_axis.cross(axes.y_axis);
    let up = normal / normal.length().sqrt();
    let camera = DMat3::from_cols(axes.x_axis, axes.y_axis, up).inverse() * -axes.z_axis;
    camera.with_z(camera.z.abs().max(1.5))
}

impl Pose {
    /// The pose of an ordinary camera that would see this grid.
    pub fn of_camera(grid: &Grid, picture: &Picture) -> Self {
        let camera = camera_position(grid, picture);
        let spread = 1.0 / camera.z;
        Self {
            lean: (DVec2::splat(4.0) - camera.truncate()) * spread,
            spread,
            width_scale: 1.0,
        }
    }

    /// The point of the board's plane that lies behind a raised point, in homogeneous form.
    pub fn raise(&self, place: DVec2, height: f64) -> DVec3 {
        let up = (self.lean - 4.0 * self.spread).extend(-self.spread);
        place.extend(1.0) + up * height
    }

    /// Grows with a place's distance from the camera.
    pub fn depth(&self, place: DVec2) -> f64 {
        (self.lean + (place - 4.0) * self.spread).length_squared()
    }

    /// This pose, moved as the camera has moved from `from` to `to`.
    pub fn following(&self, from: &Self, to: &Self) -> Self {
        Self {
            lean: self.lean + to.lean - from.lean,
            ..*self
        }
    }

    /// Hill-climbs to the best pose nearby, by steps that start at `step` squares and halve
    /// `halvings` times.
    pub fn hill_climb(self, step: f64, halvings: i32, score: impl Fn(&Self) -> f32) -> Self {
        /// Bounds the time taken; a pose that is further off gets there over several pictures.
        const MAX_ROUNDS: usize = 4;
        let mut best = (self, score(&self));
        for step in (0..=halvings).map(|halving| step / 2f64.powi(halving)) {
            for _ in 0..MAX_ROUNDS {
                let before = best.0;
                for axis in 0..5 {
                    let better = [step, -step]
                        .into_iter()
                        .map(|step| best.0.nudged(axis, step))
                        .map(|pose| (pose, score(&pose)))
                        .find(|tried| tried.1 > best.1);
                    best = better.unwrap_or(best);
                }
                if best.0 == before {
                    break;
                }
            }
        }
        best.0
    }

    fn nudged(mut self, axis: usize, step: f64) -> Self {
        match axis {
            0 => self.lean.x += step,
            1 => self.lean.y += step,
            2 => self.spread = (self.spread + step / 5.0).clamp(0.0, 0.5),
            3 => self.width_scale = (self.width_scale + step / 2.0).clamp(0.55, 1.35),
            // A taller or shorter set.
            _ => {
                self.lean *= 1.0 + step / 2.0;
                self.spread = (self.spread * (1.0 + step / 2.0)).min(0.5);
            }
        }
        self
    }
}
