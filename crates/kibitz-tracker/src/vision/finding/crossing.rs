//! Measuring where four squares meet, close to where a grid expects it.

use glam::{DVec2, IVec2};

use super::patch::{AffinePatch, block, parity};
use super::pyramid::{Bgr, Pyramid};
use crate::vision::Grid;

/// Samples across the one square that is searched.
const SAMPLES: usize = 16;
/// Samples along each of the four quadrants: a quarter of a square, which pieces leave clear.
const QUADRANT: usize = 4;
/// The share of the board's contrast that a crossing keeps in glare or shade.
const MIN_CONTRAST_SHARE: f32 = 0.15;
/// The least difference between neighbouring quadrants, as a share of the crossing's contrast.
const MIN_QUADRANT_GAP: f32 = 0.5;

/// A point of the lattice, and where it was seen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Crossing {
    pub node: IVec2,
    pub pixel: DVec2,
}

/// The colour of the even squares less that of the odd ones, as seen round these nodes.
pub(super) fn contrast_at(
    pyramid: &Pyramid,
    grid: &Grid,
    nodes: impl Iterator<Item = IVec2>,
) -> Option<Bgr> {
    let at_node = |node: IVec2| {
        let patch = AffinePatch::new(pyramid, grid, node.as_dvec2())?;
        let signed = |quadrant: IVec2| {
            let colour = patch.colour((quadrant.as_dvec2() + 0.5) * 0.4)?;
            Some(colour * parity(node + quadrant) / 2.0)
        };
        block(IVec2::NEG_ONE, IVec2::ZERO)
            .map(signed)
            .sum::<Option<Bgr>>()
    };
    let seen: Vec<Bgr> = nodes.filter_map(at_node).collect();
    (!seen.is_empty()).then(|| seen.iter().sum::<Bgr>() / seen.len() as f32)
}

/// Looks within a quarter of a square of `node` for four quadrants chequered by `contrast`.
pub(super) fn measure(
    pyramid: &Pyramid,
    grid: &Grid,
    contrast: Bgr,
    node: IVec2,
) -> Option<Crossing> {
    let patch = AffinePatch::new(pyramid, grid, node.as_dvec2())?;
    let shade = contrast * parity(node) / contrast.length_squared();
    let offset = |samples: DVec2| samples / SAMPLES as f64 - 0.5;

    let mut integral = [[0.0; SAMPLES + 1]; SAMPLES + 1];
    for y in 0..SAMPLES {
        let mut row = 0.0;
        for x in 0..SAMPLES {
            row += patch
                .colour(offset(DVec2::new(x as f64, y as f64) + 0.5))?
                .dot(shade);
            integral[y + 1][x + 1] = integral[y][x + 1] + row;
        }
    }
    let mean = |x: usize, y: usize| {
        let (top, bottom) = (&integral[y], &integral[y + QUADRANT]);
        (bottom[x + QUADRANT] - bottom[x] - top[x + QUADRANT] + top[x]) / QUADRANT.pow(2) as f32
    };
    let quadrants = |x: usize, y: usize| {
        let (left, top) = (x - QUADRANT, y - QUADRANT);
        [mean(left, top), mean(x, y), mean(x, top), mean(left, y)]
    };
    let strength = |x: usize, y: usize| {
        let [a, b, c, d] = quadrants(x, y);
        (a + b - c - d) / 2.0
    };

    let (first, last) = (QUADRANT, SAMPLES - QUADRANT);
    let (peak, x, y) = (first..=last)
        .flat_map(|y| (first..=last).map(move |x| (strength(x, y), x, y)))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let [a, b, c, d] = quadrants(x, y);
    let on_rim = [x, y].iter().any(|&k| k == first || k == last);
    if on_rim || !(peak > MIN_CONTRAST_SHARE && a.min(b) - c.max(d) > MIN_QUADRANT_GAP * peak) {
        return None;
    }
    let summit = DVec2::new(
        x as f64 + ridge(strength(x - 1, y), peak, strength(x + 1, y)),
        y as f64 + ridge(strength(x, y - 1), peak, strength(x, y + 1)),
    );
    Some(Crossing {
        node,
        pixel: patch.pixel(offset(summit)),
    })
}

/// The peak of a triangle through three evenly spaced values, in steps from the middle one.
pub(super) fn ridge(before: f32, peak: f32, after: f32) -> f64 {
    f64::from(0.5 * (after - before) / (peak - before.min(after)).max(f32::EPSILON))
}
