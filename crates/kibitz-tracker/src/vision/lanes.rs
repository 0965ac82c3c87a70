//! Eight numbers at a time. Each loop is compiled for AVX2 and for plainer processors, or for NEON,
//! and the best is chosen as it runs.
//!
//! All that such a loop calls must be `#[inline(always)]`, or it loses those instructions.

pub(super) use fearless_simd::prelude::*;
pub(super) use fearless_simd::{f32x8, i32x8, mask32x8};

pub(super) const LANES: usize = 8;

/// Runs a closure's body with the token of this processor's best instructions.
macro_rules! vectorised {
    (|$simd:ident| $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(super) use vectorised;

/// Where each block of lanes starts in a plane of that length.
#[inline(always)]
pub(super) fn blocks(len: usize) -> impl Iterator<Item = usize> {
    (0..len / LANES).map(|block| block * LANES)
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(super) fn lane_indices<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, plane: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &plane[at..at + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(values: f32x8<S>, plane: &mut [f32], at: usize) {
    values.store_slice(&mut plane[at..at + LANES]);
}

/// From a plane of bytes, flags or plain enums.
#[inline(always)]
pub(super) fn load_small<S: Simd, T: Copy + Into<i32>>(
    simd: S,
    plane: &[T],
    at: usize,
) -> i32x8<S> {
    let mut wide = [0; LANES];
    for (wide, small) in wide.iter_mut().zip(&plane[at..at + LANES]) {
        *wide = (*small).into();
    }
    i32x8::load_array(simd, wide)
}

#[inline(always)]
pub(super) fn load_flags<S: Simd>(simd: S, plane: &[bool], at: usize) -> mask32x8<S> {
    load_small(simd, plane, at).simd_gt(0)
}

#[inline(always)]
pub(super) fn store_flags<S: Simd>(flags: mask32x8<S>, plane: &mut [bool], at: usize) {
    for (flag, lane) in plane[at..at + LANES]
        .iter_mut()
        .zip(flags.to_vector().to_array())
    {
        *flag = lane < 0;
    }
}

#[inline(always)]
pub(super) fn load_quantised<S: Simd>(simd: S, plane: &[i8], at: usize) -> f32x8<S> {
    load_small(simd, plane, at).to_float()
}

/// Rounds to the nearest that a byte holds.
#[inline(always)]
pub(super) fn store_quantised<S: Simd>(values: f32x8<S>, plane: &mut [i8], at: usize) {
    let whole = whole(values.max(-128.0).min(127.0).round_ties_even());
    for (step, lane) in plane[at..at + LANES].iter_mut().zip(whole.to_array()) {
        *step = lane as i8;
    }
}

/// The lanes whose flags are set.
#[inline(always)]
pub(super) fn lanes_of<S: Simd>(flags: mask32x8<S>) -> impl Iterator<Item = usize> {
    let bits = flags.to_bitmask();
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}

/// Cuts the fraction off.
#[inline(always)]
pub(super) fn whole<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    values.to_int()
}

/// The values where a flag is set, and zero elsewhere.
#[inline(always)]
pub(super) fn only<S: Simd>(flags: mask32x8<S>, values: f32x8<S>) -> f32x8<S> {
    flags.select(values, splat(values.simd, 0.0))
}

#[inline(always)]
pub(super) fn lerp<S: Simd>(from: f32x8<S>, to: f32x8<S>, along: f32x8<S>) -> f32x8<S> {
    from + (to - from) * along
}

/// Rises from 0 at `low` to 1 at `high`.
#[inline(always)]
pub(super) fn ramps<S: Simd>(values: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    ((values - low) * (high - low).recip()).max(0.0).min(1.0)
}

/// The bits of an `f32` below its exponent.
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// The natural logarithm of positive numbers, to about six digits.
#[inline(always)]
pub(super) fn ln<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = values.bitcast();
    // What is left without these doublings lies within a factor of √2 of 1, where the series is short.
    let doublings = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> FRACTION_BITS;
    let rest: f32x8<S> = (bits - (doublings << FRACTION_BITS)).bitcast();
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    doublings.to_float::<f32x8<S>>() * std::f32::consts::LN_2
        + ratio * (2.0 + square * (2.0 / 3.0 + square * 0.4))
}

/// The power of e of numbers within ±80, to about four digits.
#[inline(always)]
pub(super) fn exp<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    let doublings = (values * std::f32::consts::LOG2_E).round_ties_even();
    let rest = values - doublings * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    (series.bitcast::<i32x8<S>>() + (whole(doublings) << FRACTION_BITS)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn logarithms_and_powers_are_right_with_the_best_and_the_plainest_instructions() {
        let values = [0.003, 0.5, 0.71, 1.0, 1.41, 3.5, 14.0, 70.0];
        let [best, plainest] = [Level::new(), Level::baseline()].map(|level| {
            dispatch!(level, simd => {
                let lanes = load(simd, &values, 0);
                [ln(lanes).to_array(), exp(lanes).to_array(), exp(-lanes).to_array()]
            })
        });
        assert_eq!(best, plainest);
        let [logs, powers, inverses] = best;
        for (lane, value) in values.into_iter().enumerate() {
            assert!((logs[lane] - value.ln()).abs() < 1e-5, "{value}");
            assert!((powers[lane] / value.exp() - 1.0).abs() < 1e-4, "{value}");
            assert!((inverses[lane] * value.exp() - 1.0).abs() < 1e-4, "{value}");
        }
    }
}
