//! Sliding the pieces, as one, into a figure's outline. Seven that stay within it must fill it,
//! whichever way they lie.

use glam::{UVec2, Vec2};

use super::{LAYOUT_SCALES, least_by, log_odds};
use crate::vision::motion::{Motion, flip};
use crate::vision::piece::{PIECES, Piece};
use crate::vision::polygon::{area, sides};

/// The table of nearest points has so many cells a unit, and reaches so many units past the figure.
const CELLS: f32 = 10.0;
const MARGIN: f32 = 1.0;

/// How far a careful copy's corners stick out, and a chance heap's: root mean squares, in units.
const DEFAULT_ERROR: f32 = 0.04;
const CHANCE_ERROR: f32 = 0.14;

/// From this error no sliding leads to a fit. A missing piece shifts the start, and so allows more.
const HOPELESS: f32 = 0.22;

/// A figure's outline, ready to be asked how far outside it a point is.
#[derive(Debug, Clone)]
pub(super) struct Outline {
    origin: Vec2,
    size: UVec2,
    /// For each cell, the way to the nearest point of the figure.
    ways_in: Vec<Vec2>,
    centre: Vec2,
    grain: f32,
}

/// Pieces slid into an outline.
#[derive(Clone, Copy)]
pub(super) struct Filling {
    /// Takes the table to the figure.
    pub motion: Motion,
    /// How far the pieces stick out, as a root mean square in units.
    pub error: f32,
}

impl Outline {
    pub fn of(pieces: &[Piece; PIECES]) -> Self {
        let outlines = pieces.map(|piece| piece.corners());
        let corners = || outlines.iter().flat_map(|outline| outline.iter().copied());
        let origin = corners().fold(Vec2::MAX, Vec2::min) - MARGIN;
        let size = ((corners().fold(Vec2::MIN, Vec2::max) + MARGIN - origin) * CELLS).as_uvec2();
        let way_in = |cell: u32| {
            let point = origin + UVec2::new(cell % size.x, cell / size.x).as_vec2() / CELLS;
            let ways = outlines
                .iter()
                .map(|outline| outline.nearest_to(point) - point);
            least_by(ways, |way| way.length_squared()).unwrap_or_default()
        };
        Self {
            origin,
            size,
            ways_in: (0..size.element_product()).map(way_in).collect(),
            centre: centre_of(pieces),
            grain: grain_of(pieces),
        }
    }

    /// The way from a point to the nearest of the figure.
    pub fn way_in(&self, point: Vec2) -> Vec2 {
        let cell = ((point - self.origin) * CELLS + 0.5)
            .as_uvec2()
            .min(self.size - 1);
        let way = self.ways_in[(cell.y * self.size.x + cell.x) as usize];
        let aside = self.origin + cell.as_vec2() / CELLS - point;
        if way == Vec2::ZERO {
            return way;
        }
        way * (1.0 + aside.dot(way) / way.length_squared().max(1e-4)).max(0.0)
    }

    /// The best way to slide the pieces in. Their sides run in eight directions, as the figure's do.
    pub fn fill(&self, seen: &[Piece]) -> Option<Filling> {
        let mut points = Vec::new();
        for corners in seen.iter().map(Piece::corners) {
            points.extend(sides(&corners).flat_map(|(from, to)| [from, from.midpoint(to)]));
        }
        let (centre, grain) = (centre_of(seen), grain_of(seen));
        let flipped: Vec<Vec2> = points.iter().copied().map(flip).collect();
        let hopeless = if seen.len() == PIECES {
            HOPELESS
        } else {
            1.5 * HOPELESS
        };
        let mut starts = Vec::new();
        for (mirrored, centre, grain) in [(false, centre, grain), (true, flip(centre), -grain)] {
            for eighth in 0..8 {
                let angle = self.grain - grain + eighth as f32 * std::f32::consts::FRAC_PI_4;
                let motion = Motion::about(centre, Vec2::from_angle(angle), self.centre);
                let points = if mirrored { &flipped } else { &points };
                let error = self.error(points, &motion, hopeless);
                starts.extend(error.map(|error| (error, mirrored, points, motion)));
            }
        }
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let slide = |(_, mirrored, points, mut motion): (f32, bool, &Vec<Vec2>, Motion)| {
            for _ in 0..8 {
                motion = self.nudged(points, &motion);
            }
            Some(Filling {
                error: self.error(points, &motion, hopeless)?,
                motion: Motion { mirrored, ..motion },
            })
        };
        least_by(starts.into_iter().take(2).filter_map(slide), |filling| {
            filling.error
        })
    }

    /// How far the points stick out, unless that is more than `most`.
    fn error(&self, points: &[Vec2], motion: &Motion, most: f32) -> Option<f32> {
        let count = points.len() as f32;
        let add = |sum: f32, &point: &Vec2| {
            let sum = sum + self.way_in(motion.apply(point)).length_squared();
            (sum < most * most * count).then_some(sum)
        };
        Some((points.iter().try_fold(0.0, add)? / count).sqrt())
    }

    fn nudged(&self, points: &[Vec2], motion: &Motion) -> Motion {
        /// Most points are inside and hold still, so the rest pull harder.
        const PULL: f32 = 2.0;
        let goal = |&point: &Vec2| {
            let now = motion.apply(point);
            (point, now + self.way_in(now) * PULL)
        };
        let goals: Vec<_> = points.iter().map(goal).collect();
        Motion::fitting(goals.iter().copied(), (LAYOUT_SCALES.1.recip().sqrt(), 1.0))
    }
}

impl Filling {
    /// The log odds against a scatter. Each missing piece leaves room for the rest to fit by chance.
    pub fn evidence(&self, pieces: &[Piece]) -> f32 {
        let covered = pieces.iter().map(|p| area(&p.corners())).sum::<f32>() / 8.0;
        log_odds(
            self.error,
            DEFAULT_ERROR,
            CHANCE_ERROR * covered * covered,
            12.0 * covered,
        )
    }
}

fn centre_of(pieces: &[Piece]) -> Vec2 {
    let weighted = pieces
        .iter()
        .map(|p| p.centre.extend(1.0) * area(&p.corners()));
    let sum: glam::Vec3 = weighted.sum();
    sum.truncate() / sum.z
}

/// The angle by which the sides are off the eight directions of the compass.
pub(in crate::vision) fn grain_of(pieces: &[Piece]) -> f32 {
    let eightfold = |p: &Piece| Vec2::from_angle(8.0 * p.turn.to_angle()) * area(&p.corners());
    pieces.iter().map(eightfold).sum::<Vec2>().to_angle() / 8.0
}
