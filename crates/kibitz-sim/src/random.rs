//! Random draws beyond those of `fastrand`.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

pub(super) trait RngExt {
    fn between(&mut self, low: f32, high: f32) -> f32;

    /// A value no further than `reach` from zero.
    fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// True with probability `share`.
    #[cfg(any(test, feature = "trials"))]
    fn happens(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// A step in any direction, of a length between the two.
    fn step(&mut self, shortest: f32, longest: f32) -> Vec2 {
        Vec2::from_angle(self.between(0.0, TAU)) * self.between(shortest, longest)
    }

    /// One of some items, of which there must be at least one.
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[(self.between(0.0, items.len() as f32) as usize).min(items.len() - 1)]
    }
}

impl RngExt for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }
}
