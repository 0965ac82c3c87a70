//! Similarity transforms, and fitting them by least squares.

use glam::Vec2;

/// A similarity of the plane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Similarity {
    /// Whether y is negated first.
    pub mirrored: bool,
    /// Where the x axis goes: its direction is the turn and its length the scale.
    pub turn: Vec2,
    pub shift: Vec2,
}

impl Similarity {
    /// The unmirrored motion that takes the first of each pair nearest to the second.
    pub fn fitting(pairs: impl Iterator<Item = (Vec2, Vec2)> + Clone, scales: (f32, f32)) -> Self {
        let (mut from, mut to, mut count) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        for (a, b) in pairs.clone() {
            (from, to, count) = (from + a, to + b, count + 1.0);
        }
        (from, to) = (from / count, to / count);
        let (mut turn, mut spread) = (Vec2::ZERO, 0.0);
        for (a, b) in pairs {
            turn += flip(a - from).rotate(b - to);
            spread += a.distance_squared(from);
        }
        let scale = (turn.length() / spread).clamp(scales.0, scales.1);
        Self::about(from, turn.normalize_or(Vec2::X) * scale, to)
    }

    /// The unmirrored motion with this turn that takes one point to another.
    pub fn about(from: Vec2, turn: Vec2, to: Vec2) -> Self {
        Self {
            mirrored: false,
            turn,
            shift: to - turn.rotate(from),
        }
    }

    pub fn apply(&self, point: Vec2) -> Vec2 {
        let point = if self.mirrored { flip(point) } else { point };
        self.turn.rotate(point) + self.shift
    }

    pub fn inverse(&self) -> Self {
        let back = self.turn / self.turn.length_squared();
        let unmoved = Self {
            mirrored: self.mirrored,
            turn: if self.mirrored { back } else { flip(back) },
            shift: Vec2::ZERO,
        };
        Self {
            shift: -unmoved.apply(self.shift),
            ..unmoved
        }
    }
}

/// The mirror image in the x axis. For a rotation, this is the opposite rotation.
pub(super) fn flip(point: Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}
