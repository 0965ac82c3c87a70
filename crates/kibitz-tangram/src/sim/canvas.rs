//! Draws soft-edged shapes, and simulates the lens and the sensor.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};

use super::tile::{distance_outside, half_planes};
use kibitz_capture::Picture;

/// Red, green and blue, from 0 to 255.
#[derive(Clone)]
pub(super) struct FloatCanvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Vec3>,
}

/// A colour, its opacity, and the number of pixels over which its edge fades.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub colour: Vec3,
    pub opacity: f32,
    pub softness: f32,
}

impl Brush {
    pub fn solid(colour: Vec3) -> Self {
        Self {
            colour,
            opacity: 1.0,
            softness: 1.0,
        }
    }

    pub fn shadow(opacity: f32, softness: f32) -> Self {
        Self {
            colour: Vec3::ZERO,
            opacity,
            softness,
        }
    }
}

impl FloatCanvas {
    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(Vec2) -> Vec3) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| colour(vec2(x as f32, y as f32) + 0.5)));
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// Paints a convex shape, with its sides moved in by `inset` pixels.
    pub fn polygon(&mut self, corners: &[Vec2], inset: f32, ink: Brush) {
        let half_planes = half_planes(corners);
        self.fill(corners, 0.0, ink, |point| {
            (distance_outside(&half_planes, point) + inset, 1.0)
        });
    }

    /// Paints a rod with round ends, shaded by `roundness` towards its sides.
    pub fn rod(&mut self, ends: [Vec2; 2], radius: f32, roundness: f32, ink: Brush) {
        let along = ends[1] - ends[0];
        self.fill(&ends, radius, ink, |point| {
            let share = (point - ends[0]).dot(along) / along.length_squared().max(1e-6);
            let distance = point.distance(ends[0] + along * share.clamp(0.0, 1.0));
            (
                distance - radius,
                1.0 - roundness * (distance / radius).powi(2),
            )
        });
    }

    /// `shape` gives how far outside a point is, and how brightly it is lit.
    fn fill(
        &mut self,
        points: &[Vec2],
        reach: f32,
        ink: Brush,
        shape: impl Fn(Vec2) -> (f32, f32),
    ) {
        let reach = reach + ink.softness + 1.0;
        let min = points.iter().copied().fold(Vec2::MAX, Vec2::min) - reach;
        let max = points.iter().copied().fold(Vec2::MIN, Vec2::max) + reach;
        for y in min.y as usize..(max.y as usize).min(self.height) {
            for x in min.x as usize..(max.x as usize).min(self.width) {
                let (outside, light) = shape(vec2(x as f32, y as f32) + 0.5);
                let cover = (0.5 - outside / ink.softness).min(1.0);
                if cover > 0.0 {
                    let pixel = &mut self.pixels[y * self.width + x];
                    *pixel = pixel.lerp(ink.colour * light, cover * ink.opacity);
                }
            }
        }
    }

    /// The picture in this light, with `blur` of each pixel given to each of its four neighbours
    /// and noise of this many grey levels.
    pub fn develop(&self, light: &Self, blur: f32, noise: f32, rng: &mut Rng) -> Picture {
        Picture::from_fn(self.width, self.height, |x, y| {
            let at = |x: usize, y: usize| {
                self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
            };
            let round = at(x.saturating_sub(1), y)
                + at(x + 1, y)
                + at(x, y.saturating_sub(1))
                + at(x, y + 1);
            let colour =
                (at(x, y) * (1.0 - 4.0 * blur) + round * blur) * light.pixels[y * self.width + x];
            // The difference of two bytes has a triangular distribution with a deviation of 104
            // levels. Most of the noise is grey.
            let [a, b, c, d, e, f, g, h] = rng.u64(..).to_le_bytes().map(f32::from);
            let grain = (Vec3::new(c - d, e - f, g - h) * 0.6 + (a - b) * 0.8) * (noise / 104.0);
            let Vec3 { x, y, z } = colour + grain + 0.5;
            [z as u8, y as u8, x as u8]
        })
    }
}
