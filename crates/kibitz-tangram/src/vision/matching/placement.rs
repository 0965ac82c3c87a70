//! Laying a figure over the pieces, corner on corner. Unlike distances, this sees how each is turned.

use glam::Vec2;

use super::{LAYOUT_SCALES, least_by};
use crate::vision::motion::{Motion, flip};
use crate::vision::piece::{PIECES, Piece, Shape, corner_error};
use crate::vision::polygon::Polygon;

/// The log odds that a piece exactly in its place gives.
const IN_PLACE: f32 = 4.5;

/// The error of the corners, in units, at which a piece begins to tell less.
const TOLERANCE: f32 = 0.36;

/// From this error on a piece is somewhere else.
const ELSEWHERE: f32 = 0.75;

/// The log odds of a piece that waits beside the figure, and of one built in where it does not belong.
const WAITING: f32 = -0.7;
const BUILT_IN_WRONGLY: f32 = -2.5;

/// A piece this near to one that is in place, in units, has been put there on purpose.
const TOUCHING: f32 = 0.15;

/// A figure laid over the pieces.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Takes the figure to the table.
    pub motion: Motion,
    /// For each piece seen, its place in the figure and the error of its corners.
    pub places: [Option<(usize, f32)>; PIECES],
    /// The log odds against a scatter.
    pub evidence: f32,
}

/// The best of the ways to lay a figure so that it shares one piece with the table, among those that
/// bring at least `fewest` pieces near to a place.
pub(super) fn best(seen: &[Piece], figure: &[Piece; PIECES], fewest: usize) -> Option<Placement> {
    let outlines: Vec<Polygon> = seen.iter().map(Piece::corners).collect();
    let mut tries = Vec::new();
    for mirrored in [false, true] {
        let slots = figure.map(|slot| if mirrored { slot.mirrored() } else { slot });
        let trial = Trial {
            seen,
            outlines: &outlines,
            slots: slots.map(|slot| (slot, slot.corners())),
        };
        // A square fits in four ways and a wrong way in each, so the others anchor the figure.
        let anchors = seen
            .iter()
            .filter(|p| p.shape != Shape::Square || seen.len() == 1);
        for (piece, slot) in anchors.flat_map(|piece| slots.iter().map(move |slot| (piece, slot))) {
            if (piece.shape, piece.flipped) != (slot.shape, slot.flipped) {
                continue;
            }
            for same in piece.shape.symmetries() {
                let turn = same.rotate(piece.turn).rotate(flip(slot.turn));
                let motion = Motion::about(slot.centre, turn, piece.centre);
                if trial.count_near(&motion) < fewest {
                    continue;
                }
                let mut placement = trial.settle(motion);
                placement.motion.mirrored = mirrored;
                tries.push(placement);
            }
        }
    }
    // Of equals the first wins, whatever the rounding, so that the choice holds from frame to frame.
    let rank = |(at, placement): &(usize, Placement)| *at as f32 * 1e-3 - placement.evidence;
    least_by(tries.into_iter().enumerate(), rank).map(|(_, placement)| placement)
}

struct Trial<'a> {
    seen: &'a [Piece],
    outlines: &'a [Polygon],
    slots: [(Piece, Polygon); PIECES],
}

impl Trial<'_> {
    fn count_near(&self, motion: &Motion) -> usize {
        let is_met = |(slot, _): &&(Piece, Polygon)| {
            let centre = motion.apply(slot.centre);
            self.seen
                .iter()
                .any(|piece| is_near(piece, slot.shape, centre))
        };
        self.slots.iter().filter(is_met).count()
    }

    /// Pairs pieces with places and fits the figure to them, in turn.
    fn settle(&self, mut motion: Motion) -> Placement {
        let mut pairs = self.pair(&motion);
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
            motion = Motion::fitting(corners, LAYOUT_SCALES);
            pairs = self.pair(&motion);
        }
        let places = pairs.map(|pair| pair.map(|(slot, error, _)| (slot, error)));
        Placement {
            motion,
            places,
            evidence: self.weigh(&places),
        }
    }

    /// For each piece its place, its error, and its corners in the order of the place's.
    fn pair(&self, motion: &Motion) -> [Option<(usize, f32, Polygon)>; PIECES] {
        let mut pairs = [None; PIECES];
        for (slot, (ideal, corners)) in self.slots.iter().enumerate() {
            let centre = motion.apply(ideal.centre);
            let near =
                self.seen.iter().enumerate().filter(|(at, piece)| {
                    is_near(piece, ideal.shape, centre) && pairs[*at].is_none()
                });
            let error =
                |at: usize| corner_error(&corners.map(|c| motion.apply(c)), &self.outlines[at]);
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
            // Fewer than three tell too little for the rest to be worth a look.
            None if count < 3 => BUILT_IN_WRONGLY,
            None if placed().any(|(other, _)| other.overlap(outline) > -TOUCHING) => {
                BUILT_IN_WRONGLY
            }
            None => WAITING,
        };
        // The first piece is in place whatever the figure.
        self.outlines.iter().zip(places).map(odds).sum::<f32>() - IN_PLACE
    }
}

fn is_near(piece: &Piece, shape: Shape, centre: Vec2) -> bool {
    piece.shape == shape && piece.centre.distance_squared(centre) < ELSEWHERE * ELSEWHERE
}
