//! Fits the pieces, as one rigid group, into a figure's outline. Seven pieces that stay inside it
//! must fill it, however they are arranged.

use glam::{UVec2, Vec2};

use super::{LAYOUT_SCALES, least_by, log_odds};
use crate::vision::piece::{PIECES, Piece};
use crate::vision::polygon::{area, sides};
use crate::vision::transform::{Similarity, flip};

/// The distance field has this many cells per unit, and extends this many units past the figure.
const CELLS: f32 = 10.0;
const MARGIN: f32 = 1.0;

/// How far the corners stick out for a careful copy, and for a random heap. RMS, in units.
const TYPICAL_ERROR: f32 = 0.04;
const CHANCE_ERROR: f32 = 0.14;

/// A start with this error never converges to a fit. More is allowed if a piece is missing.
const MAX_INITIAL_ERROR: f32 = 0.22;

/// A figure's outline, as a distance field.
#[derive(Debug, Clone)]
pub(super) struct FigureOutline {
    origin: Vec2,
    size: UVec2,
    /// For each cell, the offset to the nearest point of the figure.
    offsets: Vec<Vec2>,
    centre: Vec2,
    edge_angle: f32,
}

/// Pieces slid into an outline.
#[derive(Clone, Copy)]
pub(super) struct OutlineFit {
    /// Maps the table to the figure.
    pub transform: Similarity,
    /// How far the pieces stick out, as a root mean square in units.
    pub error: f32,
}

impl FigureOutline {
    pub fn of(pieces: &[Piece; PIECES]) -> Self {
        let outlines = pieces.map(|piece| piece.corners());
        let corners = || outlines.iter().flat_map(|outline| outline.iter().copied());
        let origin = corners().fold(Vec2::MAX, Vec2::min) - MARGIN;
        let size = ((corners().fold(Vec2::MIN, Vec2::max) + MARGIN - origin) * CELLS).as_uvec2();
        let offset_to_figure = |cell: u32| {
            let point = origin + UVec2::new(cell % size.x, cell / size.x).as_vec2() / CELLS;
            let ways = outlines
                .iter()
                .map(|outline| outline.nearest_to(point) - point);
            least_by(ways, |way| way.length_squared()).unwrap_or_default()
        };
        Self {
            origin,
            size,
            offsets: (0..size.element_product()).map(offset_to_figure).collect(),
            centre: centre_of(pieces),
            edge_angle: edge_angle_of(pieces),
        }
    }

    /// The offset from a point to the nearest point of the figure.
    pub fn offset_to_figure(&self, point: Vec2) -> Vec2 {
        let cell = ((point - self.origin) * CELLS + 0.5)
            .as_uvec2()
            .min(self.size - 1);
        let way = self.offsets[(cell.y * self.size.x + cell.x) as usize];
        let aside = self.origin + cell.as_vec2() / CELLS - point;
        if way == Vec2::ZERO {
            return way;
        }
        way * (1.0 + aside.dot(way) / way.length_squared().max(1e-4)).max(0.0)
    }

    /// The best fit of the pieces into the outline. Their sides run in eight directions, as the
    /// figure's do.
    pub fn fill(&self, seen: &[Piece]) -> Option<OutlineFit> {
        let mut points = Vec::new();
        for corners in seen.iter().map(Piece::corners) {
            points.extend(sides(&corners).flat_map(|(from, to)| [from, from.midpoint(to)]));
        }
        let (centre, edge_angle) = (centre_of(seen), edge_angle_of(seen));
        let flipped: Vec<Vec2> = points.iter().copied().map(flip).collect();
        let hopeless = if seen.len() == PIECES {
            MAX_INITIAL_ERROR
        } else {
            1.5 * MAX_INITIAL_ERROR
        };
        let mut starts = Vec::new();
        for (mirrored, centre, edge_angle) in [
            (false, centre, edge_angle),
            (true, flip(centre), -edge_angle),
        ] {
            for eighth in 0..8 {
                let angle =
                    self.edge_angle - edge_angle + eighth as f32 * std::f32::consts::FRAC_PI_4;
                let transform = Similarity::about(centre, Vec2::from_angle(angle), self.centre);
                let points = if mirrored { &flipped } else { &points };
                let error = self.error(points, &transform, hopeless);
                starts.extend(error.map(|error| (error, mirrored, points, transform)));
            }
        }
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let slide = |(_, mirrored, points, mut transform): (f32, bool, &Vec<Vec2>, Similarity)| {
            for _ in 0..8 {
                transform = self.nudged(points, &transform);
            }
            Some(OutlineFit {
                error: self.error(points, &transform, hopeless)?,
                transform: Similarity {
                    mirrored,
                    ..transform
                },
            })
        };
        least_by(starts.into_iter().take(2).filter_map(slide), |filling| {
            filling.error
        })
    }

    /// How far the points stick out, unless that is more than `most`.
    fn error(&self, points: &[Vec2], transform: &Similarity, most: f32) -> Option<f32> {
        let count = points.len() as f32;
        let add = |sum: f32, &point: &Vec2| {
            let sum = sum
                + self
                    .offset_to_figure(transform.apply(point))
                    .length_squared();
            (sum < most * most * count).then_some(sum)
        };
        Some((points.iter().try_fold(0.0, add)? / count).sqrt())
    }

    fn nudged(&self, points: &[Vec2], transform: &Similarity) -> Similarity {
        /// Most points are inside and pull in no direction, so the rest get a larger step.
        const PULL: f32 = 2.0;
        let goal = |&point: &Vec2| {
            let now = transform.apply(point);
            (point, now + self.offset_to_figure(now) * PULL)
        };
        let goals: Vec<_> = points.iter().map(goal).collect();
        Similarity::fitting(goals.iter().copied(), (LAYOUT_SCALES.1.recip().sqrt(), 1.0))
    }
}

impl OutlineFit {
    /// The log odds against a scatter. Each missing piece leaves room for the rest to fit by chance.
    pub fn evidence(&self, pieces: &[Piece]) -> f32 {
        let covered = pieces.iter().map(|p| area(&p.corners())).sum::<f32>() / 8.0;
        log_odds(
            self.error,
            TYPICAL_ERROR,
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
pub(in crate::vision) fn edge_angle_of(pieces: &[Piece]) -> f32 {
    let eightfold = |p: &Piece| Vec2::from_angle(8.0 * p.turn.to_angle()) * area(&p.corners());
    pieces.iter().map(eightfold).sum::<Vec2>().to_angle() / 8.0
}
