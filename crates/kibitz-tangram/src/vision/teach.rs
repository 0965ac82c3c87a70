//! Learns a figure from the pieces in one picture.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;

use super::figure::{Figure, FigureError, MAX_OVERLAP};
use super::matching::edge_angle_of;
use super::piece::{PIECES, Piece};
use super::polygon::{least_by, outward, sides};
use super::transform::Similarity;

/// A piece within this angle of one of the eight directions was meant to lie along it: 9°.
const SNAP_ANGLE: f32 = 0.16;

/// Pieces nearer than this, in units, were meant to touch.
const GAP: f32 = 0.15;

impl Figure {
    /// The figure that these pieces make, straightened, with its gaps closed and nothing overlapping.
    pub fn taught(name: &str, seen: &[Piece]) -> Result<Self, FigureError> {
        if seen.len() != PIECES {
            return Err(FigureError(format!(
                "{} of the seven pieces can be seen; show them all, with no hand over them",
                seen.len()
            )));
        }
        let level = Similarity::about(
            Vec2::ZERO,
            Vec2::from_angle(-edge_angle_of(seen)),
            Vec2::ZERO,
        );
        let mut pieces: Vec<Piece> = seen.iter().map(|piece| piece.moved(&level)).collect();
        for piece in &mut pieces {
            let angle = piece.turn.to_angle();
            let straight = (angle / FRAC_PI_4).round() * FRAC_PI_4;
            if (angle - straight).abs() < SNAP_ANGLE {
                piece.turn = Vec2::from_angle(straight);
            }
        }
        settle(&mut pieces, GAP);
        settle(&mut pieces, -MAX_OVERLAP / 4.0);
        let corners = pieces.iter().flat_map(|piece| piece.corners().to_vec());
        let origin = corners.fold(Vec2::MAX, Vec2::min);
        for piece in &mut pieces {
            piece.centre -= origin;
        }
        Self::new(name, &pieces)
    }
}

/// Moves each pair of pieces that overlap, or are nearer than `reach`, until they just touch.
fn settle(pieces: &mut [Piece], reach: f32) {
    const ROUNDS: usize = 200;
    let pairs = (0..PIECES).flat_map(|one| (0..one).map(move |two| (one, two)));
    for (one, two) in pairs.cycle().take(ROUNDS * 21) {
        let (a, b) = (pieces[one].corners(), pieces[two].corners());
        let overlap = a.overlap(&b);
        if overlap > -reach {
            let ways = sides(&a)
                .chain(sides(&b))
                .map(|(from, to)| outward(from, to));
            let parting = |way: &Vec2| a.overlap(&b.map(|corner| corner + *way * MAX_OVERLAP));
            let way = least_by(ways.flat_map(|way| [way, -way]), parting).unwrap_or_default();
            pieces[one].centre -= way * overlap / 4.0;
            pieces[two].centre += way * overlap / 4.0;
        }
    }
}
