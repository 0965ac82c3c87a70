//! The one test that every proposed lattice must pass, and the ranking of those that do.

use glam::{DMat3, DVec2, IVec2};

use super::fit::{self, Bend, Mark};
use super::lattice::Lattice;
use super::patch::{Patch, block, parity};
use super::pyramid::{Colour, Pyramid};
use super::window::{self, Window};
use crate::vision::Grid;

/// Of 49. A full set seen from table height leaves about half; chance makes up to a dozen.
const MIN_CROSSINGS: usize = 14;
/// The lowest [`Window::score`] of a board, after its contrary edges have been taken off twice.
const LOWEST_SCORE: f32 = 0.45;
/// The lowest [`Window::weaker_half`]. An arm leaves more of a half than this.
const LOWEST_HALF: f32 = 0.2;
/// The lowest [`Window::margin`] at which a slip of one square is ruled out.
const LOWEST_MARGIN: f32 = 0.1;
/// The highest [`Window::beyond`], as a share of the score: more is a larger chequered plane.
const MAX_BEYOND: f32 = 0.6;
/// A bend is kept if it cuts the miss by as much as this many perfect marks would: the fewer the
/// crossings, the more of their scatter it can explain away.
const BEND_WORTH_MARKS: f64 = 14.0;
/// It must also cut the miss by this many squares.
const BEND_LEAST_GAIN: f64 = 0.002;
/// The share of the board's contrast by which a piece makes its square uneven.
const PIECE_CONTRAST: f32 = 0.25;
/// A board with this many pieces or more is in use.
const PIECES_IN_USE: usize = 12;

/// A verified board.
pub(super) struct Board {
    pub grid: Grid,
    /// Higher for a larger and clearer board, and for one with pieces on it.
    pub merit: f64,
}

impl Board {
    /// Cuts the board out of a lattice and fits it closely. `None` if it is not surely one.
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
            && window.score - 2.0 * window.contrary >= LOWEST_SCORE
            && window.weaker_half >= LOWEST_HALF
            && window.margin >= LOWEST_MARGIN
            && window.beyond <= MAX_BEYOND * window.score;
        if !sure {
            return None;
        }
        let grid = simplest_fit(&lattice.grid, &Mark::of_crossings(&lattice.crossings))?;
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
fn cut_out(pyramid: &Pyramid, lattice: &Lattice, window: Window) -> Option<Lattice> {
    if window.score < LOWEST_SCORE / 2.0 {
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

/// The fit through a perfect lens, unless a bent one is clearly better.
fn simplest_fit(grid: &Grid, marks: &[Mark]) -> Option<Grid> {
    let bent = fit::fit(grid, marks, Bend::Fitted)?;
    let mut straight = bent;
    straight.lens.bend = 0.0;
    let straight = fit::fit(&straight, marks, Bend::Kept)?;
    let [bent_miss, straight_miss] = [bent, straight].map(|grid| fit::miss(&grid, marks));
    let needed = BEND_LEAST_GAIN.max(straight_miss * BEND_WORTH_MARKS / marks.len() as f64);
    let clear = straight_miss - bent_miss > needed;
    Some(if clear { bent } else { straight })
}

/// Roughly how many squares have something standing on them.
fn pieces(pyramid: &Pyramid, board: &Lattice) -> usize {
    let unevenness = |square: IVec2| {
        let patch = Patch::new(pyramid, &board.grid, square.as_dvec2() + 0.5)?;
        let colours: Vec<Colour> = block(IVec2::NEG_ONE, IVec2::ONE)
            .filter_map(|at| patch.colour(at.as_dvec2() * 0.3))
            .collect();
        let mean = colours.iter().sum::<Colour>() / colours.len() as f32;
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
