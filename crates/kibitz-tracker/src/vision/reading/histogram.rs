//! A learnt density of colours and of texture.

use super::colour_planes::Block;
use super::plane::LogColour;
use crate::vision::lanes::*;

const SIDE: usize = 24;
const COLOUR_BINS: usize = SIDE.pow(3);
const TEXTURE_BINS: usize = 12;
/// The offsets within which half of the bins lie. Bins are fine near the centre, where wood has to
/// be told from wood, and coarse far from it.
const HALF_RANGE: LogColour = LogColour::new(0.4, 0.2, 0.2);
/// The slope of brightness below which half of the texture bins lie.
const TEXTURE_HALF_RANGE: f32 = 0.15;

/// The bins of eight observations.
#[derive(Clone, Copy)]
pub(super) struct Bins {
    colours: [i32; LANES],
    textures: [i32; LANES],
}

impl Bins {
    /// For colours' offsets from the expected ones, and the slopes of brightness there.
    #[inline(always)]
    pub fn of<S: Simd>(offsets: Block<S>, slopes: f32x8<S>) -> Self {
        let side = SIDE as i32;
        let colours = (bin(offsets.0, HALF_RANGE.x) * side + bin(offsets.1, HALF_RANGE.y)) * side
            + bin(offsets.2, HALF_RANGE.z);
        let textures = slopes / (slopes + TEXTURE_HALF_RANGE) * (TEXTURE_BINS as f32 * 0.9999);
        Self {
            colours: colours.to_array(),
            textures: whole(textures).to_array(),
        }
    }

    /// One observation's two bins. NaN falls in the last ones.
    #[inline(always)]
    fn of_lane(&self, lane: usize) -> (usize, usize) {
        (
            (self.colours[lane] as usize).min(COLOUR_BINS - 1),
            (self.textures[lane] as usize).min(TEXTURE_BINS - 1),
        )
    }
}

#[inline(always)]
fn bin<S: Simd>(offsets: f32x8<S>, half_range: f32) -> i32x8<S> {
    whole((offsets / (offsets.abs() + half_range) + 1.0) * (SIDE as f32 * 0.4999))
}

/// The default one has no bins.
#[derive(Clone, Default)]
pub(super) struct Histogram {
    colours: Vec<f32>,
    textures: [f32; TEXTURE_BINS],
    colour_density: Vec<f32>,
    texture_density: [f32; TEXTURE_BINS],
}

impl Histogram {
    pub fn new() -> Self {
        Self {
            colours: vec![0.0; COLOUR_BINS],
            textures: [0.0; TEXTURE_BINS],
            colour_density: vec![0.0; COLOUR_BINS],
            texture_density: [1.0; TEXTURE_BINS],
        }
    }

    /// Counts one of eight observations.
    #[inline(always)]
    pub fn add(&mut self, bins: &Bins, lane: usize, weight: f32) {
        let (colour, texture) = bins.of_lane(lane);
        self.colours[colour] += weight;
        self.textures[texture] += weight;
    }

    /// The density at one of eight observations, as of the last [`Self::update_density`]. Zero
    /// before the first.
    #[inline(always)]
    pub fn density(&self, bins: &Bins, lane: usize) -> f32 {
        let (colour, texture) = bins.of_lane(lane);
        self.colour_density[colour] * self.texture_density[texture]
    }

    /// Recomputes the densities from the counts, and then scales the counts by `kept`.
    pub fn update_density(&mut self, kept: f32) {
        let total: f32 = self.textures.iter().sum();
        if total <= 0.0 {
            return;
        }
        let narrow = blur(self.colours.clone());
        // The wide kernel covers shades that few cells have shown so far.
        let wide = blur(blur(narrow.clone()));
        let per_unit: [f32; SIDE] = std::array::from_fn(|bin| {
            let squeezed = (bin as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
            (1.0 - squeezed.abs()).powi(2) * SIDE as f32 / 2.0
        });
        let scale = 1.0 / (total * HALF_RANGE.element_product());
        for (row, densities) in self.colour_density.chunks_exact_mut(SIDE).enumerate() {
            let scale = scale * per_unit[row / SIDE] * per_unit[row % SIDE];
            let counts = narrow[row * SIDE..].iter().zip(&wide[row * SIDE..]);
            for ((density, (narrow, wide)), per_unit) in
                densities.iter_mut().zip(counts).zip(per_unit)
            {
                *density = (0.7 * narrow + 0.3 * wide) * scale * per_unit;
            }
        }
        // Focus and noise change texture more than colour, so it gets less weight.
        self.texture_density = self
            .textures
            .map(|count| 0.15 + 0.85 * count / total * TEXTURE_BINS as f32);
        for counts in [&mut self.colours[..], &mut self.textures] {
            for count in counts {
                // Counts that decay for ever would become denormals, which are slow.
                *count = if *count > 1e-6 { *count * kept } else { 0.0 };
            }
        }
    }
}

fn blur(mut counts: Vec<f32>) -> Vec<f32> {
    let mut blurred = counts.clone();
    // Rows run into each other only at their ends, which are colours that no camera gives.
    for stride in [1, SIDE, SIDE * SIDE] {
        let threes = counts
            .iter()
            .zip(&counts[stride..])
            .zip(&counts[2 * stride..]);
        vectorised!(|_simd| for (out, ((before, here), after)) in
            blurred[stride..].iter_mut().zip(threes)
        {
            *out = 0.25 * (before + after) + 0.5 * here;
        });
        std::mem::swap(&mut counts, &mut blurred);
    }
    counts
}
