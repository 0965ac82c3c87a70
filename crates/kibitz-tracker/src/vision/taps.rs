//! The mean of a few pixels around each of a row of points.

use super::lanes::*;
use kibitz_capture::Plane;

/// A square of taps, each of which mixes two pixels each way.
#[derive(Debug, Clone, Copy)]
pub(super) struct Taps {
    /// From 1 to 3. More than nine taps are not worth their cost.
    side: usize,
    /// The pixels from one to the next.
    stride: usize,
}

impl Taps {
    /// Those that cover a square of so many pixels a side.
    pub fn covering(pixels: f64, max_per_side: usize) -> Self {
        let side = ((pixels / 2.0).round() as usize).clamp(1, max_per_side.clamp(1, 3));
        let stride = ((pixels / side as f64).round() as usize).clamp(1, 64);
        Self { side, stride }
    }

    pub fn side(self) -> usize {
        self.side
    }

    /// The pixels that they need on either side of a point.
    pub fn reach(self) -> f32 {
        0.5 + self.span() as f32 / 2.0
    }

    fn span(self) -> usize {
        (self.side - 1) * self.stride
    }
}

/// Taps around a row of points. The work goes in passes over the row, so that no step waits for
/// the one before it.
pub(super) struct Gatherer {
    taps: Taps,
    /// The byte at which each point's first tap lies, and the sixteenths of a pixel beyond it.
    firsts: Vec<i32>,
    across: Vec<i32>,
    down: Vec<i32>,
    /// For each point, sums of 16 bits, two to a number.
    sums: [Vec<i32>; 4],
}

impl Gatherer {
    /// For whole blocks of points. `None` if the plane is too small to hold the taps.
    pub fn new(taps: Taps, plane: &Plane, points: usize) -> Option<Self> {
        (plane.width.min(plane.height) > taps.span() + 3).then(|| Self {
            taps,
            firsts: vec![0; points],
            across: vec![0; points],
            down: vec![0; points],
            sums: [(); 4].map(|()| vec![0; points]),
        })
    }

    /// Sets the points to sample, scaled, in a plane of `depth` bytes a pixel. Points outside are
    /// clamped.
    pub fn aim(&mut self, plane: &Plane, depth: i32, [xs, ys]: &[Vec<f32>; 2], scale: [f32; 2]) {
        let [right, bottom] =
            [plane.width, plane.height].map(|size| (16 * (size - self.taps.span() - 1) - 1) as f32);
        let (first, line) = (16.0 * self.taps.reach(), plane.line as i32);
        let (firsts, across, down) = (
            &mut self.firsts[..],
            &mut self.across[..],
            &mut self.down[..],
        );
        vectorised!(|simd| for at in blocks(xs.len()) {
            let x = whole(
                (load(simd, xs, at) * (16.0 * scale[0]) - first)
                    .max_precise(0.0)
                    .min(right),
            );
            let y = whole(
                (load(simd, ys, at) * (16.0 * scale[1]) - first)
                    .max_precise(0.0)
                    .min(bottom),
            );
            ((y >> 4) * line + (x >> 4) * depth).store_slice(&mut firsts[at..at + LANES]);
            (x & 15).store_slice(&mut across[at..at + LANES]);
            (y & 15).store_slice(&mut down[at..at + LANES]);
        });
    }

    /// The means in a plane of one byte a pixel.
    pub fn of_plane(&mut self, plane: &Plane, means: &mut [f32]) {
        match self.taps.side {
            1 => self.sum_pairs::<1>(plane),
            2 => self.sum_pairs::<2>(plane),
            _ => self.sum_pairs::<3>(plane),
        }
        let ([upper, lower, ..], share) = (&self.sums, self.share());
        vectorised!(|simd| for at in blocks(means.len()) {
            let (upper, lower) = (load_small(simd, upper, at), load_small(simd, lower, at));
            let down = load_small(simd, &self.down, at);
            let (left, right) = (mix(upper, lower, down, 0), mix(upper, lower, down, 16));
            let across = load_small(simd, &self.across, at).to_float::<f32x8<_>>() * (1.0 / 16.0);
            store(lerp(left, right, across) * share, means, at);
        });
    }

    /// The means of each of three bytes a pixel.
    pub fn of_packed(&mut self, plane: &Plane, [blue, green, red]: &mut [Vec<f32>; 3]) {
        match self.taps.side {
            1 => self.sum_packed::<1>(plane),
            2 => self.sum_packed::<2>(plane),
            _ => self.sum_packed::<3>(plane),
        }
        let share = self.share() / 16.0;
        vectorised!(|simd| for at in blocks(blue.len()) {
            let across = load_small(simd, &self.across, at).to_float::<f32x8<_>>() * (1.0 / 16.0);
            let (even, odd) = (
                load_small(simd, &self.sums[0], at),
                load_small(simd, &self.sums[2], at),
            );
            let (fifth, sixth) = (
                load_small(simd, &self.sums[1], at),
                load_small(simd, &self.sums[3], at),
            );
            store(lerp(half(even, 0), half(odd, 16), across) * share, blue, at);
            store(
                lerp(half(odd, 0), half(fifth, 0), across) * share,
                green,
                at,
            );
            store(
                lerp(half(even, 16), half(sixth, 0), across) * share,
                red,
                at,
            );
        });
    }

    fn share(&self) -> f32 {
        ((self.taps.side * self.taps.side) as f32).recip()
    }

    /// For the taps' upper and their lower pixels, sums the left ones and the right ones.
    fn sum_pairs<const SIDE: usize>(&mut self, plane: &Plane) {
        let (stride, line, [upper, lower, ..]) = (self.taps.stride, plane.line, &mut self.sums);
        let length = (SIDE - 1) * stride * (line + 1) + line + 2;
        for (first, (upper, lower)) in self.firsts.iter().zip(upper.iter_mut().zip(lower)) {
            let block = &plane.bytes[*first as u32 as usize..][..length];
            for (sum, below) in [(upper, 0), (lower, line)] {
                let (mut pairs, mut lefts) = (0, 0);
                for tap in 0..SIDE * SIDE {
                    let pair =
                        block[(tap / SIDE * line + tap % SIDE) * stride + below..].first_chunk();
                    let pair = i32::from(u16::from_le_bytes(pair.copied().unwrap_or_default()));
                    (pairs, lefts) = (pairs + pair, lefts + (pair & 0xff));
                }
                *sum = lefts | (pairs - lefts) << 8;
            }
        }
    }

    /// A tap's two pixels side by side are six bytes of a word. This sums the words' even bytes and
    /// their odd bytes, with the upper and the lower rows weighed in sixteenths.
    fn sum_packed<const SIDE: usize>(&mut self, plane: &Plane) {
        const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
        let (stride, line, [a, b, c, d]) = (self.taps.stride, plane.line, &mut self.sums);
        let length = (SIDE - 1) * stride * (line + 3) + line + 8;
        // The word of the very last pixels would reach past the end.
        let last = (plane.bytes.len() - length) / 3 * 3;
        let sums = a.iter_mut().zip(b).zip(c.iter_mut().zip(d));
        for ((first, down), ((a, b), (c, d))) in self.firsts.iter().zip(&self.down).zip(sums) {
            let block = &plane.bytes[(*first as u32 as usize).min(last)..][..length];
            let (mut even, mut odd) = (0, 0);
            for (below, weight) in [(0, 16 - *down as u64), (line, *down as u64)] {
                let (mut row_even, mut row_odd) = (0, 0);
                for tap in 0..SIDE * SIDE {
                    let word = block[(tap / SIDE * line + tap % SIDE * 3) * stride + below..]
                        .first_chunk();
                    let word = u64::from_le_bytes(word.copied().unwrap_or_default());
                    (row_even, row_odd) = (
                        row_even + (word & EVEN_BYTES),
                        row_odd + (word >> 8 & EVEN_BYTES),
                    );
                }
                (even, odd) = (even + row_even * weight, odd + row_odd * weight);
            }
            (*a, *b, *c, *d) = (
                even as i32,
                (even >> 32) as i32,
                odd as i32,
                (odd >> 32) as i32,
            );
        }
    }
}

/// The sums that begin at that bit.
#[inline(always)]
fn half<S: Simd>(sums: i32x8<S>, bit: u32) -> f32x8<S> {
    (sums >> bit & 0xffff).to_float()
}

/// Interpolates between two such sums, in sixteenths.
#[inline(always)]
fn mix<S: Simd>(from: i32x8<S>, to: i32x8<S>, sixteenths: i32x8<S>, bit: u32) -> f32x8<S> {
    lerp(
        half(from, bit),
        half(to, bit),
        sixteenths.to_float::<f32x8<S>>() * (1.0 / 16.0),
    )
}
