//! Arithmetic on planes of cells.

use glam::Vec3A;

/// Logarithms of brightness, of red over green and of blue over green. A change of light adds to
/// them, where it would multiply the pixel values.
pub(super) type Colour = Vec3A;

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

    /// The index of each of its cells in a plane of that width, row by row.
    pub fn indices(self, width: usize) -> impl Iterator<Item = usize> {
        (self.top..self.bottom).flat_map(move |y| y * width + self.left..y * width + self.right)
    }
}

/// The middle value; zero if there is none. Reorders the values.
pub(super) fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() {
        return 0.0;
    }
    *values
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1
}

/// The middle value of each channel.
pub(super) fn median_colour(colours: &[Colour]) -> Colour {
    let mut channel = Vec::with_capacity(colours.len());
    Colour::from_array([0, 1, 2].map(|index| {
        channel.clear();
        channel.extend(colours.iter().map(|colour| colour[index]));
        median(&mut channel)
    }))
}

/// The standard deviation of noise around zero, from magnitudes of which some are outliers.
pub(super) fn noise_of(magnitudes: &[Colour]) -> Colour {
    median_colour(magnitudes) * 1.48
}

/// How steeply each channel changes at each cell, per cell.
pub(super) fn slopes(colours: &[Colour], width: usize) -> Vec<Colour> {
    let mut slopes = vec![Colour::ZERO; colours.len()];
    for index in width..colours.len().saturating_sub(width) {
        let here = colours[index];
        let step = |other: usize| (colours[other] - here).abs();
        slopes[index] = step(index - 1)
            .max(step(index + 1))
            .max(step(index - width).max(step(index + width)));
    }
    slopes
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
    pub fn add(&mut self, x: f32, y: f32) {
        self.count += 1.0;
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
        self.yy += y * y;
    }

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

/// A sum in four lanes, which the compiler can turn into vector code.
#[inline(always)]
pub(super) fn lane_sum(count: usize, term: impl Fn(usize) -> f32) -> f32 {
    let mut lanes = [0.0; 4];
    for block in 0..count / 4 {
        for (lane, sum) in lanes.iter_mut().enumerate() {
            *sum += term(block * 4 + lane);
        }
    }
    lanes.iter().sum::<f32>() + (count / 4 * 4..count).map(term).sum::<f32>()
}
