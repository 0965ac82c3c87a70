//! Verifies that a proposed lattice is a board, and ranks those that are.

use glam::{DMat3, DVec2, IVec2};

use super::fit::{self, Bend, LinePoint};
use super::lattice::Lattice;
use super::patch::{AffinePatch, block, parity};
use super::pyramid::{Bgr, Pyramid};
use super::window::{self, BoardWindow};
use crate::vision::Grid;

/// Out of 49. A full set seen from table height leaves about half visible, and clutter gives up to
/// 12.
const MIN_CROSSINGS: usize = 14;
/// The lowest [`BoardWindow::score`] of a board, after subtracting twice its share of contrary edges.
const MIN_SCORE: f32 = 0.45;
/// The lowest [`BoardWindow::weaker_half`]. A half with an arm over it still scores more.
const MIN_HALF_SCORE: f32 = 0.2;
/// The lowest [`BoardWindow::margin`] that rules out an offset of one square.
const MIN_MARGIN: f32 = 0.1;
/// The highest [`BoardWindow::beyond`], as a share of the score: more is a larger chequered plane.
const MAX_BEYOND: f32 = 0.6;
/// Lens distortion is kept only if it cuts the residual as much as this many perfect points would.
/// With few crossings, it could otherwise just fit their noise.
const BEND_PENALTY_POINTS: f64 = 14.0;
/// It must also cut the residual by this many squares.
const MIN_BEND_GAIN: f64 = 0.002;
/// The share of the board's contrast by which a piece makes its square uneven.
const PIECE_CONTRAST: f32 = 0.25;
/// A board with this many pieces or more is in use.
const PIECES_IN_USE: usize = 12;

/// A verified board.
pub(super) struct FoundBoard {
    pub grid: Grid,
    /// Higher for a larger and clearer board, and for one with pieces on it.
    pub merit: f64,
}

impl FoundBoard {
    /// Cuts the board out of a lattice and refines the fit. `None` unless it is clearly a board.
    pub fn verify(pyramid: &Pyramid, lattice: &Lattice) -> Option<Self> {
        if lattice.crossings.len() < MIN_CROSSINGS / 2 {
            return None;
        }
        let mut window = window::best(pyramid, lattice)?;
        let mut lattice = cut_out(pyramid, lattice, window)?;
        window = window::best(pyramid, &lattice)?;
        if window.origin != IVec2::ZERO {
            lattice = cut_out(pyramid, &lattice, window)?;
            window = window::best(pyramid, &lattice)?;
        }
        let sure = window.origin == IVec2::ZERO
            && lattice.crossings.len() >= MIN_CROSSINGS
            && window.score - 2.0 * window.contrary >= MIN_SCORE
            && window.weaker_half >= MIN_HALF_SCORE
            && window.margin >= MIN_MARGIN
            && window.beyond <= MAX_BEYOND * window.score;
        if !sure {
            return None;
        }
        let grid = simplest_fit(&lattice.grid, &LinePoint::of_crossings(&lattice.crossings))?;
        grid.corners().ok()?;
        let [a, b, c, d] = grid.outline();
        let side = ((c - a).perp_dot(d - b).abs() / 2.0).sqrt();
        let in_use = pieces(pyramid, &lattice).min(PIECES_IN_USE) as f64 / PIECES_IN_USE as f64;
        Some(Self {
            grid,
            merit: side * f64::from(window.score).sqrt() * (1.0 + 2.0 * in_use),
        })
    }

    /// Whether a pixel shows one of the 64 squares.
    pub fn covers(&self, pixel: DVec2) -> bool {
        let place = fit::board_from_pixel(&self.grid)(pixel);
        (place - 4.0).abs().max_element() < 4.0
    }
}

/// The lattice of the window's 49 inner crossings, with its origin at the window's.
fn cut_out(pyramid: &Pyramid, lattice: &Lattice, window: BoardWindow) -> Option<Lattice> {
    if window.score < MIN_SCORE / 2.0 {
        return None;
    }
    let mut board = Lattice {
        grid: lattice
            .grid
            .after(DMat3::from_translation(window.origin.as_dvec2())),
        contrast: lattice.contrast * parity(window.origin),
        crossings: Vec::new(),
    };
    board.adopt(pyramid, block(IVec2::ONE, IVec2::splat(7)))?;
    Some(board)
}

/// The fit without lens distortion, unless the one with it is clearly better.
fn simplest_fit(grid: &Grid, line_points: &[LinePoint]) -> Option<Grid> {
    let bent = fit::fit(grid, line_points, Bend::Fitted)?;
    let mut straight = bent;
    straight.lens.bend = 0.0;
    let straight = fit::fit(&straight, line_points, Bend::Kept)?;
    let [bent_miss, straight_miss] = [bent, straight].map(|grid| fit::residual(&grid, line_points));
    let needed = MIN_BEND_GAIN.max(straight_miss * BEND_PENALTY_POINTS / line_points.len() as f64);
    let clear = straight_miss - bent_miss > needed;
    Some(if clear { bent } else { straight })
}

/// Roughly how many squares have something standing on them.
fn pieces(pyramid: &Pyramid, board: &Lattice) -> usize {
    let unevenness = |square: IVec2| {
        let patch = AffinePatch::new(pyramid, &board.grid, square.as_dvec2() + 0.5)?;
        let colours: Vec<Bgr> = block(IVec2::NEG_ONE, IVec2::ONE)
            .filter_map(|at| patch.colour(at.as_dvec2() * 0.3))
            .collect();
        let mean = colours.iter().sum::<Bgr>() / colours.len() as f32;
        colours
            .iter()
            .map(|colour| colour.distance(mean))
            .reduce(f32::max)
    };
    block(IVec2::ZERO, IVec2::splat(7))
        .filter_map(unevenness)
        .filter(|&uneven| uneven > PIECE_CONTRAST * board.contrast.length())
        .count()
}
