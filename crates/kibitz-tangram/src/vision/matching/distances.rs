//! The 21 distances between the pieces' centres.

use super::{LAYOUT_SCALES, PLACEMENT_ERROR, log_odds};
use crate::vision::piece::{PIECES, Piece};

/// The error, in units, of a random heap of pieces against its best figure.
const CHANCE_ERROR: f32 = 0.62;

/// The penalty in log odds for each piece that is left out as misplaced.
const LEFT_OUT_PENALTY: f32 = 1.5;

/// For each two pieces, the distance between their centres.
pub(super) type Distances = [[f32; PIECES]; PIECES];

pub(super) fn distances(pieces: &[Piece]) -> Distances {
    let mut table = Distances::default();
    for (row, one) in table.iter_mut().zip(pieces) {
        for (distance, other) in row.iter_mut().zip(pieces) {
            *distance = one.centre.distance(other.centre);
        }
    }
    table
}

/// The log odds of a figure against a random scatter, from the RMS error over the pairs that are
/// present. Identical pieces are tried both ways, and the worst pieces are left out one by one.
pub(super) fn evidence(seen: &[Piece], figure: &[Piece], ideal: &Distances) -> f32 {
    let measured = distances(seen);
    let mut best = f32::NEG_INFINITY;
    for slots in assignments(seen, figure) {
        let error = |kept: u8| rms_error(kept, &measured, ideal, &slots);
        let mut kept = (1_u8 << seen.len()) - 1;
        for count in (3..=seen.len()).rev() {
            // Translation and rotation use up three degrees of freedom.
            let freedoms = (2 * count - 3) as f32;
            let odds = log_odds(error(kept), PLACEMENT_ERROR, CHANCE_ERROR, freedoms);
            best = best.max(odds - LEFT_OUT_PENALTY * (seen.len() - count) as f32);
            let fewer = (0..seen.len())
                .map(|at| kept & !(1 << at))
                .filter(|&k| k != kept);
            kept = super::least_by(fewer, |&kept| error(kept)).unwrap_or(kept);
        }
    }
    best
}

/// The four ways to give each piece a place in the figure. Both lists are in order of shape.
fn assignments(seen: &[Piece], figure: &[Piece]) -> [[usize; PIECES]; 4] {
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(large, small)| {
        let mut slots = [0; PIECES];
        for (at, piece) in seen.iter().enumerate() {
            let first = figure.partition_point(|slot| slot.shape < piece.shape);
            let is_second = usize::from(at > 0 && seen[at - 1].shape == piece.shape);
            slots[at] = match (piece.shape.in_a_set(), first) {
                (1, _) => first,
                (_, 0) => is_second ^ large,
                _ => first + (is_second ^ small),
            };
        }
        slots
    })
}

/// The error over the pieces whose bits are set, at the size that fits best.
fn rms_error(kept: u8, measured: &Distances, ideal: &Distances, slots: &[usize; PIECES]) -> f32 {
    let (mut mm, mut mi, mut ii, mut pairs) = (0.0, 0.0, 0.0, 0.0);
    let members = |below: usize| (0..below).filter(move |at| kept & (1 << at) != 0);
    for one in members(PIECES) {
        for two in members(one) {
            let (m, i) = (measured[one][two], ideal[slots[one]][slots[two]]);
            (mm, mi, ii, pairs) = (mm + m * m, mi + m * i, ii + i * i, pairs + 1.0);
        }
    }
    let scale: f32 = (mi / ii).clamp(LAYOUT_SCALES.0, LAYOUT_SCALES.1);
    ((mm - 2.0 * scale * mi + scale * scale * ii).max(0.0) / pairs).sqrt()
}
