//! The two loops that the network spends its time in. Each is compiled for several instruction sets.
//!
//! All that such a loop calls must be `#[inline(always)]`, or it loses those instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i16x16};

use super::planes::ReceptiveField;

/// Every layer's width is a multiple of this, the 16-bit lanes of an AVX2 register.
pub(crate) const LANES: usize = 16;
const FLOAT_LANES: usize = 8;

/// The name of an instruction set, for the answer to `uci`.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn name(level: Level) -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if level.as_avx2().is_some() {
        return "AVX2";
    }
    "portable"
}

/// Sets `output` to the sum of a field's rows of a table, rectified and times `step`.
pub(super) fn convolve(
    level: Level,
    table: &[i16],
    field: ReceptiveField,
    step: f32,
    output: &mut [f32],
) {
    dispatch!(level, simd => match output.len() / LANES {
        n if n % 4 == 0 => convolve_by::<_, 4>(simd, table, field, step, output),
        n if n % 3 == 0 => convolve_by::<_, 3>(simd, table, field, step, output),
        n if n % 2 == 0 => convolve_by::<_, 2>(simd, table, field, step, output),
        _ => convolve_by::<_, 1>(simd, table, field, step, output),
    });
}

/// Works on `N` registers of channels at a time.
#[inline(always)]
fn convolve_by<S: Simd, const N: usize>(
    simd: S,
    table: &[i16],
    field: ReceptiveField,
    step: f32,
    output: &mut [f32],
) {
    let table = table.as_chunks::<LANES>().0.as_chunks::<N>().0;
    let output = output
        .as_chunks_mut::<FLOAT_LANES>()
        .0
        .as_chunks_mut::<2>()
        .0;
    let output = output.as_chunks_mut::<N>().0;
    let (blocks, zero) = (output.len(), i16x16::splat(simd, 0));
    for (block, output) in output.iter_mut().enumerate() {
        let (mut sums, bank) = ([zero; N], &table[field.shift * blocks + block..]);
        for row in field.rows {
            for (sum, weights) in sums.iter_mut().zip(&bank[usize::from(*row) * blocks]) {
                *sum += i16x16::load_array(simd, *weights);
            }
        }
        let biases = &table[field.bias * blocks + block];
        for n in 0..N {
            let (low, high) = (sums[n] + i16x16::load_array(simd, biases[n]))
                .max(zero)
                .widen();
            output[n][0] = (f32x8::float_from(low) * step).to_array();
            output[n][1] = (f32x8::float_from(high) * step).to_array();
        }
    }
}

/// Adds to `output` each input times its row of weights. The inputs are even in number.
pub(super) fn accumulate(level: Level, inputs: &[f32], weights: &[f32], output: &mut [f32]) {
    dispatch!(level, simd => match output.len() % (4 * FLOAT_LANES) {
        0 => accumulate_by::<_, 4>(simd, inputs, weights, output),
        _ => accumulate_by::<_, 2>(simd, inputs, weights, output),
    });
}

/// Even and odd inputs have sums of their own, so that no addition waits for the one before.
#[inline(always)]
fn accumulate_by<S: Simd, const N: usize>(
    simd: S,
    inputs: &[f32],
    weights: &[f32],
    output: &mut [f32],
) {
    let weights = weights.as_chunks::<FLOAT_LANES>().0.as_chunks::<N>().0;
    let output = output
        .as_chunks_mut::<FLOAT_LANES>()
        .0
        .as_chunks_mut::<N>()
        .0;
    let blocks = output.len();
    for (block, output) in output.iter_mut().enumerate() {
        let [mut even, mut odd] = [[f32x8::splat(simd, 0.0); N]; 2];
        for n in 0..N {
            even[n] = f32x8::load_array(simd, output[n]);
        }
        let pairs = inputs.as_chunks::<2>().0;
        for ([first, second], rows) in pairs.iter().zip(weights.chunks_exact(2 * blocks)) {
            for n in 0..N {
                even[n] = f32x8::load_array(simd, rows[block][n]).mul_add(*first, even[n]);
                odd[n] = f32x8::load_array(simd, rows[blocks + block][n]).mul_add(*second, odd[n]);
            }
        }
        for n in 0..N {
            output[n] = (even[n] + odd[n]).to_array();
        }
    }
}
