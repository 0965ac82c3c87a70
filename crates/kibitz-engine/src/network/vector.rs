//! The two loops that the network spends its time in, with vector instructions and without.

use super::planes::Field;

/// Every layer's width is a multiple of this, the 16-bit lanes of an AVX2 register.
pub(crate) const LANES: usize = 16;

/// The instructions that the network runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Instructions {
    /// Set only by [`Self::best`], which is what makes the unsafe calls sound.
    has_avx2: bool,
}

impl Instructions {
    /// Plain Rust, which the compiler turns into SSE2 or NEON.
    pub const PORTABLE: Self = Self { has_avx2: false };

    /// The fastest that this processor has.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            return Self { has_avx2: true };
        }
        Self::PORTABLE
    }

    pub fn name(self) -> &'static str {
        if self.has_avx2 { "AVX2" } else { "portable" }
    }

    /// Sets `output` to the sum of a field's rows of a table, rectified and times `step`.
    pub fn convolve(self, table: &[i16], field: Field, step: f32, output: &mut [f32]) {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `best` found AVX2 and FMA.
            return unsafe { avx2::convolve(table, field, step, output) };
        }
        let (table, blocks) = (table.as_chunks::<LANES>().0, output.len() / LANES);
        for (block, output) in output.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = [0i16; LANES];
            for row in field.all_rows() {
                let row = &table[row * blocks + block];
                sums = std::array::from_fn(|lane| sums[lane].wrapping_add(row[lane]));
            }
            *output = sums.map(|sum| f32::from(sum.max(0)) * step);
        }
    }

    /// Adds to `output` each input times its row of weights. The inputs are even in number.
    pub fn accumulate(self, inputs: &[f32], weights: &[f32], output: &mut [f32]) {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `best` found AVX2 and FMA.
            return unsafe { avx2::accumulate(inputs, weights, output) };
        }
        let (weights, blocks) = (weights.as_chunks::<LANES>().0, output.len() / LANES);
        for (block, output) in output.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = *output;
            for (input, row) in inputs.iter().zip(weights.chunks_exact(blocks)) {
                sums = std::array::from_fn(|lane| sums[lane] + input * row[block][lane]);
            }
            *output = sums;
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Field, LANES};

    const FLOATS: usize = 8;

    fn shorts(lanes: [i16; LANES]) -> __m256i {
        // SAFETY: both are 32 bytes, and any bits are valid in either.
        unsafe { transmute(lanes) }
    }

    fn floats(lanes: [f32; FLOATS]) -> __m256 {
        // SAFETY: as above.
        unsafe { transmute(lanes) }
    }

    fn lanes(register: __m256) -> [f32; FLOATS] {
        // SAFETY: as above.
        unsafe { transmute(register) }
    }

    #[target_feature(enable = "avx2,fma")]
    pub fn convolve(table: &[i16], field: Field, step: f32, output: &mut [f32]) {
        match output.len() / LANES {
            n if n % 4 == 0 => convolve_by::<4>(table, field, step, output),
            n if n % 3 == 0 => convolve_by::<3>(table, field, step, output),
            n if n % 2 == 0 => convolve_by::<2>(table, field, step, output),
            _ => convolve_by::<1>(table, field, step, output),
        }
    }

    /// Works on `N` registers of channels at a time.
    #[target_feature(enable = "avx2,fma")]
    fn convolve_by<const N: usize>(table: &[i16], field: Field, step: f32, output: &mut [f32]) {
        let table = table.as_chunks::<LANES>().0.as_chunks::<N>().0;
        let output = output.as_chunks_mut::<FLOATS>().0.as_chunks_mut::<2>().0;
        let output = output.as_chunks_mut::<N>().0;
        let blocks = output.len();
        for (block, output) in output.iter_mut().enumerate() {
            let mut sums = table[field.bias * blocks + block].map(shorts);
            let bank = &table[field.shift * blocks + block..];
            for row in field.rows {
                let row = &bank[usize::from(*row) * blocks];
                for n in 0..N {
                    sums[n] = _mm256_add_epi16(sums[n], shorts(row[n]));
                }
            }
            for (sum, output) in sums.into_iter().zip(output) {
                let sum = _mm256_max_epi16(sum, _mm256_setzero_si256());
                let halves = [
                    _mm256_castsi256_si128(sum),
                    _mm256_extracti128_si256::<1>(sum),
                ];
                for (half, output) in halves.into_iter().zip(output) {
                    let wide = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(half));
                    *output = lanes(_mm256_mul_ps(wide, _mm256_set1_ps(step)));
                }
            }
        }
    }

    #[target_feature(enable = "avx2,fma")]
    pub fn accumulate(inputs: &[f32], weights: &[f32], output: &mut [f32]) {
        match output.len() % (4 * FLOATS) {
            0 => accumulate_by::<4>(inputs, weights, output),
            _ => accumulate_by::<2>(inputs, weights, output),
        }
    }

    /// Even and odd inputs have sums of their own, so that no addition waits for the one before.
    #[target_feature(enable = "avx2,fma")]
    fn accumulate_by<const N: usize>(inputs: &[f32], weights: &[f32], output: &mut [f32]) {
        let weights = weights.as_chunks::<FLOATS>().0.as_chunks::<N>().0;
        let output = output.as_chunks_mut::<FLOATS>().0.as_chunks_mut::<N>().0;
        let blocks = output.len();
        for (block, output) in output.iter_mut().enumerate() {
            let (mut even, mut odd) = (output.map(floats), [_mm256_setzero_ps(); N]);
            let pairs = inputs.as_chunks::<2>().0;
            for ([first, second], rows) in pairs.iter().zip(weights.chunks_exact(2 * blocks)) {
                let (first, second) = (_mm256_set1_ps(*first), _mm256_set1_ps(*second));
                for n in 0..N {
                    even[n] = _mm256_fmadd_ps(first, floats(rows[block][n]), even[n]);
                    odd[n] = _mm256_fmadd_ps(second, floats(rows[blocks + block][n]), odd[n]);
                }
            }
            for n in 0..N {
                output[n] = lanes(_mm256_add_ps(even[n], odd[n]));
            }
        }
    }
}
