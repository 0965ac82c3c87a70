//! A sparse sample of a frame's pixels, for a cheap test that nothing has changed.

use glam::{DMat3, DVec2};
use kibitz_capture::Picture;

use super::Grid;
use super::grid::Lens;
use super::scanner::Scanner;

/// Along the board and a square on either side of it: four to a square, so several hit any piece.
const PROBES_PER_SIDE: usize = 40;
/// A probe has changed if it differs by this share of the mean brightness, within these limits.
const CONTRAST: f32 = 0.1;
const CONTRAST_LIMITS: (f32, f32) = (3.0, 14.0);

#[derive(Clone)]
pub(crate) struct Probes(Vec<f32>);

impl Probes {
    pub fn of_board(picture: &Picture, grid: &Grid) -> Self {
        let board_from_cells = DMat3::from_translation(DVec2::NEG_ONE)
            * DMat3::from_scale(DVec2::splat(10.0 / PROBES_PER_SIDE as f64));
        Self::new(
            picture,
            (grid.straight_from_board * board_from_cells, grid.lens),
        )
    }

    pub fn of_picture(picture: &Picture) -> Self {
        let size = DVec2::new(picture.width() as f64, picture.height() as f64);
        Self::new(
            picture,
            (
                DMat3::from_scale(size / PROBES_PER_SIDE as f64),
                Lens::default(),
            ),
        )
    }

    fn new(picture: &Picture, optics: (DMat3, Lens)) -> Self {
        let mut scanner = Scanner::new(picture, optics, (PROBES_PER_SIDE, PROBES_PER_SIDE), 1);
        let mut values = Vec::with_capacity(3 * PROBES_PER_SIDE * PROBES_PER_SIDE);
        for row in 0..PROBES_PER_SIDE {
            scanner
                .row(row)
                .bgr
                .iter()
                .for_each(|channel| values.extend(channel));
        }
        Self(values)
    }

    /// The share of the probes' channels that differ from those of an earlier frame.
    pub fn changed_fraction(&self, earlier: &Self) -> f32 {
        let some = self.0.iter().step_by(7);
        let mean = some.clone().sum::<f32>() / some.count() as f32;
        let least = (CONTRAST * mean).clamp(CONTRAST_LIMITS.0, CONTRAST_LIMITS.1);
        let changed = self
            .0
            .iter()
            .zip(&earlier.0)
            .filter(|(new, old)| (*new - *old).abs() > least);
        changed.count() as f32 / self.0.len() as f32
    }
}
