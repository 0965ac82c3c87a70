//! Projects points of the room into the picture, and back.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::Look;

/// The outer corners of a1, h1, h8 and a8 on a board two units wide.
pub(super) const CORNERS: [Vec2; 4] = [
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, 1.0),
];

/// A pinhole behind a lens. The middle of the first pixel is at (0.5, 0.5).
#[derive(Debug, Clone)]
pub(crate) struct PinholeCamera {
    pub eye: Vec3,
    /// Right, down and ahead.
    axes: Mat3,
    focal: f32,
    middle: Vec2,
    /// Barrel distortion per square pixel from the middle.
    bend: f32,
}

impl PinholeCamera {
    /// Aims and zooms so that the board fills the frame as the look asks.
    pub fn new(look: &Look) -> Self {
        let (sin, cos) = look.azimuth.to_radians().sin_cos();
        let (rise, run) = look.elevation.to_radians().sin_cos();
        let ahead = Vec3::new(-run * sin, run * cos, -rise);
        let right = Quat::from_axis_angle(ahead, look.roll.to_radians()) * Vec3::new(cos, sin, 0.0);
        let down = ahead.cross(right);
        let middle = Vec2::new(look.width as f32, look.height as f32) / 2.0;
        let mut camera = Self {
            eye: -ahead * look.distance,
            axes: Mat3::from_cols(if look.mirrored { -right } else { right }, down, ahead),
            focal: middle.y * 2.0,
            middle,
            bend: look.barrel / middle.length_squared(),
        };
        let mut subject: Vec<Vec3> = CORNERS
            .iter()
            .flat_map(|&corner| {
                let edge = 4.0 + look.border;
                let side = (corner + corner.perp()) / 2.0;
                [
                    (corner * edge).extend(0.0),
                    (side * edge).extend(0.0),
                    (corner * 3.6).extend(1.6),
                ]
            })
            .collect();
        if look.second_board {
            subject.push(super::ground::SECOND_BOARD.extend(0.0) - Vec3::X * 2.0);
        }
        for _ in 0..12 {
            let (low, high) = camera.bounds(subject.iter().copied());
            let off_centre = ((low + high) / 2.0 - middle) / camera.focal * look.distance;
            camera.eye += camera.axes * off_centre.extend(0.0) * 0.7;
            camera.focal *= look.fill * (middle * 2.0 / (high - low)).min_element();
        }
        camera
    }

    /// The same view with more pixels on every side.
    pub(super) fn widened(mut self, margin: usize) -> Self {
        self.middle += margin as f32;
        self
    }

    /// The camera after a knock that pans, tilts and rolls it by these radians, and shifts it a
    /// little.
    pub(super) fn knocked(mut self, turn: Vec3) -> Self {
        self.eye += self.axes.x_axis * turn.z * 8.0;
        self.axes *= Mat3::from_quat(Quat::from_scaled_axis(turn.yxz()));
        self
    }

    /// The same camera in other coordinates.
    pub(super) fn transformed(mut self, new_from_old: Affine3A) -> Self {
        self.eye = new_from_old.transform_point3(self.eye);
        self.axes = Mat3::from(new_from_old.matrix3) * self.axes;
        self
    }

    /// Column, row and depth.
    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.axes.transpose() * (point - self.eye);
        let straight = seen.xy() * self.scale_at(seen.z);
        let squeeze = 2.0 / (1.0 + (1.0 + 4.0 * self.bend * straight.length_squared()).sqrt());
        (self.middle + straight * squeeze).extend(seen.z)
    }

    /// Pixels to a square at this depth.
    pub(super) fn scale_at(&self, depth: f32) -> f32 {
        self.focal / depth.max(0.5)
    }

    /// The direction of a pixel's ray, scaled to one square of depth.
    pub(super) fn ray(&self, pixel: Vec2) -> Vec3 {
        let bent = pixel - self.middle;
        let stretch = (1.0 - self.bend * bent.length_squared()).max(0.1);
        self.axes * (bent / (stretch * self.focal)).extend(1.0)
    }

    /// A direction of the room as right, down and ahead.
    pub(super) fn direction(&self, direction: Vec3) -> Vec3 {
        self.axes.transpose() * direction
    }

    /// 1, or -1 if the picture is mirrored.
    pub(super) fn handedness(&self) -> f32 {
        self.axes.determinant().signum()
    }

    /// The least and greatest column and row of some points.
    pub(super) fn bounds(&self, points: impl IntoIterator<Item = Vec3>) -> (Vec2, Vec2) {
        points
            .into_iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), point| {
                let pixel = self.project(point).xy();
                (low.min(pixel), high.max(pixel))
            })
    }

    /// The least width of any square, in pixels.
    pub fn smallest_square(&self) -> f32 {
        let widths = CORNERS.map(|corner| {
            let pixel = |inward: Vec2| self.project((corner * (4.0 - inward)).extend(0.0)).xy();
            let [along, across] =
                [Vec2::X, Vec2::Y].map(|inward| pixel(inward) - pixel(Vec2::ZERO));
            along.perp_dot(across).abs() / along.length().max(across.length())
        });
        widths.into_iter().fold(f32::MAX, f32::min)
    }
}
