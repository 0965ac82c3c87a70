//! Which cells differ between two pictures by more than their noise.

use super::colour_planes::{Block, ColourPlanes};
use super::median::noise_of;
use super::plane::{LogColour, Mean};
use super::view::View;
use crate::vision::lanes::*;

/// The least noise assumed in each channel. It hides compression and the faintest shadows.
const MIN_NOISE: LogColour = LogColour::new(0.018, 0.012, 0.012);
/// The misalignment that is allowed for between two pictures, in cells.
const MAX_MISALIGNMENT: f32 = 0.3;
/// The distances, in standard deviations, between which a difference turns from noise into change.
const NOISE_ENDS: f32 = 3.0;
const CHANGE_BEGINS: f32 = 6.0;

/// The noise between two pictures. In log space it is larger in the dark, so it is measured
/// separately on light and dark squares.
pub(super) struct Noise {
    /// The brightness and the noise of the darker kind, then of the lighter.
    kinds: [(f32, LogColour); 2],
}

impl Noise {
    pub fn between(
        view: &View,
        first: &ColourPlanes,
        second: &ColourPlanes,
        usable: &[bool],
    ) -> Self {
        let mut kinds = view.probes.each_ref().map(|probes| {
            let mut brightness = Mean::default();
            let sizes = probes
                .iter()
                .copied()
                .filter(|index| usable[*index])
                .inspect(|index| brightness.add(first.0[0][*index], 1.0))
                .map(|index| (first.at(index) - second.at(index)).abs());
            let noise = noise_of(sizes).max(MIN_NOISE);
            (brightness.with_prior(0.0, 1e-6), noise)
        });
        kinds.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { kinds }
    }

    /// The brightness noise on the less noisy kind of square, as a multiple of [`MIN_NOISE`].
    pub fn level(&self) -> f32 {
        self.kinds[0].1.x.min(self.kinds[1].1.x) / MIN_NOISE.x
    }

    /// The confidence that two colours differ, from 0 to 1, where both pictures have at least this
    /// slope.
    #[inline(always)]
    pub fn change_confidence<S: Simd>(
        &self,
        first: Block<S>,
        second: Block<S>,
        slope: Block<S>,
    ) -> f32x8<S> {
        let (simd, [(dark, dark_noise), (light, light_noise)]) = (first.0.simd, self.kinds);
        let brightness = first.0.max(second.0);
        let lightness = ramps(brightness, dark, light + 0.01);
        let noise = Block::splat(simd, dark_noise).lerp(Block::splat(simd, light_noise), lightness);
        // Black pieces can be darker still than the dark squares.
        let noise = noise * (1.0 + (dark - brightness).max(0.0).min(1.5));
        let size = (first - second).abs();
        let excess = size - size.min(slope * splat(simd, MAX_MISALIGNMENT));
        ramps(excess.squared_in(noise).sqrt(), NOISE_ENDS, CHANGE_BEGINS)
    }

    /// The confidence that each cell has changed. It is zero where the cell is not usable.
    pub fn changes(
        &self,
        view: &View,
        first: &ColourPlanes,
        second: &ColourPlanes,
        usable: &[bool],
    ) -> Vec<f32> {
        let per_noise = self.kinds[0].1.min(self.kinds[1].1).powf(-2.0);
        let mut changes = vec![0.0; view.len()];
        vectorised!(|simd| for at in blocks(view.len()) {
            let (old, new) = (first.load(simd, at), second.load(simd, at));
            // A cheap test first: most cells are within the noise of both kinds of square.
            let Block(x, y, z) = old - new;
            let size = Block(x * x, y * y, z * z).dot(per_noise);
            if size.simd_gt(NOISE_ENDS * NOISE_ENDS).any_true() {
                let slope = first
                    .slopes(simd, at, view.width)
                    .min(second.slopes(simd, at, view.width));
                let change = self.change_confidence(old, new, slope);
                store(only(load_flags(simd, usable, at), change), &mut changes, at);
            }
        });
        changes
    }
}

/// The cells that have more likely changed than not.
pub(super) fn changed(changes: &[f32]) -> Vec<bool> {
    changes.iter().map(|change| *change > 0.5).collect()
}

/// Keeps only the marked cells that fill a two-by-two block. The rest is noise.
pub(super) fn solid(view: &View, marked: &[bool]) -> Vec<bool> {
    let offsets = [0, 1, view.width, view.width + 1];
    let mut corners = vec![true; marked.len() - view.width - 1];
    for offset in offsets {
        corners
            .iter_mut()
            .zip(&marked[offset..])
            .for_each(|(all, one)| *all &= one);
    }
    let mut solid = vec![false; marked.len()];
    for offset in offsets {
        solid[offset..]
            .iter_mut()
            .zip(&corners)
            .for_each(|(any, one)| *any |= one);
    }
    solid
}

/// The sum of the marked cells' areas.
pub(super) fn area(areas: &[f32], marked: &[bool]) -> f32 {
    vectorised!(|simd| {
        let mut sum = splat(simd, 0.0);
        for at in blocks(areas.len()) {
            sum += only(load_flags(simd, marked, at), load(simd, areas, at));
        }
        sum.reduce_sum()
    })
}
