//! Medians, which are robust against a moved piece or an arm.

use super::colour_planes::ColourPlanes;
use super::plane::LogColour;
use crate::vision::lanes::*;

/// This many bisections leave an error far below a stored colour's step.
const HALVINGS: usize = 13;

/// The median, or zero if there are no values. Reorders the values.
pub(super) fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() {
        return 0.0;
    }
    *values
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1
}

/// A reusable buffer for finding the median of many colours.
pub(super) struct Medians(ColourPlanes);

impl Default for Medians {
    fn default() -> Self {
        Self(ColourPlanes::black(0))
    }
}

impl Medians {
    /// The median of each channel, if there are at least `fewest` colours.
    #[inline]
    pub fn of(
        &mut self,
        colours: impl Iterator<Item = LogColour>,
        fewest: usize,
    ) -> Option<LogColour> {
        let mut count = 0;
        for colour in colours {
            self.make_room(count + 1);
            self.0.set(count, colour);
            count += 1;
        }
        (count >= fewest.max(1)).then(|| self.middle(count))
    }

    #[inline]
    fn make_room(&mut self, count: usize) {
        if count > self.0.len() {
            let room = (2 * count).next_multiple_of(16 * LANES);
            self.0
                .0
                .iter_mut()
                .for_each(|plane| plane.resize(room, 0.0));
        }
    }

    /// Bisects by counting the values below a guess. Unlike selection, this has no branch to
    /// mispredict.
    fn middle(&mut self, count: usize) -> LogColour {
        let padded = count.next_multiple_of(LANES);
        // Pad with copies of the first colour. They widen no range, and are subtracted from each
        // count.
        let first = self.0.at(0);
        (count..padded).for_each(|index| self.0.set(index, first));
        let planes = self
            .0
            .0
            .each_ref()
            .map(|plane| plane[..padded].as_chunks::<LANES>().0);
        vectorised!(|simd| {
            let (mut low, mut high) = ([0.0; 3], [0.0; 3]);
            for (channel, plane) in planes.iter().enumerate() {
                let (mut least, mut most) = (splat(simd, f32::MAX), splat(simd, f32::MIN));
                for block in *plane {
                    let values = f32x8::load_array_ref(simd, block);
                    (least, most) = (least.min(values), most.max(values));
                }
                (low[channel], high[channel]) = (least.reduce_min(), most.reduce_max());
            }
            let (mut low, mut high) = (LogColour::from(low), LogColour::from(high));
            for _ in 0..HALVINGS {
                let guess = low.midpoint(high);
                let mut below = [0; 3];
                for ((x, y), z) in planes[0].iter().zip(planes[1]).zip(planes[2]) {
                    for (channel, block) in [x, y, z].into_iter().enumerate() {
                        let is_below = f32x8::load_array_ref(simd, block).simd_lt(guess[channel]);
                        below[channel] += is_below.to_bitmask().count_ones() as i32;
                    }
                }
                let copies = LogColour::select(
                    first.cmplt(guess),
                    LogColour::splat((padded - count) as f32),
                    LogColour::ZERO,
                );
                let below = glam::IVec3::from(below).as_vec3a() - copies;
                let is_high = below.cmpgt(LogColour::splat((count / 2) as f32));
                (low, high) = (
                    LogColour::select(is_high, low, guess),
                    LogColour::select(is_high, guess, high),
                );
            }
            low.midpoint(high)
        })
    }
}

/// The median of each channel, or zero if there are no colours.
pub(super) fn median_colour(colours: impl Iterator<Item = LogColour>) -> LogColour {
    Medians::default().of(colours, 1).unwrap_or_default()
}

/// The standard deviation of noise around zero, from magnitudes of which some are outliers.
pub(super) fn noise_of(magnitudes: impl Iterator<Item = LogColour>) -> LogColour {
    median_colour(magnitudes) * 1.48
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_finds_what_selecting_does() {
        let mut chance = fastrand::Rng::with_seed(1);
        for count in [1, 2, 5, 8, 9, 70, 1001] {
            let mut draw =
                || LogColour::new(chance.f32() * 4.0, -chance.f32(), chance.u8(..3).into());
            let colours: Vec<LogColour> = (0..count).map(|_| draw()).collect();
            let selected = [0, 1, 2]
                .map(|channel| median(&mut Vec::from_iter(colours.iter().map(|c| c[channel]))));
            let halved = median_colour(colours.into_iter());
            assert!(
                halved.abs_diff_eq(selected.into(), 5e-4),
                "{count}: {halved} {selected:?}"
            );
        }
    }
}
