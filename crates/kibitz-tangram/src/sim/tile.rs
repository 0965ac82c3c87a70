//! One piece of wood.

use glam::{Affine2, Vec2, vec2};
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) enum TileShape {
    Large,
    Medium,
    Small,
    Square,
    Parallelogram,
}

pub(super) const SET: [TileShape; 7] = {
    use TileShape::*;
    [Large, Large, Medium, Small, Small, Square, Parallelogram]
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SimulatedPiece {
    pub cut: TileShape,
    /// Which of the set's seven it is, for its colour.
    pub number: usize,
    pub pose: Affine2,
}

impl SimulatedPiece {
    /// The corners, in either direction.
    pub fn corners(&self) -> Vec<Vec2> {
        let leg = 2_f32.sqrt();
        let corners: &[(f32, f32)] = match self.cut {
            TileShape::Large => &[(0.0, 0.0), (0.0, 2.0), (2.0, 0.0)],
            TileShape::Medium => &[(0.0, 0.0), (0.0, leg), (leg, 0.0)],
            TileShape::Small => &[(0.0, 0.0), (0.0, 1.0), (1.0, 0.0)],
            TileShape::Square => &[(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)],
            TileShape::Parallelogram => &[(0.0, 0.0), (1.0, 1.0), (2.0, 1.0), (1.0, 0.0)],
        };
        let place = |&(x, y): &(f32, f32)| self.pose.transform_point2(vec2(x, y));
        corners.iter().map(place).collect()
    }

    pub fn middle(&self) -> Vec2 {
        let corners = self.corners();
        corners.iter().sum::<Vec2>() / corners.len() as f32
    }

    pub fn moved(self, motion: Affine2) -> Self {
        Self {
            pose: motion * self.pose,
            ..self
        }
    }

    /// Turned about its middle, and then pushed.
    pub fn nudged(self, angle: f32, push: Vec2) -> Self {
        let middle = self.middle();
        let back = Affine2::from_angle_translation(angle, middle + push);
        self.moved(back * Affine2::from_translation(-middle))
    }

    /// The shortest push that separates this piece from another, if they are nearer than `gap`.
    pub fn separation_from(&self, other: &Self, gap: f32) -> Option<Vec2> {
        let (mine, theirs) = (self.corners(), other.corners());
        let pushes = half_planes(&mine).into_iter().map(|(normal, _)| -normal);
        let pushes = pushes.chain(half_planes(&theirs).into_iter().map(|(normal, _)| normal));
        let reach = |corners: &[Vec2], way: Vec2| {
            corners.iter().map(|c| c.dot(way)).fold(f32::MIN, f32::max)
        };
        let needed = pushes.map(|way| (way, reach(&theirs, way) + reach(&mine, -way) + gap));
        let (way, length) = needed.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (length > 0.0).then_some(way * length)
    }
}

/// For each side of a convex shape, its outward normal and how far along that it lies.
pub(super) fn half_planes(corners: &[Vec2]) -> Vec<(Vec2, f32)> {
    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let fence = |at: usize| {
        let normal = (corners[(at + 1) % corners.len()] - corners[at])
            .perp()
            .normalize();
        let normal = normal * normal.dot(corners[at] - middle).signum();
        (normal, normal.dot(corners[at]))
    };
    (0..corners.len()).map(fence).collect()
}

/// How far outside the half-planes a point is.
pub(super) fn distance_outside(half_planes: &[(Vec2, f32)], point: Vec2) -> f32 {
    let distances = half_planes
        .iter()
        .map(|(normal, far)| normal.dot(point) - far);
    distances.fold(f32::MIN, f32::max)
}
