//! Pixels with their depths, and the shadows that fall on them.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::camera::{CORNERS, PinholeCamera};

/// Blue, green and red.
pub(super) type Pixel = [u8; 3];

pub(super) fn pixel(colour: Vec3) -> Pixel {
    [colour.z as u8, colour.y as u8, colour.x as u8]
}

/// Lays `over` on a pixel; a `cover` of 256 hides it.
pub(super) fn blend(under: &mut Pixel, over: Pixel, cover: u16) {
    for (under, over) in under.iter_mut().zip(over) {
        *under = ((u16::from(*under) * (256 - cover) + u16::from(over) * cover) >> 8) as u8;
    }
}

/// A rod with round ends, each with its own radius.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rod {
    pub ends: [Vec3; 2],
    pub radii: [f32; 2],
}

#[derive(Debug, Clone, Default)]
pub(super) struct DepthCanvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
    /// The depth of whatever stands on the table; the table itself hides nothing.
    pub depths: Vec<f32>,
}

impl DepthCanvas {
    /// Becomes a copy without allocating.
    pub fn copy(&mut self, other: &Self) {
        (self.width, self.height) = (other.width, other.height);
        self.pixels.clone_from(&other.pixels);
        self.depths.clone_from(&other.depths);
    }

    /// The columns and rows of a box that lie on the canvas.
    pub fn clip(&self, low: Vec2, high: Vec2) -> (Range<usize>, Range<usize>) {
        let span = |low: f32, high: f32, size: usize| {
            let end = ((high + 1.0) as usize).min(size);
            (low as usize).min(end)..end
        };
        (
            span(low.x, high.x, self.width),
            span(low.y, high.y, self.height),
        )
    }
}

/// The one light that casts shadows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct KeyLight {
    /// How far a shadow falls for each square of height.
    pub fall: Vec2,
    /// The share of the light that a shadow removes.
    pub depth: f32,
}

impl KeyLight {
    pub fn direction(&self) -> Vec3 {
        (-self.fall).extend(1.0).normalize()
    }
}

/// Accumulates shadows, so that two which overlap are no darker than one.
#[derive(Debug, Default)]
pub(super) struct ShadowMap {
    /// The point of the table that each pixel shows.
    pub spots: Vec<Vec2>,
    shade: Vec<f32>,
    /// For each row, the columns that hold any shade.
    touched: Vec<Range<usize>>,
}

impl ShadowMap {
    pub fn cast(&mut self, rod: Rod, lamp: KeyLight, camera: &PinholeCamera, canvas: &DepthCanvas) {
        self.shade.resize(canvas.pixels.len(), 0.0);
        self.touched.resize(canvas.height, 0..0);
        let [from, to] = rod.ends.map(|end| end.xy() + lamp.fall * end.z);
        // A shadow is softer the further it falls.
        let blur = 0.13 + 0.07 * (rod.ends[0].z + rod.ends[1].z);
        let reach = rod.radii[0].max(rod.radii[1]) + blur / 2.0;
        let (low, high) = camera.bounds(
            CORNERS
                .iter()
                .flat_map(|&corner| [from, to].map(|end| (end + corner * reach).extend(0.0))),
        );
        let (columns, rows) = canvas.clip(low, high);
        let along = to - from;
        let per_length = along / along.length_squared().max(1e-6);
        let (taper, sharpness) = (rod.radii[1] - rod.radii[0], blur.recip());
        for row in rows.filter(|_| !columns.is_empty()) {
            let span = row * canvas.width + columns.start..row * canvas.width + columns.end;
            for (shade, &spot) in self.shade[span.clone()].iter_mut().zip(&self.spots[span]) {
                let share = (spot - from).dot(per_length).clamp(0.0, 1.0);
                let inside = rod.radii[0] + taper * share - (spot - from - along * share).length();
                let dark = (inside * sharpness + 0.5).clamp(0.0, 1.0) * lamp.depth;
                *shade = if dark > *shade { dark } else { *shade };
            }
            let old = &self.touched[row];
            self.touched[row] = if old.is_empty() {
                columns.clone()
            } else {
                old.start.min(columns.start)..old.end.max(columns.end)
            };
        }
    }

    /// Darkens the canvas by all shadows that were cast, and clears them.
    pub fn lay(&mut self, canvas: &mut DepthCanvas) {
        for (row, columns) in self.touched.drain(..).enumerate() {
            let span = row * canvas.width + columns.start..row * canvas.width + columns.end;
            for (pixel, shade) in canvas.pixels[span.clone()]
                .iter_mut()
                .zip(&mut self.shade[span])
            {
                if *shade > 0.0 {
                    blend(pixel, [0; 3], (std::mem::take(shade) * 256.0) as u16);
                }
            }
        }
    }
}
