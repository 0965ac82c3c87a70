//! Fits a grid, and the lens distortion, to points seen on its lines.

use glam::{DMat3, DVec2};
use opencv::core::{self, Mat};
use opencv::prelude::*;

use super::crossing::Crossing;
use crate::vision::Grid;
use crate::vision::geometry::project;

/// Eight parameters of the homography, and one of the lens distortion.
const UNKNOWNS: usize = 9;
const STEPS: usize = 5;
/// The residual, in squares, at which a point's weight is halved: a piece has probably displaced
/// it.
const OUTLIER_RESIDUAL: f64 = 0.04;
/// Regularises what the points leave undetermined, such as the perspective of three points.
const DAMPING: f64 = 1e-3;
/// The bend times the squared half diagonal of the picture, for the widest lens.
const WIDEST_LENS_BEND: f64 = -0.7;

/// A pixel that shows a place on one of the grid's lines.
#[derive(Debug, Clone, Copy)]
pub(super) struct LinePoint {
    pub pixel: DVec2,
    /// Which coordinate of the board is known: 0 for the file, 1 for the rank.
    pub axis: usize,
    /// Its value.
    pub line: f64,
}

impl LinePoint {
    /// Each crossing lies on two lines.
    pub fn of_crossings(crossings: &[Crossing]) -> Vec<Self> {
        let both = |crossing: &Crossing| {
            [0, 1].map(|axis| Self {
                pixel: crossing.pixel,
                axis,
                line: crossing.node[axis].into(),
            })
        };
        crossings.iter().flat_map(both).collect()
    }
}

/// Whether a fit may change the lens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bend {
    Kept,
    Fitted,
}

/// The map from pixels to the board, inverted once for many points.
pub(super) fn board_from_pixel(grid: &Grid) -> impl Fn(DVec2) -> DVec2 + use<> {
    let (inverse, lens) = (grid.straight_from_board.inverse(), grid.lens);
    move |pixel| project(&inverse, lens.straighten(pixel))
}

/// The typical distance of the points from their lines, in squares, with outliers capped.
pub(super) fn residual(grid: &Grid, line_points: &[LinePoint]) -> f64 {
    let place = board_from_pixel(grid);
    let capped = |line_point: &LinePoint| {
        (place(line_point.pixel)[line_point.axis] - line_point.line)
            .abs()
            .min(2.0 * OUTLIER_RESIDUAL)
    };
    line_points.iter().map(capped).sum::<f64>() / line_points.len() as f64
}

/// Fits a grid to the points by iteratively reweighted Gauss-Newton steps.
pub(super) fn fit(grid: &Grid, line_points: &[LinePoint], bend: Bend) -> Option<Grid> {
    // The first step weighs all points equally, since the initial grid may be far off.
    (0..STEPS).try_fold(*grid, |grid, done| {
        let outlier_residual = if done == 0 { 1.0 } else { OUTLIER_RESIDUAL };
        step(&grid, line_points, bend, outlier_residual)
    })
}

fn step(grid: &Grid, line_points: &[LinePoint], bend: Bend, outlier_residual: f64) -> Option<Grid> {
    const DERIVATIVE_STEP: f64 = 1e-4;
    let bend_unit = 1.0 / grid.lens.centre.length_squared();
    let mut nudged = *grid;
    if bend == Bend::Fitted {
        nudged.lens.bend += DERIVATIVE_STEP * bend_unit;
    }
    let (place, nudged_place) = (board_from_pixel(grid), board_from_pixel(&nudged));

    let mut normal = [[0.0; UNKNOWNS]; UNKNOWNS];
    let mut pull = [[0.0]; UNKNOWNS];
    for line_point in line_points {
        let at = place(line_point.pixel);
        let value = at[line_point.axis];
        let mut slope = [0.0; UNKNOWNS];
        slope[3 * line_point.axis..][..3].copy_from_slice(&[at.x, at.y, 1.0]);
        slope[6] = -value * at.x;
        slope[7] = -value * at.y;
        slope[8] = (nudged_place(line_point.pixel)[line_point.axis] - value) / DERIVATIVE_STEP;
        let residual = line_point.line - value;
        let weight = 1.0 / (1.0 + (residual / outlier_residual).powi(2));
        for i in 0..UNKNOWNS {
            pull[i][0] += weight * slope[i] * residual;
            for j in 0..UNKNOWNS {
                normal[i][j] += weight * slope[i] * slope[j];
            }
        }
    }
    for (i, row) in normal.iter_mut().enumerate() {
        row[i] += DAMPING;
    }
    let d = solve(&normal, &pull).ok()??;
    let change = DMat3::from_cols_array(&[d[0], d[3], d[6], d[1], d[4], d[7], d[2], d[5], 0.0]);
    let mut moved = grid.after((DMat3::IDENTITY + change).inverse());
    if bend == Bend::Fitted {
        let wanted = grid.lens.bend / bend_unit + d[8];
        if !(WIDEST_LENS_BEND..=0.0).contains(&wanted) {
            // The homography's step assumed that distortion, so repeat it with the lens fixed.
            return step(grid, line_points, Bend::Kept, outlier_residual);
        }
        moved.lens.bend = wanted * bend_unit;
    }
    moved.straight_from_board.is_finite().then_some(moved)
}

fn solve(
    matrix: &[[f64; UNKNOWNS]],
    right: &[[f64; 1]],
) -> opencv::Result<Option<[f64; UNKNOWNS]>> {
    let (matrix, right) = (Mat::from_slice_2d(matrix)?, Mat::from_slice_2d(right)?);
    let mut solution = Mat::default();
    if !core::solve(&matrix, &right, &mut solution, core::DECOMP_CHOLESKY)? {
        return Ok(None);
    }
    Ok(solution.data_typed::<f64>()?.try_into().ok())
}
