//! Finds which 8×8 squares of a lattice are the board, and scores them.

use glam::{DVec2, IVec2};

use super::lattice::Lattice;
use super::patch::{AffinePatch, block, parity};
use super::pyramid::Pyramid;

/// Where along an edge the step across it is read, in squares from its middle.
const ALONG_EDGE: [f64; 6] = [-0.42, -0.3, -0.1, 0.1, 0.3, 0.42];
/// How far to each side, in squares: more than a printed line's width, less than to a piece's base.
const ACROSS_EDGE: f64 = 0.1;
/// The share of the board's contrast at which a step counts in full.
const FULL_STEP: f32 = 0.5;
/// The evidence below which an edge contradicts the pattern along most of its length.
const CONTRARY_EDGE: f32 = -0.5;

/// The best place for a board on a lattice.
#[derive(Debug, Clone, Copy)]
pub(super) struct BoardWindow {
    /// The node at the board's first corner.
    pub origin: IVec2,
    /// The mean evidence of the 112 inner edges: 1 for a bare board, 0 for anything unchequered.
    pub score: f32,
    /// How much more chequered the faintest outer row is than the row that would replace it if the
    /// window slid by one. It is zero for an endless floor and for a part of a board.
    pub margin: f32,
    /// The evidence of the most chequered row just outside.
    pub beyond: f32,
    /// The score of the less chequered half. It is low for a folded board.
    pub weaker_half: f32,
    /// The share of the inner edges that step the wrong way, as they do in a random mosaic.
    pub contrary: f32,
}

/// The evidence of each square's two edges towards the origin.
struct Edges {
    first: IVec2,
    columns: i32,
    evidence: Vec<[f32; 2]>,
}

impl Edges {
    /// The edge crossed on entering `square` along `axis`.
    fn entering(&self, square: IVec2, axis: usize) -> f32 {
        let at = square - self.first;
        self.evidence[(at.y * self.columns + at.x) as usize][axis]
    }

    /// The mean of the seven edges inside eight squares that run along `axis`.
    fn row(&self, start: IVec2, axis: usize) -> f32 {
        let edge = |k: i32| self.entering(start + IVec2::AXES[axis] * k, axis);
        (1..8).map(edge).sum::<f32>() / 7.0
    }

    fn window(&self, origin: IVec2) -> BoardWindow {
        let mut window = BoardWindow {
            origin,
            score: 0.0,
            margin: f32::INFINITY,
            beyond: 0.0,
            weaker_half: f32::INFINITY,
            contrary: 0.0,
        };
        for axis in 0..2 {
            let row = |k: i32| self.row(origin + IVec2::AXES[1 - axis] * k, axis);
            for half in [0..4, 4..8].map(|rows| rows.map(row).sum::<f32>() / 4.0) {
                window.score += half / 4.0;
                window.weaker_half = window.weaker_half.min(half);
            }
            let contrary = block(origin + IVec2::AXES[axis], origin + 7)
                .filter(|&square| self.entering(square, axis) < CONTRARY_EDGE);
            window.contrary += contrary.count() as f32 / 112.0;
            window.margin = window.margin.min(row(0) - row(8)).min(row(7) - row(-1));
            window.beyond = window.beyond.max(row(-1)).max(row(8));
        }
        window
    }
}

/// Slides a board over the lattice, keeping the middle of its crossings inside.
pub(super) fn best(pyramid: &Pyramid, lattice: &Lattice) -> Option<BoardWindow> {
    let nodes = lattice.crossings.iter().map(|crossing| crossing.node);
    let middle = nodes.sum::<IVec2>() / lattice.crossings.len().max(1) as i32;
    let (lowest, highest) = (middle - 7, middle - 1);
    let (first, last) = (lowest - 1, highest + 8);
    let both = |square| [0, 1].map(|axis| evidence(pyramid, lattice, square, axis).unwrap_or(0.0));
    let edges = Edges {
        first,
        columns: last.x - first.x + 1,
        evidence: block(first, last).map(both).collect(),
    };
    let windows: Vec<BoardWindow> = block(lowest, highest)
        .map(|origin| edges.window(origin))
        .collect();
    let rough = windows
        .iter()
        .max_by(|a, b| a.score.total_cmp(&b.score))?
        .origin;
    // A frame of a middle tone has edges towards the board like a row of squares, but none along
    // itself.
    windows
        .into_iter()
        .filter(|window| (window.origin - rough).abs().max_element() <= 1)
        .max_by(|a, b| a.margin.total_cmp(&b.margin))
}

/// From -1 to 1: how far the colour steps across an edge as the chequer pattern says it should.
fn evidence(pyramid: &Pyramid, lattice: &Lattice, square: IVec2, axis: usize) -> Option<f32> {
    let (across, along) = (DVec2::AXES[axis], DVec2::AXES[1 - axis]);
    let patch = AffinePatch::new(pyramid, &lattice.grid, square.as_dvec2() + along / 2.0)?;
    let expected = lattice.contrast * parity(square);
    let at = |offset: f64| {
        let side = |sign: f64| patch.colour(along * offset + across * sign * ACROSS_EDGE);
        let step = side(1.0)? - side(-1.0)?;
        let share = step.dot(expected) / expected.length_squared();
        let similarity = step.try_normalize()?.dot(expected.normalize()).powi(2);
        Some((share / FULL_STEP).clamp(-1.0, 1.0) * similarity)
    };
    Some(ALONG_EDGE.into_iter().filter_map(at).sum::<f32>() / ALONG_EDGE.len() as f32)
}
