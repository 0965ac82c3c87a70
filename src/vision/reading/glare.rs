//! Finding glare that was not there when the board was learnt.
//!
//! It lifts black to grey and is patchier than the nodes, so dividing out the light leaves things
//! that look like pieces. What a cell in it says therefore counts for little.

use super::appearance::Appearance;
use super::light::{Shift, between_nodes, measure};
use super::plane::{Colour, median};
use super::sampling::Sample;
use super::silhouettes::Cover;
use super::view::{NODES, NODES_A_SIDE, View};

/// What a cell in glare counts for: a move still shows, and a phantom no longer pays for one.
const WORTH_IN_GLARE: f32 = 0.2;
/// A piece can upset a node or two; glare is wider.
const FEWEST_NODES: usize = 3;
/// The logarithm by which glare brightens even a light square, which is near white already.
const LEAST_BRIGHTENING: f32 = 0.02;

/// Where glare lies in one picture.
#[derive(Default)]
pub(super) struct Glare {
    /// What each cell counts for; empty without glare.
    worth: Vec<f32>,
}

impl Glare {
    pub fn find(view: &View, sample: &Sample, appearance: &Appearance, cover: &Cover) -> Self {
        let measured = measure(view, sample, appearance, cover);
        let washed = washed_nodes(&measured, appearance);
        if washed.len() < FEWEST_NODES {
            return Self::default();
        }
        let steps = |a: usize, b: usize| {
            let across = (a % NODES_A_SIDE).abs_diff(b % NODES_A_SIDE);
            across.max((a / NODES_A_SIDE).abs_diff(b / NODES_A_SIDE))
        };
        // A node that pieces cover is like its neighbours.
        let is_lit = |node: usize| {
            let reach = usize::from(measured[node].is_none());
            washed.iter().any(|other| steps(node, *other) <= reach)
        };
        let lit: Vec<[Colour; 1]> = (0..NODES)
            .map(|node| [Colour::splat(f32::from(is_lit(node)))])
            .collect();
        Self {
            worth: (view.cells.iter())
                .map(|cell| (2.0 * between_nodes(&lit, cell.place)[0].x).min(1.0))
                .map(|share| 1.0 + (WORTH_IN_GLARE - 1.0) * share)
                .collect(),
        }
    }

    /// What a cell counts for, up to 1.
    pub fn worth(&self, index: usize) -> f32 {
        self.worth.get(index).copied().unwrap_or(1.0)
    }

    pub fn covers(&self, index: usize) -> bool {
        self.worth(index) < (1.0 + WORTH_IN_GLARE) / 2.0
    }
}

/// The nodes at which both kinds of square are brighter than elsewhere, and the darker by far.
fn washed_nodes(measured: &[Option<Shift>], appearance: &Appearance) -> Vec<usize> {
    let usual = [0, 1].map(|kind| {
        let shifts = measured.iter().flatten().map(|shift| shift[kind].x);
        median(&mut shifts.collect::<Vec<_>>())
    });
    let contrast = appearance.squares[0].x - appearance.squares[1].x;
    let is_washed = |node: &usize| {
        measured[*node].is_some_and(|shift| {
            let [even, odd] = [0, 1].map(|kind| shift[kind].x - usual[kind]);
            even.min(odd) > LEAST_BRIGHTENING
                && (odd - even) * contrast.signum() > 0.1 + 0.15 * contrast.abs()
        })
    };
    (0..NODES).filter(is_washed).collect()
}
