//! Camera effects: shake, glare, exposure and noise.

use fastrand::Rng;
use glam::{Affine2, Vec2, Vec3};

use super::canvas::{DepthCanvas, Pixel, blend};
use crate::Look;
use crate::curve::ease;
use crate::random::RngExt;

/// How many pixels of noise are generated, once. Each row of a frame starts at another offset in
/// them.
const NOISE_PIXELS: usize = 1 << 14;
/// The share of the light that the lens loses at the middle of each edge.
const VIGNETTE: f32 = 0.09;

/// Where each pixel of a hand-held frame looks, about the middle of the steady one.
pub(super) fn shake(look: &Look, time: f64, margin: usize) -> Affine2 {
    let rng = &mut look.rng();
    let mut sway = || {
        // A slow drift, breathing and tremor: radians a second, and share of the whole.
        [(0.4, 0.6), (1.7, 0.32), (9.0, 0.08)]
            .map(|(pace, share)| {
                (time * pace * f64::from(rng.between(0.7, 1.3))).sin() as f32 * share
            })
            .iter()
            .sum::<f32>()
    };
    let middle = Vec2::new(look.width as f32, look.height as f32) / 2.0;
    let shift = Vec2::new(sway(), sway()) * margin as f32 * 0.5;
    let scale = 1.0 + Vec2::new(0.0, sway() * 0.01) + sway() * 0.015;
    Affine2::from_scale_angle_translation(scale, sway() * 0.022, middle + margin as f32 + shift)
        * Affine2::from_translation(-middle)
}

/// Cuts a frame out of a larger canvas.
pub(super) fn resample(
    canvas: &DepthCanvas,
    canvas_from_frame: Affine2,
    look: &Look,
) -> Vec<Pixel> {
    // Three channels side by side in one word, with room to be weighted twice.
    let spread =
        |[blue, green, red]: Pixel| u64::from(blue) | u64::from(green) << 20 | u64::from(red) << 40;
    let fixed = |point: Vec2| (point * 65536.0).as_ivec2();
    let step = fixed(canvas_from_frame.matrix2.x_axis);
    let last = fixed(Vec2::new(canvas.width as f32, canvas.height as f32) - 1.01);
    let mut pixels = Vec::with_capacity(look.width * look.height);
    for row in 0..look.height {
        let start =
            fixed(canvas_from_frame.transform_point2(Vec2::new(0.5, row as f32 + 0.5)) - 0.5);
        pixels.extend((0..look.width as i32).map(|column| {
            let at = (start + step * column)
                .min(last)
                .max(glam::IVec2::ZERO)
                .as_u64vec2();
            let index = (at.y >> 16) as usize * canvas.width + (at.x >> 16) as usize;
            let (right, down) = (at.x >> 10 & 63, at.y >> 10 & 63);
            let mix = |index: usize| {
                spread(canvas.pixels[index]) * (64 - right)
                    + spread(canvas.pixels[index + 1]) * right
            };
            let sum = mix(index) * (64 - down) + mix(index + canvas.width) * down;
            [(sum >> 12) as u8, (sum >> 32) as u8, (sum >> 52) as u8]
        }));
    }
    pixels
}

/// A soft round patch of one colour over the picture: a shadow, glare or a thumb on the lens.
#[derive(Debug, Clone, Copy)]
pub(super) struct SoftPatch {
    pub middle: Vec2,
    pub radius: f32,
    /// The share of the radius over which it fades out.
    pub softness: f32,
    pub colour: Pixel,
    pub strength: f32,
}

impl SoftPatch {
    pub fn draw(&self, canvas: &mut DepthCanvas) {
        let (columns, rows) = canvas.clip(self.middle - self.radius, self.middle + self.radius);
        // Index by squared distance, which saves a square root for each pixel.
        let covers: [u16; 1024] = std::array::from_fn(|index| {
            let out = (index as f32 / 1023.0).sqrt();
            (ease((1.0 - out) / self.softness) * self.strength * 256.0) as u16
        });
        let squared = |at: usize, middle: f32| {
            (((at as f32 - middle) / self.radius).powi(2) * 1023.0) as usize
        };
        let across: Vec<usize> = columns
            .clone()
            .map(|column| squared(column, self.middle.x))
            .collect();
        for row in rows {
            let down = squared(row, self.middle.y);
            let pixels = &mut canvas.pixels[row * canvas.width..][columns.clone()];
            for (pixel, across) in pixels.iter_mut().zip(&across) {
                blend(pixel, self.colour, covers[(across + down).min(1023)]);
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Sensor {
    width: usize,
    /// In sixteenths of a grey level.
    noise: Vec<i16>,
}

impl Sensor {
    pub fn new(look: &Look) -> Self {
        let rng = &mut look.rng();
        let mut normal = || rng.within(1.0) + rng.within(1.0) + rng.within(1.0);
        let mut noise = Vec::new();
        let mut grey = 0.0;
        for _ in 0..NOISE_PIXELS + look.width {
            // Cameras smooth their noise, so neighbours and channels share much of it.
            grey = 0.6 * grey + 0.8 * normal();
            noise.extend(
                [(); 3].map(|()| ((0.8 * grey + 0.6 * normal()) * look.noise * 16.0) as i16),
            );
        }
        Self {
            width: look.width,
            noise,
        }
    }

    /// The bytes of a frame. `gain` is by red, green and blue; `slope` is the share by which the
    /// right and the bottom are brighter than the middle.
    pub fn expose(&self, pixels: &[Pixel], gain: Vec3, slope: Vec2, rng: &mut Rng) -> Vec<u8> {
        let falloff = |at: usize, size: usize, slope: f32| {
            let out = 2.0 * (at as f32 + 0.5) / size as f32 - 1.0;
            1.0 + slope * out - VIGNETTE * out * out
        };
        // Fixed point, sixteen bits wide, so that the loop below becomes vector code.
        let high = |a: u16, b: u16| ((u32::from(a) * u32::from(b)) >> 16) as u16;
        let column_gains: Vec<u16> = (0..self.width)
            .flat_map(|column| {
                let gain = gain * falloff(column, self.width, slope.x) * 8192.0;
                [gain.z as u16, gain.y as u16, gain.x as u16]
            })
            .collect();
        let mut bytes = Vec::with_capacity(pixels.len() * 3);
        for (row, line) in pixels.chunks_exact(self.width).enumerate() {
            let row_gain = (falloff(row, pixels.len() / self.width, slope.y) * 32768.0) as u16;
            let noise = &self.noise[rng.u32(..NOISE_PIXELS as u32) as usize * 3..];
            bytes.extend(
                line.as_flattened()
                    .iter()
                    .zip(&column_gains)
                    .zip(noise)
                    .map(|((&byte, &column_gain), &noise)| {
                        let lit = high(high(u16::from(byte) << 8, column_gain), row_gain) as i16;
                        (lit.wrapping_add(noise).wrapping_add(8) >> 4).clamp(0, 255) as u8
                    }),
            );
        }
        bytes
    }
}
