//! Finds glare that was not there when the board was learnt.
//!
//! Glare lifts black to grey and varies between the nodes, so correcting the light leaves patches
//! that look like pieces. Cells in glare therefore get a low weight.

use super::appearance::Appearance;
use super::light::Shift;
use super::median::median;
use super::nodes::{NODES, NODES_PER_SIDE, spread};
use super::plane::LogColour;
use super::view::View;
use crate::vision::lanes::*;

/// The weight of a cell in glare: enough for a real move to show, too little for a false one.
const GLARE_WEIGHT: f32 = 0.2;
/// A piece can disturb a node or two, but glare is wider.
const MIN_NODES: usize = 3;
/// The least rise in log brightness that glare causes, even on a light square.
const MIN_BRIGHTENING: f32 = 0.02;

/// Where glare lies in one picture.
#[derive(Clone, Default)]
pub(super) struct Glare {
    /// 1 at each node that it lies on; `None` without glare.
    lit: Option<Box<[LogColour; NODES]>>,
}

impl Glare {
    /// Finds glare from the shift of the light at each node.
    pub fn find(measured: &[Option<Shift>], appearance: &Appearance) -> Self {
        let washed = washed_nodes(measured, appearance);
        if washed.len() < MIN_NODES {
            return Self::default();
        }
        let steps = |a: usize, b: usize| {
            let across = (a % NODES_PER_SIDE).abs_diff(b % NODES_PER_SIDE);
            across.max((a / NODES_PER_SIDE).abs_diff(b / NODES_PER_SIDE))
        };
        // A node that pieces cover is like its neighbours.
        let is_lit = |node: usize| {
            let reach = usize::from(measured[node].is_none());
            washed.iter().any(|other| steps(node, *other) <= reach)
        };
        let lit = std::array::from_fn(|node| LogColour::splat(f32::from(is_lit(node))));
        Self {
            lit: Some(Box::new(lit)),
        }
    }

    /// The weight of each cell in a block, up to 1, and whether glare covers it.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, view: &View, at: usize) -> (f32x8<S>, mask32x8<S>) {
        let share = match &self.lit {
            Some(lit) => (spread(simd, lit, view.block_ends[at / LANES]).0 * 2.0).min(1.0),
            None => splat(simd, 0.0),
        };
        (1.0 + share * (GLARE_WEIGHT - 1.0), share.simd_gt(0.5))
    }

    /// Takes the cells that it covers out of a set.
    pub fn leave_out(&self, view: &View, cells: &mut [bool]) {
        if self.lit.is_some() {
            vectorised!(|simd| for at in blocks(view.len()) {
                store_flags(
                    load_flags(simd, cells, at) & !self.at(simd, view, at).1,
                    cells,
                    at,
                );
            });
        }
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
            even.min(odd) > MIN_BRIGHTENING
                && (odd - even) * contrast.signum() > 0.1 + 0.15 * contrast.abs()
        })
    };
    (0..NODES).filter(is_washed).collect()
}
