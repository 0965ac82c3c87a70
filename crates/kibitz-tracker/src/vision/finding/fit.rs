//! Fitting a grid, and the bend of the lens, to points seen on its lines.

use glam::{DMat3, DVec2};
use opencv::core::{self, Mat};
use opencv::prelude::*;

use super::crossing::Crossing;
use crate::vision::Grid;
use crate::vision::geometry::project;

/// Eight numbers of a homography, then the bend.
const UNKNOWNS: usize = 9;
const STEPS: usize = 5;
/// The miss, in squares, at which a mark counts half: a piece has probably pulled it aside.
const DOUBTFUL_MISS: f64 = 0.04;
/// Holds still whatever the marks leave open, such as the perspective of three points.
const DAMPING: f64 = 1e-3;
/// The bend times the squared half diagonal of the picture, for the widest lens.
const WIDEST_LENS: f64 = -0.7;

/// A pixel that shows a place on one of the grid's lines.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mark {
    pub pixel: DVec2,
    /// Which coordinate of the board is known: 0 for the file, 1 for the rank.
    pub axis: usize,
    /// Its value.
    pub line: f64,
}

impl Mark {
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

/// The typical distance of the marks from their lines, in squares, with strays capped.
pub(super) fn miss(grid: &Grid, marks: &[Mark]) -> f64 {
    let place = board_from_pixel(grid);
    let capped = |mark: &Mark| {
        (place(mark.pixel)[mark.axis] - mark.line)
            .abs()
            .min(2.0 * DOUBTFUL_MISS)
    };
    marks.iter().map(capped).sum::<f64>() / marks.len() as f64
}

/// Moves a grid onto the marks by reweighted Gauss-Newton steps.
pub(super) fn fit(grid: &Grid, marks: &[Mark], bend: Bend) -> Option<Grid> {
    // The first step trusts every mark, since the grid may be further off than they are.
    (0..STEPS).try_fold(*grid, |grid, done| {
        let doubtful = if done == 0 { 1.0 } else { DOUBTFUL_MISS };
        step(&grid, marks, bend, doubtful)
    })
}

fn step(grid: &Grid, marks: &[Mark], bend: Bend, doubtful: f64) -> Option<Grid> {
    const NUDGE: f64 = 1e-4;
    let bend_unit = 1.0 / grid.lens.centre.length_squared();
    let mut nudged = *grid;
    if bend == Bend::Fitted {
        nudged.lens.bend += NUDGE * bend_unit;
    }
    let (place, nudged_place) = (board_from_pixel(grid), board_from_pixel(&nudged));

    let mut normal = [[0.0; UNKNOWNS]; UNKNOWNS];
    let mut pull = [[0.0]; UNKNOWNS];
    for mark in marks {
        let at = place(mark.pixel);
        let value = at[mark.axis];
        let mut slope = [0.0; UNKNOWNS];
        slope[3 * mark.axis..][..3].copy_from_slice(&[at.x, at.y, 1.0]);
        slope[6] = -value * at.x;
        slope[7] = -value * at.y;
        slope[8] = (nudged_place(mark.pixel)[mark.axis] - value) / NUDGE;
        let miss = mark.line - value;
        let weight = 1.0 / (1.0 + (miss / doubtful).powi(2));
        for i in 0..UNKNOWNS {
            pull[i][0] += weight * slope[i] * miss;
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
        if !(WIDEST_LENS..=0.0).contains(&wanted) {
            // The homography's step was made for that bend, so it is taken again without it.
            return step(grid, marks, Bend::Kept, doubtful);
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
