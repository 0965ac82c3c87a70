//! The two searches: over a whole picture, and close to where a board was.

use std::ops::RangeInclusive;

use glam::{DMat3, DVec2, IVec2};

use super::board::FoundBoard;
use super::lattice::Lattice;
use super::patch::block;
use super::pyramid::{Level, Pyramid};
use super::seeds::{self, Junction};
use super::{Finder, fit, lines, saddles};
use crate::vision::Grid;
use crate::vision::grid::Lens;
use kibitz_capture::Picture;

/// How many guesses of one level may fail before the rest are skipped.
const MAX_FAILURES: usize = 30;
/// After this many rejected lattices have covered a place, no more are started from it.
const MAX_REFUSALS: usize = 2;
/// How many squares a board's middle may move for it still to count as the same board.
const MAX_MOVE: f64 = 3.5;
/// Squares spread over the board, so that an arm leaves some clear. The emptiest come first.
const ANCHORS: [(f64, f64); 7] = [
    (3.0, 3.0),
    (5.0, 4.0),
    (1.0, 4.0),
    (4.0, 5.0),
    (4.0, 1.0),
    (1.0, 2.0),
    (6.0, 2.0),
];
/// Refused lattices after which a search near a board gives up.
const MAX_NEAR_REFUSALS: usize = 4;

/// A way to find junctions, and the long sides in pixels of the levels that it searches.
type Detector = (
    fn(&Level) -> opencv::Result<Vec<Junction>>,
    RangeInclusive<usize>,
);
const SADDLES: Detector = (saddles::junctions, 0..=1400);
const LINES: Detector = (lines::junctions, 0..=800);

/// Every chessboard in the picture, the largest and clearest with pieces on it first.
///
/// Any corner may be a1, but a1, h1, h8 and a8 run anticlockwise as the picture is viewed.
pub(crate) fn find_boards(picture: &Picture, finder: Finder) -> Vec<Grid> {
    let Some(pyramid) = Pyramid::new(picture) else {
        return Vec::new();
    };
    let detectors: &[Detector] = match finder {
        Finder::Both => &[SADDLES, LINES],
        Finder::Saddles => &[SADDLES],
        Finder::Lines => &[LINES],
    };
    let mut boards = Vec::new();
    for (detect, sizes) in detectors {
        for level in pyramid
            .levels()
            .iter()
            .rev()
            .filter(|level| sizes.contains(&level.long_side()))
        {
            // OpenCV fails here only when memory runs out, and another level may still work.
            let junctions = detect(level).unwrap_or_default();
            try_squares(&pyramid, seeds::squares(level, junctions), &mut boards);
        }
    }
    boards.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    boards.into_iter().map(|board| board.grid).collect()
}

/// Adds the boards that grow from these guesses.
fn try_squares(pyramid: &Pyramid, squares: Vec<DMat3>, boards: &mut Vec<FoundBoard>) {
    let lens = Lens {
        centre: pyramid.centre(),
        bend: 0.0,
    };
    let mut refused: Vec<DVec2> = Vec::new();
    let mut failures = 0;
    for square in squares {
        let seed = Grid {
            straight_from_board: square,
            lens,
        };
        let corner = seed.pixel(DVec2::ZERO);
        let close = square.x_axis.length().min(square.y_axis.length()) / 4.0;
        let refusals = refused
            .iter()
            .filter(|pixel| pixel.distance(corner) < close)
            .count();
        if refusals >= MAX_REFUSALS || boards.iter().any(|board| board.covers(corner)) {
            continue;
        }
        if let Some(lattice) = Lattice::grow(pyramid, seed) {
            if let Some(board) = FoundBoard::verify(pyramid, &lattice) {
                keep_better(boards, board);
                continue;
            }
            // A lattice with more crossings than a board is a tiled floor, and needs no second try.
            let times = if lattice.crossings.len() > 9 * 9 {
                MAX_REFUSALS
            } else {
                1
            };
            refused.extend(
                lattice
                    .crossings
                    .repeat(times)
                    .iter()
                    .map(|crossing| crossing.pixel),
            );
        }
        failures += 1;
        if failures == MAX_FAILURES {
            return;
        }
    }
}

/// Of two boards in the same place, keeps the better one.
fn keep_better(boards: &mut Vec<FoundBoard>, new: FoundBoard) {
    let middle = new.grid.pixel(DVec2::splat(4.0));
    match boards.iter_mut().find(|old| old.covers(middle)) {
        Some(old) if old.merit < new.merit => *old = new,
        Some(_) => {}
        None => boards.push(new),
    }
}

/// Finds a board again after it or the camera has moved by a few squares at most.
///
/// The result is oriented as `near` is. `None` when the board's place is not certain.
pub(crate) fn find_board_near(picture: &Picture, near: &Grid) -> Option<Grid> {
    let pyramid = Pyramid::new(picture)?;
    let mut near = *near;
    if near.lens.bend == 0.0 {
        near.lens.centre = pyramid.centre();
    }
    // A homography means the same with either sign; patches take the positive side as the front.
    let middle = DVec2::splat(4.0);
    near.straight_from_board /= (near.straight_from_board * middle.extend(1.0)).z;

    // A crossing is found from a sixth of a square away, so steps of a third miss none.
    let shifts = |anchor| {
        block(IVec2::ZERO, IVec2::splat(2))
            .map(move |thirds| DVec2::from(anchor) + thirds.as_dvec2() / 3.0)
    };
    let board = ANCHORS
        .into_iter()
        .filter_map(|anchor| {
            shifts(anchor)
                .filter_map(|start| {
                    Lattice::grow(&pyramid, near.after(DMat3::from_translation(start)))
                })
                .find(|lattice| lattice.crossings.len() > 4)
        })
        .take(MAX_NEAR_REFUSALS)
        .find_map(|lattice| FoundBoard::verify(&pyramid, &lattice))?;
    let moved = fit::board_from_pixel(&near)(board.grid.pixel(middle)).distance(middle);
    (moved <= MAX_MOVE).then_some(board.grid)
}
