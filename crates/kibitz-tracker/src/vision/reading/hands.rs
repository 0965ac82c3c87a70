//! Finds the hands and arms that occlude the board.
//!
//! Skin can have the colour of the white pieces and a sleeve that of the black ones, so an arm is
//! recognised by its shape: it is new, thicker than any piece, and comes from outside the board.

use opencv::core::{CV_32F, CV_32S, Mat};
use opencv::imgproc::{DIST_L2, connected_components, distance_transform};
use opencv::prelude::*;

use super::cell::Ground;
use super::change::area;
use super::view::View;

/// Half the width of a wrist, in squares. A king's foot is narrower.
const HALF_WRIST: f32 = 0.43;
/// A hand is larger than this many squares, and one move's pieces with their shadows are smaller.
const MIN_AREA: f32 = 2.0;
/// One piece with its shadow is smaller than this many squares.
const MORE_THAN_A_PIECE: f32 = 1.2;
/// If this share of the surroundings has changed, it is the board that has moved.
const NEW_SURROUNDINGS: f32 = 0.4;
/// Gaps of up to twice this many squares are closed, as between fingers.
const GAP: f32 = 0.1;
/// How far beyond its outline a hand hides the board, in squares: its blur and its shadow.
const FRINGE: f32 = 0.25;

#[derive(Clone, Copy, Default)]
struct Blob {
    area: f32,
    area_on_board: f32,
    /// The part of that which looks like the pieces that belong there.
    expected_area: f32,
    is_thick: bool,
    is_thick_on_board: bool,
    is_outside: bool,
    moves: bool,
}

/// The cells that hands occlude, given the cells that are new foreground and those that move.
/// `is_expected` says whether a cell looks like the piece that should be there. Empty if there is
/// no hand.
pub(super) fn hidden_cells(
    view: &View,
    foreground: &[bool],
    moving: Option<&[bool]>,
    inside: &[bool],
    is_expected: impl Fn(usize) -> bool,
) -> opencv::Result<Vec<bool>> {
    let moves = |index: usize| moving.is_some_and(|moving| moving[index]);
    // Most still pictures have too little new foreground for a hand.
    if moving.is_none() && area(&view.areas, foreground) <= MIN_AREA {
        return Ok(Vec::new());
    }
    let (mut surroundings, mut new) = (1u32, 0u32);
    for ((ground, inside), foreground) in view.grounds.iter().zip(inside).zip(foreground) {
        let counts = (*ground == Ground::Off) & inside;
        (surroundings, new) = (
            surroundings + u32::from(counts),
            new + u32::from(counts & foreground),
        );
    }
    let has_moved = new as f32 / surroundings as f32 > NEW_SURROUNDINGS;
    let mut marked: Vec<bool> = view
        .grounds
        .iter()
        .zip(foreground)
        .map(|(ground, foreground)| foreground & !(has_moved & (*ground == Ground::Off)))
        .collect();
    marked
        .iter_mut()
        .zip(moving.unwrap_or_default())
        .for_each(|(marked, moves)| *marked |= moves);
    let joined = grow(view, &marked, GAP)?;
    // An arm goes on beyond the picture's edge.
    let depths = distances(
        view,
        joined
            .iter()
            .zip(inside)
            .map(|(joined, inside)| joined | !inside),
    )?;
    let bytes: Vec<u8> = joined.iter().map(|cell| u8::from(*cell)).collect();
    let mut labels = Mat::default();
    let plane = Mat::new_rows_cols_with_data(view.height as i32, view.width as i32, &bytes)?;
    let count = connected_components(&plane, &mut labels, 8, CV_32S)?;
    let labels: &[i32] = labels.data_typed()?;

    let mut blobs = vec![Blob::default(); count as usize];
    for (index, cell) in view
        .cells
        .iter()
        .enumerate()
        .filter(|(index, _)| joined[*index])
    {
        let blob = &mut blobs[labels[index] as usize];
        let is_off = cell.ground == Ground::Off || !inside[index];
        blob.area += if marked[index] { cell.area } else { 0.0 };
        blob.is_outside |= is_off;
        let is_thick = depths[index] > (HALF_WRIST + GAP) * cell.scale;
        blob.area_on_board += if marked[index] && !is_off {
            cell.area
        } else {
            0.0
        };
        blob.expected_area += if marked[index] && !is_off && is_expected(index) {
            cell.area
        } else {
            0.0
        };
        blob.is_thick |= is_thick && inside[index];
        blob.is_thick_on_board |= is_thick && !is_off;
        blob.moves |= cell.is_in_play && inside[index] && moves(index);
    }
    let is_hand = |blob: &Blob| {
        // From the side, an arm can pass above the far squares with only its fingers on them.
        let reaches_in =
            blob.is_thick_on_board || (blob.is_thick && blob.area_on_board > MORE_THAN_A_PIECE);
        // A row of pieces is thick too, and looks new after a picture whose light was estimated
        // wrongly.
        let is_pieces = blob.expected_area > 0.6 * blob.area_on_board;
        blob.moves || (!is_pieces && reaches_in && blob.is_outside && blob.area > MIN_AREA)
    };
    let are_hands: Vec<bool> = blobs.iter().map(is_hand).collect();
    if !are_hands.contains(&true) {
        return Ok(Vec::new());
    }
    let hands: Vec<bool> = labels
        .iter()
        .map(|label| are_hands[*label as usize])
        .collect();
    grow(view, &hands, FRINGE - GAP)
}

fn grow(view: &View, marked: &[bool], squares: f32) -> opencv::Result<Vec<bool>> {
    let distances = distances(view, marked.iter().map(|marked| !marked))?;
    let cells = view.cells.iter().zip(distances);
    Ok(cells
        .map(|(cell, distance)| distance <= squares * cell.scale)
        .collect())
}

/// How many cells each cell is from the nearest one outside a set.
fn distances(view: &View, set: impl Iterator<Item = bool>) -> opencv::Result<Vec<f32>> {
    let bytes: Vec<u8> = set.map(u8::from).collect();
    let plane = Mat::new_rows_cols_with_data(view.height as i32, view.width as i32, &bytes)?;
    let mut distances = Mat::default();
    distance_transform(&plane, &mut distances, DIST_L2, 3, CV_32F)?;
    Ok(distances.data_typed()?.to_vec())
}
