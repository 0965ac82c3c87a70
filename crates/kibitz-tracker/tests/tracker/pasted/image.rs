//! A picture that is quick to sample.

use glam::{Vec2, Vec3};
use kibitz_capture::Picture;

pub struct Image {
    pub width: usize,
    pub height: usize,
    pixels: Vec<Vec3>,
}

impl Image {
    pub fn new(width: usize, height: usize, colour: impl Fn(Vec2) -> Vec3) -> Self {
        let places = (0..width * height)
            .map(|index| Vec2::new((index % width) as f32, (index / width) as f32));
        Self {
            width,
            height,
            pixels: places.map(colour).collect(),
        }
    }

    pub fn of(picture: &Picture) -> Self {
        let pixels = picture.bgr().as_chunks::<3>().0.iter();
        Self {
            width: picture.width(),
            height: picture.height(),
            pixels: pixels
                .map(|bgr| Vec3::from_array(bgr.map(f32::from)))
                .collect(),
        }
    }

    #[inline]
    pub fn nearest(&self, at: Vec2) -> Vec3 {
        let (x, y) = (
            (at.x as u32 as usize).min(self.width - 1),
            (at.y as u32 as usize).min(self.height - 1),
        );
        self.pixels[y * self.width + x]
    }

    #[inline]
    pub fn between(&self, at: Vec2) -> Vec3 {
        let share = at - at.as_ivec2().as_vec2();
        let row = |at: Vec2| self.nearest(at).lerp(self.nearest(at + Vec2::X), share.x);
        row(at).lerp(row(at + Vec2::Y), share.y)
    }

    /// The mean of four taps over a square of this side.
    pub fn around(&self, at: Vec2, side: f32) -> Vec3 {
        let taps = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|tap| self.nearest(at + (0.25 + 0.5 * tap) * side));
        taps.iter().sum::<Vec3>() / 4.0
    }
}
