//! The first finder: saddle points of the blurred picture, where four squares may meet.

use std::f64::consts::PI;

use glam::DVec2;
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use super::pyramid::{Bgr, Level};
use super::seeds::Junction;

/// The blur, in pixels: enough to close the gap that print or a thin line leaves at a crossing.
const BLUR: f64 = 1.3;
/// The step of the second differences, in pixels.
const REACH: usize = 2;
/// The weakest saddle, in grey levels. Rounding alone makes weaker ones.
const MIN_RESPONSE: f32 = 2.0;
/// The radius of the ring round a saddle, in pixels.
const RING_RADIUS: f64 = 3.5;
/// The largest ratio of the ring's asymmetric variance to its point-symmetric variance.
const MAX_ASYMMETRY: f32 = 0.35;

/// The saddles of one level whose surroundings are point-symmetric.
pub(super) fn junctions(level: &Level) -> opencv::Result<Vec<Junction>> {
    let (width, height) = (level.picture.width(), level.picture.height());
    let mut blurred = Mat::default();
    imgproc::gaussian_blur_def(
        &level.picture.as_mat()?,
        &mut blurred,
        Size::new(7, 7),
        BLUR,
    )?;
    let response = saddle_response(blurred.data_bytes()?, width, height);
    let ring: [DVec2; 8] =
        std::array::from_fn(|k| DVec2::from_angle(k as f64 * PI / 8.0) * RING_RADIUS * level.scale);
    let mut found = Vec::new();
    for y in REACH..height - REACH {
        for x in REACH..width - REACH {
            let index = y * width + x;
            let peak = response[index];
            let beats =
                |step: usize| peak > response[index - step] && peak >= response[index + step];
            if peak < 3.0 * MIN_RESPONSE * MIN_RESPONSE
                || ![1, width, width - 1, width + 1].into_iter().all(beats)
            {
                continue;
            }
            let summit = |step: usize| {
                let (before, after) = (response[index - step], response[index + step]);
                f64::from(0.5 * (after - before) / (2.0 * peak - before - after))
            };
            let place = DVec2::new(x as f64 + summit(1), y as f64 + summit(width));
            found.extend(symmetric_junction(
                level,
                (place + 0.5) * level.scale,
                &ring,
            ));
        }
    }
    Ok(found)
}

/// Minus the Hessian's determinant, summed over the channels so that a change of hue alone counts.
fn saddle_response(bgr: &[u8], width: usize, height: usize) -> Vec<f32> {
    let mut response = vec![0.0; width * height];
    let length = 3 * (width - 2 * REACH);
    let mut by_channel = vec![0.0; length];
    for y in REACH..height - REACH {
        let rows = [y - REACH, y, y + REACH].map(|row| {
            [0, REACH, 2 * REACH].map(|column| &bgr[3 * (row * width + column)..][..length])
        });
        for (i, value) in by_channel.iter_mut().enumerate() {
            let at = |row: usize, column: usize| i16::from(rows[row][column][i]);
            let xx = f32::from(at(1, 0) + at(1, 2) - 2 * at(1, 1));
            let yy = f32::from(at(0, 1) + at(2, 1) - 2 * at(1, 1));
            let xy = f32::from(at(0, 0) + at(2, 2) - at(0, 2) - at(2, 0)) / 4.0;
            *value = 4.0 * (xy * xy - xx * yy);
        }
        let row = &mut response[y * width + REACH..];
        for (sum, [blue, green, red]) in row.iter_mut().zip(by_channel.as_chunks::<3>().0) {
            *sum = blue + green + red;
        }
    }
    response
}

/// Four squares look the same after half a turn; an edge, a corner or a T does not.
fn symmetric_junction(level: &Level, pixel: DVec2, ring: &[DVec2; 8]) -> Option<Junction> {
    let mut even = [Bgr::ZERO; 8];
    let mut asymmetry = 0.0;
    for (mean, &offset) in even.iter_mut().zip(ring) {
        let (here, opposite) = (level.colour(pixel + offset)?, level.colour(pixel - offset)?);
        *mean = (here + opposite) / 2.0;
        asymmetry += (here - *mean).length_squared();
    }
    let mean = even.iter().sum::<Bgr>() / 8.0;
    let symmetry: f32 = even.iter().map(|c| c.distance_squared(mean)).sum();
    (asymmetry < MAX_ASYMMETRY * symmetry).then(|| Junction {
        pixel,
        contrast: 2.0 * ((symmetry - asymmetry) / 8.0).sqrt(),
    })
}
