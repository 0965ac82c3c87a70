//! From a picture of a board to the cost of each piece on each square.

use glam::DVec3;
use shakmaty::{Bitboard, ByRole, Color, Square};

use super::known_set::Examples;
use super::network::{CLASSES, COVERED, EMPTY, Output};
use super::sides::lightness_by_set;
use super::viewpoint::{outputs, upright_outputs};
use crate::placement::{PIECES, SquareCosts};
use crate::vision::Grid;
use kibitz_capture::Picture;

/// Each class's share of the training crops, which the network's odds include.
const TRAINING_SHARES: [f32; CLASSES] = [0.21, 0.21, 0.11, 0.11, 0.11, 0.11, 0.11, 0.03];
/// The network is surer of real sets than it should be.
const LOGIT_WEIGHT: f32 = 0.85;
/// One can fool it however sure it is, so the cost of a kind levels off at this.
const MAX_KIND_COST: f32 = 8.0;
/// The most that it costs to differ on whether a square has a piece, or on that piece's side.
const MAX_OCCUPANCY_COST: f32 = 10.0;
/// The log odds from which a piece counts as seen. A square that is hidden has about none.
const PIECE_SEEN: f32 = 1.0;

pub(crate) struct Recognition {
    /// For a1 to h8. White's pieces are the lighter ones.
    pub costs: [SquareCosts; 64],
    /// The squares under an arm.
    pub covered: Bitboard,
}

/// The log likelihood of each class, up to a constant.
fn likelihoods(output: &Output, examples: &Examples) -> [f32; CLASSES] {
    let taught = examples.support(output);
    std::array::from_fn(|class| {
        LOGIT_WEIGHT * output.logits[class] - TRAINING_SHARES[class].ln() + taught[class]
    })
}

/// The best kind's log likelihood, and how far each kind is behind it.
fn kind_costs(likelihoods: &[f32; CLASSES]) -> (f32, ByRole<f32>) {
    let of_role = ByRole::new_with(|role| likelihoods[role as usize]);
    let best = of_role.into_iter().fold(f32::MIN, f32::max);
    (
        best,
        of_role.map(|own| MAX_KIND_COST * ((best - own) / MAX_KIND_COST).tanh()),
    )
}

pub(crate) fn recognise(picture: &Picture, grid: &Grid, examples: &Examples) -> Recognition {
    let outputs = upright_outputs(picture, grid, Bitboard::FULL);
    let lightness = lightness_by_set(&outputs);
    let is_covered = |square: &Square| outputs[usize::from(*square)].class() == COVERED;
    let covered: Bitboard = Square::ALL.into_iter().filter(is_covered).collect();
    let costs = Square::ALL.map(|square| {
        if covered.contains(square) {
            return SquareCosts::default();
        }
        let likelihoods = likelihoods(&outputs[usize::from(square)], examples);
        let (best, kinds) = kind_costs(&likelihoods);
        let limited = |odds: f32| odds.clamp(0.0, MAX_OCCUPANCY_COST);
        let (occupied, light) = (best - likelihoods[EMPTY], lightness[usize::from(square)]);
        PIECES.map(|piece| match piece {
            None => limited(occupied),
            Some(piece) => {
                let side = limited(if piece.color == Color::White {
                    -light
                } else {
                    light
                });
                limited(-occupied) + kinds[piece.role] + side
            }
        })
    });
    Recognition { costs, covered }
}

/// The cost of each kind on some squares, or `None` where no piece is seen.
pub(crate) fn kinds(
    (picture, grid): (&Picture, &Grid),
    camera: DVec3,
    squares: Bitboard,
    examples: &Examples,
) -> Vec<(Square, Option<ByRole<f32>>)> {
    let of_output = |output: Output| {
        let likelihoods = likelihoods(&output, examples);
        let (best, kinds) = kind_costs(&likelihoods);
        (best > likelihoods[EMPTY].max(likelihoods[COVERED]) + PIECE_SEEN).then_some(kinds)
    };
    let outputs = outputs(picture, grid, camera, squares).into_iter();
    squares.into_iter().zip(outputs.map(of_output)).collect()
}
