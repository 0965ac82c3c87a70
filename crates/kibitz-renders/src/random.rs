//! Random draws and smooth noise.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};

pub trait RngExt {
    fn between(&mut self, low: f32, high: f32) -> f32;

    fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// A value whose logarithm is uniform.
    fn log_between(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// Roughly normal, with this standard deviation.
    fn normal(&mut self, deviation: f32) -> f32 {
        self.within(deviation) + self.within(deviation) + self.within(deviation)
    }

    fn happens(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }

    fn angle(&mut self) -> f32 {
        self.between(0.0, TAU)
    }

    /// A unit vector that points between so many degrees above the horizon.
    fn direction(&mut self, low: f32, high: f32) -> Vec3 {
        let (sin, cos) = self.between(low, high).to_radians().sin_cos();
        (Vec2::from_angle(self.angle()) * cos).extend(sin)
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(low, high)))
    }
}

impl RngExt for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }
}

/// A fixed value from 0 to 1 for each point of the whole-number lattice.
pub fn hash(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0xC2B2_AE35);
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// Value noise from 0 to 1, with features one unit wide.
pub fn noise(point: Vec2) -> f32 {
    // Truncation is far quicker than `floor`, and the same for positive numbers.
    let point = point + 4096.0;
    let cell = point.as_ivec2();
    let t = point - cell.as_vec2();
    let t = t * t * (3.0 - 2.0 * t);
    let row = |y| hash(cell.x, y) * (1.0 - t.x) + hash(cell.x + 1, y) * t.x;
    row(cell.y) * (1.0 - t.y) + row(cell.y + 1) * t.y
}
