//! The colours of a view's cells, kept so that eight can be worked on at once.

use std::ops::{Add, Mul, Sub};

use super::plane::LogColour;
use crate::vision::lanes::*;

/// A [`LogColour`] for each cell, in a plane for each channel.
#[derive(Clone, Default)]
pub(super) struct ColourPlanes(pub [Vec<f32>; 3]);

impl ColourPlanes {
    pub fn black(len: usize) -> Self {
        Self([vec![0.0; len], vec![0.0; len], vec![0.0; len]])
    }

    pub fn len(&self) -> usize {
        self.0[0].len()
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> LogColour {
        LogColour::new(self.0[0][index], self.0[1][index], self.0[2][index])
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, colour: LogColour) {
        [self.0[0][index], self.0[1][index], self.0[2][index]] = colour.to_array();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Block<S> {
        let [x, y, z] = &self.0;
        Block(load(simd, x, at), load(simd, y, at), load(simd, z, at))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, block: Block<S>, at: usize) {
        store(block.0, &mut self.0[0], at);
        store(block.1, &mut self.0[1], at);
        store(block.2, &mut self.0[2], at);
    }

    /// How steeply each channel changes at a block of cells, per cell.
    #[inline(always)]
    pub fn slopes<S: Simd>(&self, simd: S, at: usize, width: usize) -> Block<S> {
        let [x, y, z] = &self.0;
        Block(
            slopes(simd, x, at, width),
            slopes(simd, y, at, width),
            slopes(simd, z, at, width),
        )
    }

    /// How steeply the brightness changes at each cell.
    pub fn textures(&self, width: usize) -> Vec<f32> {
        let mut textures = vec![0.0; self.len()];
        vectorised!(|simd| for at in blocks(self.len()) {
            store(slopes(simd, &self.0[0], at, width), &mut textures, at);
        });
        textures
    }
}

impl FromIterator<LogColour> for ColourPlanes {
    fn from_iter<I: IntoIterator<Item = LogColour>>(colours: I) -> Self {
        let colours = colours.into_iter();
        let room = colours.size_hint().1.unwrap_or(0);
        let [mut x, mut y, mut z] = [(); 3].map(|()| Vec::with_capacity(room));
        for colour in colours {
            x.push(colour.x);
            y.push(colour.y);
            z.push(colour.z);
        }
        Self([x, y, z])
    }
}

/// The largest step to a neighbour; none in the first and the last row.
#[inline(always)]
fn slopes<S: Simd>(simd: S, plane: &[f32], at: usize, width: usize) -> f32x8<S> {
    let mut steepest = splat(simd, 0.0);
    if at >= width && at + width < plane.len() {
        let here = load(simd, plane, at);
        for other in [at - 1, at + 1, at - width, at + width] {
            steepest = steepest.max((load(simd, plane, other) - here).abs());
        }
    }
    steepest
}

/// The colours of eight cells: their brightness, redness and blueness.
#[derive(Clone, Copy)]
pub(super) struct Block<S: Simd>(pub f32x8<S>, pub f32x8<S>, pub f32x8<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn splat(simd: S, colour: LogColour) -> Self {
        Self(
            splat(simd, colour.x),
            splat(simd, colour.y),
            splat(simd, colour.z),
        )
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs(), self.1.abs(), self.2.abs())
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(
            self.0.min(other.0),
            self.1.min(other.1),
            self.2.min(other.2),
        )
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, along: f32x8<S>) -> Self {
        self + (other - self) * along
    }

    #[inline(always)]
    pub fn dot(self, axis: LogColour) -> f32x8<S> {
        self.0 * axis.x + self.1 * axis.y + self.2 * axis.z
    }

    /// Its squared length, with each channel in its own unit.
    #[inline(always)]
    pub fn squared_in(self, units: Self) -> f32x8<S> {
        let (x, y, z) = (self.0 / units.0, self.1 / units.1, self.2 / units.2);
        x * x + y * y + z * z
    }

    /// This where a flag is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or(self, flags: mask32x8<S>, other: Self) -> Self {
        Self(
            flags.select(self.0, other.0),
            flags.select(self.1, other.1),
            flags.select(self.2, other.2),
        )
    }
}

impl<S: Simd> Add for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<S: Simd> Sub for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<S: Simd> Mul<f32x8<S>> for Block<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f32x8<S>) -> Self {
        Self(self.0 * factors, self.1 * factors, self.2 * factors)
    }
}
