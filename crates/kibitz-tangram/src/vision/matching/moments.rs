//! Hu's moments of the area that the pieces cover, however they lie within it.

use glam::Vec2;

use super::log_odds;
use crate::vision::piece::Piece;
use crate::vision::polygon::{area, sides};

/// The distance of a figure's moments from those of a careful copy, and from those of a random
/// heap.
const TYPICAL_ERROR: f32 = 0.02;
const CHANCE_ERROR: f32 = 0.12;

/// The seven invariants are correlated, and have about this many degrees of freedom.
const FREEDOMS: f32 = 4.0;

/// Hu's seven invariants, each scaled to the first power of a moment so that they are comparable.
pub(super) type Moments = [f32; 7];

pub(super) fn moments(pieces: &[Piece]) -> Moments {
    // Exact for cubics over a triangle: its corners, the middles of its sides and its centre.
    let mut points: Vec<(Vec2, f32)> = Vec::new();
    for corners in pieces.iter().map(Piece::corners) {
        for at in 2..corners.len() {
            let triangle = [corners[0], corners[at - 1], corners[at]];
            let share = area(&triangle) / 60.0;
            points.push((triangle.iter().sum::<Vec2>() / 3.0, 27.0 * share));
            for (from, to) in sides(&triangle) {
                points.extend([(from, 3.0 * share), (from.midpoint(to), 8.0 * share)]);
            }
        }
    }
    let mass: f32 = points.iter().map(|(_, weight)| weight).sum();
    let centre = points.iter().map(|(p, w)| *p * *w).sum::<Vec2>() / mass;
    // As complex numbers: the moments of z z̄, z², z³ and z² z̄.
    let (mut c11, mut c20, mut c30, mut c21) = (0.0, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    for (point, weight) in points {
        let (z, weight) = ((point - centre) / mass.sqrt(), weight / mass);
        c11 += z.length_squared() * weight;
        c20 += z.rotate(z) * weight;
        c30 += z.rotate(z).rotate(z) * weight;
        c21 += z * z.length_squared() * weight;
    }
    let (squared, cubed) = (c21.rotate(c21), c21.rotate(c21).rotate(c21));
    // Roots would magnify the noise of the last three near zero, so they are divided instead.
    let (third, second) = (
        c30.length() + c21.length() + 0.02,
        c20.length() + c21.length() + 0.02,
    );
    [
        c11,
        c20.length(),
        c30.length(),
        c21.length(),
        c30.dot(cubed) / third.powi(3),
        c20.dot(squared) / second.powi(2),
        // Its sign alone tells a shape from its mirror image.
        c30.perp_dot(cubed).abs() / third.powi(3),
    ]
}

/// The log odds of a figure against a scatter.
pub(super) fn evidence(seen: &Moments, ideal: &Moments) -> f32 {
    let squares = seen.iter().zip(ideal).map(|(a, b)| (a - b).powi(2));
    // Moments grow with a figure's spread, and so do their errors.
    let error = squares.sum::<f32>().sqrt() / (ideal[0] / 0.25);
    log_odds(error, TYPICAL_ERROR, CHANCE_ERROR, FREEDOMS)
}
