//! Finding a straight edge, to a fraction of a pixel, near where one is thought to be.

use glam::Vec2;

use super::working_image::{WorkingImage, contrast, median};
use crate::vision::polygon::outward;

/// How many places along a side are sampled.
pub(super) const PROBES: usize = 7;

/// A probe samples colours this many working pixels apart, and takes this many samples.
const STEP: f32 = 0.6;
const STEPS: usize = 11;

/// Where along a side a probe is. The ends are left out, where other edges are near.
pub(super) fn probe_share(probe: usize) -> f32 {
    0.14 + 0.72 * probe as f32 / (PROBES - 1) as f32
}

/// Going outwards from `start` pixels, how far the first clear edge is and how many grey levels.
pub(super) fn first_edge(
    image: &WorkingImage,
    point: Vec2,
    normal: Vec2,
    start: f32,
) -> (f32, f32) {
    let distance = |step: f32| start + step * STEP;
    let colours: [_; STEPS] =
        std::array::from_fn(|step| image.colour(point + normal * distance(step as f32)));
    let rises: [f32; STEPS - 2] = std::array::from_fn(|at| contrast(colours[at], colours[at + 2]));
    let strongest = rises.into_iter().fold(0.0, f32::max);
    let rise = |at: usize| rises.get(at).copied().unwrap_or(0.0);
    let is_peak = |&at: &usize| rises[at] >= 0.4 * strongest && rises[at] >= rise(at + 1);
    let at = (0..rises.len()).find(is_peak).unwrap_or(0);
    let (before, peak, after) = (rise(at.wrapping_sub(1)), rises[at], rise(at + 1));
    let bend = (2.0 * peak - before - after).max(f32::EPSILON);
    let summit = at as f32 + 1.0 + ((after - before) / (2.0 * bend)).clamp(-0.5, 0.5);
    (distance(summit), peak)
}

/// The straight edge just outside a side of a region, if most of the side has one.
pub(super) fn straight_edge(
    image: &WorkingImage,
    (from, to): (Vec2, Vec2),
) -> Option<(Vec2, Vec2)> {
    let normal = outward(from, to);
    let offsets: [f32; PROBES] = std::array::from_fn(|probe| {
        first_edge(image, from.lerp(to, probe_share(probe)), normal, -1.5).0
    });
    // A Theil-Sen fit, which is robust against a finger over part of the side.
    let mut slopes = Vec::with_capacity(PROBES * PROBES / 2);
    for one in 0..PROBES {
        for two in one + 2..PROBES {
            slopes.push((offsets[two] - offsets[one]) / (probe_share(two) - probe_share(one)));
        }
    }
    let slope = median(&mut slopes);
    let mut starts: [f32; PROBES] = std::array::from_fn(|p| offsets[p] - slope * probe_share(p));
    let start = median(&mut starts);
    // Half a pixel for the measurement, and a little for a lens that bends lines.
    let slack = 0.5 + 0.01 * from.distance(to);
    let on_line = starts
        .iter()
        .filter(|s| (**s - start).abs() < slack)
        .count();
    (on_line + 2 >= PROBES).then(|| (from + normal * start, to + normal * (start + slope)))
}
