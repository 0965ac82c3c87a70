//! Aligns a figure with the pieces, corner to corner. Unlike distances, this sees each piece's
//! rotation.

use glam::Vec2;

use super::{LAYOUT_SCALES, least_by};
use crate::vision::piece::{PIECES, Piece, Shape, corner_error};
use crate::vision::polygon::Polygon;
use crate::vision::transform::{Similarity, flip};

/// The log odds that a piece exactly in its place gives.
const IN_PLACE: f32 = 4.5;

/// The error of the corners, in units, at which a piece's evidence starts to fall.
const TOLERANCE: f32 = 0.36;

/// From this error on, a piece counts as not in its place.
const ELSEWHERE: f32 = 0.75;

/// The log odds of a piece that waits beside the figure, and of one built in where it does not belong.
const WAITING: f32 = -0.7;
const BUILT_IN_WRONGLY: f32 = -2.5;

/// A piece this near to one that is in place, in units, has been put there on purpose.
const TOUCHING: f32 = 0.15;

/// A figure laid over the pieces.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Maps the figure to the table.
    pub transform: Similarity,
    /// For each piece seen, its place in the figure and the error of its corners.
    pub places: [Option<(usize, f32)>; PIECES],
    /// The log odds against a scatter.
    pub evidence: f32,
}

/// The best alignment in which the figure shares one piece with the table, among those that bring
/// at least `fewest` pieces near to a place.
pub(super) fn best(seen: &[Piece], figure: &[Piece; PIECES], fewest: usize) -> Option<Placement> {
    let outlines: Vec<Polygon> = seen.iter().map(Piece::corners).collect();
    let mut tries = Vec::new();
    for mirrored in [false, true] {
        let slots = figure.map(|slot| if mirrored { slot.mirrored() } else { slot });
        let trial = Aligner {
            seen,
            outlines: &outlines,
            slots: slots.map(|slot| (slot, slot.corners())),
        };
        // A square fits in too many ways, so the other pieces anchor the figure.
        let anchors = seen
            .iter()
            .filter(|p| p.shape != Shape::Square || seen.len() == 1);
        for (piece, slot) in anchors.flat_map(|piece| slots.iter().map(move |slot| (piece, slot))) {
            if (piece.shape, piece.flipped) != (slot.shape, slot.flipped) {
                continue;
            }
            for same in piece.shape.symmetries() {
                let turn = same.rotate(piece.turn).rotate(flip(slot.turn));
                let transform = Similarity::about(slot.centre, turn, piece.centre);
                if trial.count_near(&transform) < fewest {
                    continue;
                }
                let mut placement = trial.settle(transform);
                placement.transform.mirrored = mirrored;
                tries.push(placement);
            }
        }
    }
    // The first wins a tie, regardless of rounding, so that the choice is stable from frame to
    // frame.
    let rank = |(at, placement): &(usize, Placement)| *at as f32 * 1e-3 - placement.evidence;
    least_by(tries.into_iter().enumerate(), rank).map(|(_, placement)| placement)
}

struct Aligner<'a> {
    seen: &'a [Piece],
    outlines: &'a [Polygon],
    slots: [(Piece, Polygon); PIECES],
}

impl Aligner<'_> {
    fn count_near(&self, transform: &Similarity) -> usize {
        let is_met = |(slot, _): &&(Piece, Polygon)| {
            let centre = transform.apply(slot.centre);
            self.seen
                .iter()
                .any(|piece| is_near(piece, slot.shape, centre))
        };
        self.slots.iter().filter(is_met).count()
    }

    /// Alternates between pairing pieces with places and fitting the figure to them.
    fn settle(&self, mut transform: Similarity) -> Placement {
        let mut pairs = self.pair(&transform);
        let mut fitted = 1;
        while pairs.iter().flatten().count() > fitted {
            fitted = pairs.iter().flatten().count();
            let corners = pairs.iter().flatten().flat_map(|(slot, _, corners)| {
                self.slots[*slot]
                    .1
                    .iter()
                    .copied()
                    .zip(corners.iter().copied())
            });
            transform = Similarity::fitting(corners, LAYOUT_SCALES);
            pairs = self.pair(&transform);
        }
        let places = pairs.map(|pair| pair.map(|(slot, error, _)| (slot, error)));
        Placement {
            transform,
            places,
            evidence: self.weigh(&places),
        }
    }

    /// For each piece its place, its error, and its corners in the order of the place's.
    fn pair(&self, transform: &Similarity) -> [Option<(usize, f32, Polygon)>; PIECES] {
        let mut pairs = [None; PIECES];
        for (slot, (ideal, corners)) in self.slots.iter().enumerate() {
            let centre = transform.apply(ideal.centre);
            let near =
                self.seen.iter().enumerate().filter(|(at, piece)| {
                    is_near(piece, ideal.shape, centre) && pairs[*at].is_none()
                });
            let error =
                |at: usize| corner_error(&corners.map(|c| transform.apply(c)), &self.outlines[at]);
            let best = least_by(near.map(|(at, _)| (at, error(at))), |(_, (error, _))| {
                *error
            });
            if let Some((at, (error, corners))) = best.filter(|(_, (e, _))| *e < ELSEWHERE) {
                pairs[at] = Some((slot, error, corners));
            }
        }
        pairs
    }

    fn weigh(&self, places: &[Option<(usize, f32)>; PIECES]) -> f32 {
        let placed = || {
            self.outlines
                .iter()
                .zip(places)
                .filter(|(_, p)| p.is_some())
        };
        let count = placed().count();
        let odds = |(outline, place): (&Polygon, &Option<(usize, f32)>)| match place {
            Some((_, error)) => IN_PLACE - 4.0 * (error / TOLERANCE).powi(2).ln_1p(),
            // With fewer than three in place, the distance test is not worth its cost.
            None if count < 3 => BUILT_IN_WRONGLY,
            None if placed().any(|(other, _)| other.overlap(outline) > -TOUCHING) => {
                BUILT_IN_WRONGLY
            }
            None => WAITING,
        };
        // The anchor piece is in place for any figure, so it is no evidence.
        self.outlines.iter().zip(places).map(odds).sum::<f32>() - IN_PLACE
    }
}

fn is_near(piece: &Piece, shape: Shape, centre: Vec2) -> bool {
    piece.shape == shape && piece.centre.distance_squared(centre) < ELSEWHERE * ELSEWHERE
}
