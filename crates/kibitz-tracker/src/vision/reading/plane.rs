//! Arithmetic on planes of cells.

use glam::Vec3A;

use crate::vision::lanes::*;

/// Logarithms of brightness, of red over green and of blue over green. A change of light adds to
/// them, where it would multiply the pixel values.
pub(super) type LogColour = Vec3A;

/// A box of cells; `right` and `bottom` are past its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Rect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Rect {
    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top)
    }

    pub fn is_empty(self) -> bool {
        self.width() == 0 || self.height() == 0
    }

    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The same rows, in whole blocks of lanes.
    pub fn widened(self) -> Self {
        Self {
            left: self.left / LANES * LANES,
            right: self.right.next_multiple_of(LANES),
            ..self
        }
    }

    pub fn meets(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The index of each of its cells in a plane of that width, row by row.
    pub fn indices(self, width: usize) -> impl Iterator<Item = usize> {
        (self.top..self.bottom).flat_map(move |y| y * width + self.left..y * width + self.right)
    }
}

/// Rises from 0 at `low` to 1 at `high`.
pub(super) fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The running sums of a weighted mean.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Mean {
    pub sum: f32,
    pub weight: f32,
}

impl Mean {
    pub fn add(&mut self, value: f32, weight: f32) {
        self.sum += value * weight;
        self.weight += weight;
    }

    /// The mean, as if `prior` had been seen with that weight too.
    pub fn with_prior(self, prior: f32, weight: f32) -> f32 {
        (self.sum + prior * weight) / (self.weight + weight)
    }
}

/// Eight [`Mean`]s side by side.
#[derive(Clone, Copy)]
pub(super) struct Means<S: Simd> {
    sums: f32x8<S>,
    weights: f32x8<S>,
}

impl<S: Simd> Means<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            sums: splat(simd, 0.0),
            weights: splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, values: f32x8<S>, weights: f32x8<S>) {
        self.sums += values * weights;
        self.weights += weights;
    }

    #[inline(always)]
    pub fn total(self) -> Mean {
        Mean {
            sum: self.sums.reduce_sum(),
            weight: self.weights.reduce_sum(),
        }
    }
}

/// The running sums of a straight-line fit of `y` to `x`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fit {
    pub count: f32,
    x: f32,
    y: f32,
    xx: f32,
    xy: f32,
    yy: f32,
}

impl Fit {
    pub fn means(&self) -> (f32, f32) {
        (self.x / self.count.max(1.0), self.y / self.count.max(1.0))
    }

    /// The standard deviations of `x` and `y`, never quite zero.
    pub fn spreads(&self) -> (f32, f32) {
        let (x, y) = self.means();
        let spread = |squares: f32, mean: f32| {
            (squares / self.count.max(1.0) - mean * mean)
                .max(1e-6)
                .sqrt()
        };
        (spread(self.xx, x), spread(self.yy, y))
    }

    pub fn correlation(&self) -> f32 {
        let ((x, y), (spread_x, spread_y)) = (self.means(), self.spreads());
        (self.xy / self.count.max(1.0) - x * y) / (spread_x * spread_y)
    }
}

/// Eight [`Fit`]s side by side.
pub(super) struct Fits<S: Simd>([f32x8<S>; 6]);

impl<S: Simd> Fits<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([splat(simd, 0.0); 6])
    }

    #[inline(always)]
    pub fn add(&mut self, counts: mask32x8<S>, x: f32x8<S>, y: f32x8<S>) {
        let (one, x, y) = (
            only(counts, splat(x.simd, 1.0)),
            only(counts, x),
            only(counts, y),
        );
        for (sum, term) in self.0.iter_mut().zip([one, x, y, x * x, x * y, y * y]) {
            *sum += term;
        }
    }

    #[inline(always)]
    pub fn total(&self) -> Fit {
        let [count, x, y, xx, xy, yy] = &self.0;
        Fit {
            count: count.reduce_sum(),
            x: x.reduce_sum(),
            y: y.reduce_sum(),
            xx: xx.reduce_sum(),
            xy: xy.reduce_sum(),
            yy: yy.reduce_sum(),
        }
    }
}
