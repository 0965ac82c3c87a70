//! A learnt density of colours and of texture.

use super::plane::Colour;

const SIDE: usize = 24;
const TEXTURE_BINS: usize = 12;
/// The offsets within which half of the bins lie. Bins are fine near the centre, where wood has to
/// be told from wood, and coarse far from it.
const HALF_RANGE: Colour = Colour::new(0.4, 0.2, 0.2);
/// The slope of brightness below which half of the texture bins lie.
const TEXTURE_HALF_RANGE: f32 = 0.15;

/// The bins of one observation.
#[derive(Clone, Copy)]
pub(super) struct Bins {
    colour: usize,
    texture: usize,
}

impl Bins {
    /// For a colour's offset from the expected one, and the slope of brightness there.
    #[inline]
    pub fn of(offset: Colour, slope: f32) -> Self {
        let squeezed = offset / (offset.abs() + HALF_RANGE);
        let bin = ((squeezed + 1.0) * (SIDE as f32 * 0.4999)).to_array();
        let [l, r, b] = bin.map(|bin| (bin as u8 as usize).min(SIDE - 1));
        let texture = slope / (slope + TEXTURE_HALF_RANGE) * TEXTURE_BINS as f32;
        Self {
            colour: (l * SIDE + r) * SIDE + b,
            texture: (texture as u8 as usize).min(TEXTURE_BINS - 1),
        }
    }
}

#[derive(Clone)]
pub(super) struct Histogram {
    colours: Vec<f32>,
    textures: [f32; TEXTURE_BINS],
    colour_density: Vec<f32>,
    texture_density: [f32; TEXTURE_BINS],
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            colours: vec![0.0; SIDE.pow(3)],
            textures: [0.0; TEXTURE_BINS],
            colour_density: vec![0.0; SIDE.pow(3)],
            texture_density: [1.0; TEXTURE_BINS],
        }
    }
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, bins: Bins, weight: f32) {
        self.colours[bins.colour] += weight;
        self.textures[bins.texture] += weight;
    }

    /// The density as of the last [`Self::settle`]; zero before the first.
    #[inline]
    pub fn density(&self, bins: Bins) -> f32 {
        self.colour_density[bins.colour] * self.texture_density[bins.texture]
    }

    /// Makes the densities follow the counts, and then keeps that share of the counts.
    pub fn settle(&mut self, kept: f32) {
        let total: f32 = self.textures.iter().sum();
        if total <= 0.0 {
            return;
        }
        let narrow = blur(self.colours.clone());
        // The wide part stands for the shades that few cells have shown so far.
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
        // Focus and noise change texture more than they do colour, so it is given less say.
        self.texture_density = self
            .textures
            .map(|count| 0.15 + 0.85 * count / total * TEXTURE_BINS as f32);
        for count in self.colours.iter_mut().chain(&mut self.textures) {
            // Counts that fade for ever would end as denormals, which are slow.
            *count = if *count > 1e-6 { *count * kept } else { 0.0 };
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
        for (out, ((before, here), after)) in blurred[stride..].iter_mut().zip(threes) {
            *out = 0.25 * (before + after) + 0.5 * here;
        }
        std::mem::swap(&mut counts, &mut blurred);
    }
    counts
}
