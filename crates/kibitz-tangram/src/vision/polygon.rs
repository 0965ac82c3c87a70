//! Convex polygons, with their corners clockwise as a picture shows them (y runs down).

use std::ops::Deref;

use glam::Vec2;

/// The corners of a triangle or a quadrilateral.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Polygon {
    corners: [Vec2; 4],
    count: usize,
}

impl FromIterator<Vec2> for Polygon {
    fn from_iter<I: IntoIterator<Item = Vec2>>(points: I) -> Self {
        let (mut corners, mut count) = ([Vec2::ZERO; 4], 0);
        for (corner, point) in corners.iter_mut().zip(points) {
            *corner = point;
            count += 1;
        }
        Self { corners, count }
    }
}

impl Deref for Polygon {
    type Target = [Vec2];

    fn deref(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }
}

impl Polygon {
    /// The polygon with `change` applied to each corner.
    pub fn map(&self, mut change: impl FnMut(Vec2) -> Vec2) -> Self {
        let mut changed = *self;
        for corner in &mut changed.corners[..self.count] {
            *corner = change(*corner);
        }
        changed
    }

    /// The mean of the corners, which for a tangram piece is its centre of area.
    pub fn centre(&self) -> Vec2 {
        self.iter().sum::<Vec2>() / self.count as f32
    }

    /// The same corners, beginning so many further on.
    pub(super) fn shifted(&self, by: usize) -> Self {
        self[by..].iter().chain(&self[..by]).copied().collect()
    }

    /// With each side moved outwards by this much.
    pub fn grown(&self, by: f32) -> Self {
        let normal = |at: usize| outward(self[at % self.count], self[(at + 1) % self.count]);
        let corner = |at: usize| {
            let (before, after) = (normal(at + self.count - 1), normal(at));
            self[at] + (before + after) * by / (1.0 + before.dot(after))
        };
        (0..self.count).map(corner).collect()
    }

    /// How far a point lies behind the nearest side. It is negative outside.
    pub fn depth_of(&self, point: Vec2) -> f32 {
        let depths = sides(self).map(|(from, to)| (from - point).dot(outward(from, to)));
        depths.fold(f32::INFINITY, f32::min)
    }

    /// The point of the polygon that is nearest to this one.
    pub(super) fn nearest_to(&self, point: Vec2) -> Vec2 {
        if self.depth_of(point) >= 0.0 {
            return point;
        }
        let on_side = |(from, to): (Vec2, Vec2)| {
            let share = (point - from).dot(to - from) / from.distance_squared(to);
            from.lerp(to, share.clamp(0.0, 1.0))
        };
        least_by(sides(self).map(on_side), |p| p.distance_squared(point)).unwrap_or(point)
    }

    /// The shortest move that separates the two. It is negative if there is a gap between them.
    pub(super) fn overlap(&self, other: &Self) -> f32 {
        let intrusion = |one: &Self, two: &Self| {
            let past_side = |(from, to)| {
                let normal = outward(from, to);
                let depths = two.iter().map(|&corner| (from - corner).dot(normal));
                depths.fold(f32::NEG_INFINITY, f32::max)
            };
            sides(one).map(past_side).fold(f32::INFINITY, f32::min)
        };
        intrusion(self, other).min(intrusion(other, self))
    }
}

/// Each corner with the next.
pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    (0..corners.len()).map(|at| (corners[at], *corners.get(at + 1).unwrap_or(&corners[0])))
}

/// The unit vector that points out of a side.
pub(super) fn outward(from: Vec2, to: Vec2) -> Vec2 {
    -(to - from).perp().normalize_or_zero()
}

pub(super) fn area(corners: &[Vec2]) -> f32 {
    sides(corners).map(|(a, b)| a.perp_dot(b)).sum::<f32>() / 2.0
}

pub(super) fn perimeter(corners: &[Vec2]) -> f32 {
    sides(corners).map(|(a, b)| a.distance(b)).sum()
}

/// Where the lines through two sides meet, unless they are parallel.
pub(super) fn crossing((a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)) -> Option<Vec2> {
    let point = a + (b - a) * (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
    point.is_finite().then_some(point)
}

/// The item with the smallest measure.
pub(super) fn least_by<T>(
    items: impl IntoIterator<Item = T>,
    mut measure: impl FnMut(&T) -> f32,
) -> Option<T> {
    let measured = items.into_iter().map(|item| (measure(&item), item));
    let least = measured.min_by(|a, b| a.0.total_cmp(&b.0));
    least.map(|(_, item)| item)
}
