//! Smoothing away a sensor's grain, which is what hides a black piece on a black square.

use super::plane::{Colour, Mean, noise_of, ramp};
use super::view::{Ground, View};

/// Neighbours within this many standard deviations of a cell are taken to show the same surface.
const SAME_SURFACE: f32 = 3.0;

/// Averages each cell with those of its eight neighbours that differ from it only by the grain.
pub(super) fn without_grain(view: &View, colours: &[Colour]) -> Vec<Colour> {
    let width = view.width;
    let inner = width + 1..colours.len() - width - 1;
    // In logarithms the grain is coarser in the dark, so it is measured on both kinds of square.
    let mut kinds = [Ground::Even, Ground::Odd].map(|ground| {
        let is_plain = |index: &usize| {
            view.cells[*index].ground == ground && view.cells[index + 1].ground == ground
        };
        let mut brightness = Mean::default();
        let steps: Vec<Colour> = (inner.clone().step_by(7).filter(is_plain))
            .inspect(|index| brightness.add(colours[*index].x, 1.0))
            .map(|index| (colours[index + 1] - colours[index]).abs())
            .collect();
        (
            brightness.with_prior(0.0, 1e-6),
            noise_of(&steps).max(Colour::splat(0.002)),
        )
    });
    kinds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(dark, dark_grain), (light, light_grain)] = kinds;

    let mut smooth = colours.to_vec();
    for index in inner {
        let own = colours[index];
        let reach = dark_grain.lerp(light_grain, ramp(own.x, dark, light + 0.01)) * SAME_SURFACE;
        // The count rides in a fourth lane, so that the loop needs no branch.
        let mut sum = own.extend(1.0);
        for other in [index - width, index, index + width]
            .into_iter()
            .flat_map(|middle| [middle - 1, middle, middle + 1])
        {
            let is_same = (colours[other] - own).abs().cmple(reach).all();
            sum += colours[other].extend(1.0) * f32::from(is_same);
        }
        smooth[index] = Colour::from_vec4(sum) / sum.w;
    }
    smooth
}
