//! Which cells differ between two pictures by more than their noise.

use super::plane::{Colour, noise_of, ramp};
use super::view::{Ground, View};

/// The least noise assumed in each channel. Below it lie compression and the faintest shadows.
const LEAST_NOISE: Colour = Colour::new(0.018, 0.012, 0.012);
/// How many cells two aligned pictures may still be out by.
const SLACK: f32 = 0.3;
/// The distances, in standard deviations, between which a difference turns from noise into change.
const NOISE_ENDS: f32 = 3.0;
const CHANGE_BEGINS: f32 = 6.0;

/// A picture's colours and their slopes.
pub(super) type Shaded<'a> = (&'a [Colour], &'a [Colour]);

/// The noise between two pictures. In logarithms it is larger in the dark, so it is measured apart
/// on the two kinds of square.
pub(super) struct Noise {
    /// The brightness and the noise of the darker kind, then of the lighter.
    kinds: [(f32, Colour); 2],
}

impl Noise {
    pub fn between(view: &View, first: &[Colour], second: &[Colour], usable: &[bool]) -> Self {
        let mut kinds = [Ground::Even, Ground::Odd].map(|ground| {
            let cells = || {
                (0..view.len())
                    .step_by(5)
                    .filter(|&i| usable[i] && view.cells[i].ground == ground)
            };
            let sizes: Vec<Colour> = cells().map(|i| (first[i] - second[i]).abs()).collect();
            let brightness = cells().map(|i| first[i].x).sum::<f32>() / sizes.len().max(1) as f32;
            (brightness, noise_of(&sizes).max(LEAST_NOISE))
        });
        kinds.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { kinds }
    }

    /// How surely two colours differ, from 0 to 1, where both pictures have at least this slope.
    #[inline]
    pub fn tells_apart(&self, first: Colour, second: Colour, slope: Colour) -> f32 {
        let [(dark, dark_noise), (light, light_noise)] = self.kinds;
        let brightness = first.x.max(second.x);
        let noise = dark_noise.lerp(light_noise, ramp(brightness, dark, light + 0.01));
        // Black pieces can be darker still than the dark squares.
        let noise = noise * (1.0 + (dark - brightness).clamp(0.0, 1.5));
        let excess = ((first - second).abs() - slope * SLACK).max(Colour::ZERO);
        ramp((excess / noise).length(), NOISE_ENDS, CHANGE_BEGINS)
    }

    /// How surely each cell has changed; zero where it is not usable.
    pub fn changes(&self, first: Shaded, second: Shaded, usable: &[bool]) -> Vec<f32> {
        // Nearly all cells are within the noise of either kind, which is far cheaper to tell.
        let per_noise = self.kinds[0].1.min(self.kinds[1].1).recip();
        let change = |i: usize| {
            let (old, new) = (first.0[i], second.0[i]);
            if ((old - new) * per_noise).length_squared() <= NOISE_ENDS * NOISE_ENDS {
                return 0.0;
            }
            self.tells_apart(old, new, first.1[i].min(second.1[i]))
        };
        (0..usable.len())
            .map(|i| if usable[i] { change(i) } else { 0.0 })
            .collect()
    }
}

/// How surely each cell has changed, against the noise between these two pictures.
pub(super) fn changes(view: &View, first: Shaded, second: Shaded, usable: &[bool]) -> Vec<f32> {
    Noise::between(view, first.0, second.0, usable).changes(first, second, usable)
}

/// Leaves only the changes that fill a block of two by two cells: the rest is noise.
pub(super) fn solid(view: &View, changes: &[f32]) -> Vec<bool> {
    let mut solid = vec![false; changes.len()];
    for index in 0..changes.len() - view.width - 1 {
        let block = [index, index + 1, index + view.width, index + view.width + 1];
        if block.iter().all(|&cell| changes[cell] > 0.5) {
            block.iter().for_each(|&cell| solid[cell] = true);
        }
    }
    solid
}

/// The area of the marked cells in which a piece can show, in squares.
pub(super) fn area_on_board(view: &View, marked: &[bool]) -> f32 {
    (view.cells.iter().zip(marked))
        .filter(|(cell, marked)| **marked && cell.is_in_play)
        .map(|(cell, _)| cell.area)
        .sum()
}
