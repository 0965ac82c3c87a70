//! A pinhole camera whose picture is just large enough for the board.

use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3};

use crate::random::RngExt;

pub const BOARD_MIDDLE: Vec3 = Vec3::new(4.0, 4.0, 0.0);

pub struct Camera {
    pub position: Vec3,
    pub size: (usize, usize),
    /// Its columns point to the right, down and ahead.
    axes: Mat3,
    focal: f32,
    /// The pixel that is straight ahead.
    centre: Vec2,
}

impl Camera {
    pub fn random(rng: &mut Rng) -> Self {
        let (low, high) = match rng.f32() {
            ..0.12 => (18.0, 30.0),
            ..0.55 => (30.0, 60.0),
            _ => (60.0, 90.0),
        };
        let mut back = rng.direction(low, high);
        if rng.happens(0.6) {
            // Most cameras face a side of the board.
            let side = rng.normal(0.15) + rng.u8(..4) as f32 * std::f32::consts::FRAC_PI_2;
            back = (Vec2::from_angle(side) * back.truncate().length()).extend(back.z);
        }
        let distance = rng.log_between(9.0, 22.0);
        let right = Vec3::Z.cross(back).normalize_or(Vec3::X);
        let mut camera = Self {
            position: BOARD_MIDDLE + back * distance,
            size: (0, 0),
            axes: Mat3::from_cols(right, right.cross(back), -back),
            focal: distance * rng.between(54.0, 70.0),
            centre: Vec2::ZERO,
        };
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for corner in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from) {
            for point in [(corner * 4.4).extend(0.0), (corner * 3.9).extend(2.2)] {
                let pixel = camera.project(BOARD_MIDDLE + point).truncate();
                (low, high) = (low.min(pixel), high.max(pixel));
            }
        }
        camera.centre = -low;
        camera.size = ((high.x - low.x) as usize, (high.y - low.y) as usize);
        camera
    }

    /// A point's pixel, and one over its depth.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.axes.transpose() * (point - self.position);
        let nearness = 1.0 / seen.z.max(0.5);
        (self.centre + seen.truncate() * self.focal * nearness).extend(nearness)
    }

    /// The unit vector through a pixel.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        (self.axes * (pixel - self.centre).extend(self.focal)).normalize()
    }
}
