//! Removes sensor noise, which hides a black piece on a black square.

use super::colour_planes::{Block, ColourPlanes};
use super::median::noise_of;
use super::plane::{LogColour, Mean};
use super::view::View;
use crate::vision::lanes::*;

/// Neighbours within this many standard deviations of a cell are taken to show the same surface.
const SAME_SURFACE: f32 = 3.0;

/// Averages each cell with those of its eight neighbours that differ from it only by noise.
pub(super) fn denoise(view: &View, colours: &ColourPlanes) -> ColourPlanes {
    // In log space the noise is larger in the dark, so it is measured on both kinds of square.
    let mut kinds = view.probes.each_ref().map(|probes| {
        let mut brightness = Mean::default();
        let steps = probes
            .iter()
            .copied()
            .filter(|index| view.grounds.get(index + 1) == Some(&view.grounds[*index]))
            .inspect(|index| brightness.add(colours.0[0][*index], 1.0))
            .map(|index| (colours.at(index + 1) - colours.at(index)).abs());
        let grain = noise_of(steps).max(LogColour::splat(0.002));
        (brightness.with_prior(0.0, 1e-6), grain * SAME_SURFACE)
    });
    kinds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(dark, dark_reach), (light, light_reach)] = kinds;

    let (width, mut smooth) = (view.width, colours.clone());
    vectorised!(
        |simd| for at in (width + LANES..colours.len() - width - LANES).step_by(LANES) {
            let own = colours.load(simd, at);
            let lightness = ramps(own.0, dark, light + 0.01);
            let reach =
                Block::splat(simd, dark_reach).lerp(Block::splat(simd, light_reach), lightness);
            // The cell itself counts twice.
            let (mut sum, mut count) = (Block::splat(simd, LogColour::ZERO), splat(simd, 2.0));
            let (above, below) = (at - width, at + width);
            for other in [
                above - 1,
                above,
                above + 1,
                at - 1,
                at + 1,
                below - 1,
                below,
                below + 1,
            ] {
                let step = colours.load(simd, other) - own;
                let size = step.abs();
                let is_same =
                    size.0.simd_le(reach.0) & size.1.simd_le(reach.1) & size.2.simd_le(reach.2);
                let weight = only(is_same, splat(simd, 1.0));
                (sum, count) = (sum + step * weight, count + weight);
            }
            smooth.store(own + sum * (1.0 / count), at);
        }
    );
    smooth
}
