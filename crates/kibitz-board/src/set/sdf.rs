//! The parts of the pieces that are not round, as signed distance fields. Lengths are in squares.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::mesh_builder::{outline_distance, rounded, tabulated};
use crate::geometry::ramp;

/// The horse from the side, looking towards +x: up the chest, round the muzzle, down the neck.
#[rustfmt::skip]
const HORSE: &[(f32, f32)] = &[
    (0.19, 0.20), (0.27, 0.36), (0.25, 0.50), (0.13, 0.65), (0.03, 0.76), (0.07, 0.79),
    (0.17, 0.755), (0.26, 0.72), (0.33, 0.645), (0.41, 0.66), (0.465, 0.73), (0.45, 0.81),
    (0.34, 0.91), (0.24, 1.03), (0.14, 1.11), (0.02, 1.14), (-0.11, 1.09), (-0.22, 0.97),
    (-0.28, 0.80), (-0.28, 0.60), (-0.23, 0.40), (-0.23, 0.20),
];

/// The knight's neck and head, true to about `step`.
pub(super) fn horse(step: f32) -> impl Fn(Vec3) -> f32 {
    let outline = rounded(HORSE, 2);
    let room = Rect::new(-0.56, 0.12, 0.58, 1.38);
    let from_side = tabulated(move |at| outline_distance(&outline, at), room, step);
    move |at| {
        let at = at.with_z(at.z.abs());
        let side = from_side(at.xy());
        let towards_muzzle = ramp(0.08, 0.4, at.x) * ramp(0.55, 0.68, at.y);
        let half_width = 0.205.lerp(0.115, ramp(0.25, 0.9, at.y)) - 0.04 * towards_muzzle;
        let flesh = slab(side, at.z, half_width, 0.12.lerp(0.06, towards_muzzle));

        let cheek = ((at - vec3(0.115, 0.885, 0.085)) * vec3(1.0, 1.0, 1.9)).length() - 0.115;
        let ear = spike(
            at,
            vec3(0.05, 1.07, 0.06),
            vec3(0.075, 1.245, 0.078),
            [0.052, 0.016],
        );
        let brow = spike(
            at,
            vec3(0.14, 1.035, 0.075),
            vec3(0.25, 0.975, 0.07),
            [0.035, 0.02],
        );
        let head = join(join(join(flesh, cheek / 1.5, 0.02), ear, 0.03), brow, 0.03);

        let locks = ((at.y - 0.72).atan2(0.1 - at.x) * 24.0).sin();
        let crest = slab(side - 0.07, at.z, 0.048 + 0.009 * locks, 0.03);
        let mane = cut(crest, at.x.max(0.33 - at.y), 0.04);

        let ball = |centre: Vec3, radius: f32| at.distance(centre) - radius;
        let mouth = spike(
            at.with_z(0.0),
            vec3(0.45, 0.665, 0.0),
            vec3(0.31, 0.765, 0.0),
            [0.02, 0.012],
        );
        let nostril = ball(vec3(0.415, 0.785, 0.062), 0.028);
        let socket = ball(vec3(0.2, 0.965, 0.125), 0.042);
        let hollows = mouth.min(nostril).min(socket);
        let eye = ball(vec3(0.2, 0.965, 0.08), 0.03);
        let horse = cut(join(head, mane, 0.012), -hollows, 0.012).min(eye);
        horse.max(0.22 - at.y)
    }
}

/// The bishop's mitre, with its slanting cut.
pub(super) fn mitre(at: Vec3) -> f32 {
    let egg = spike(
        at,
        vec3(0.0, 0.93, 0.0),
        vec3(0.0, 1.16, 0.0),
        [0.165, 0.04],
    );
    let egg = join(egg, at.distance(vec3(0.0, 0.99, 0.0)) - 0.14, 0.04);
    let across = (at.xy() - vec2(0.0, 0.96)).rotate(Vec2::from_angle(0.62));
    let gap = (across.x.abs() - 0.022).max(-across.y);
    join(
        cut(egg, -gap, 0.012),
        at.distance(vec3(0.0, 1.235, 0.0)) - 0.05,
        0.015,
    )
}

/// The top of the rook, with six battlements.
pub(super) fn turret(at: Vec3) -> f32 {
    let radius = at.xz().length();
    let drum = slab(
        radius - 0.25 - 0.1 * (at.y - 0.76),
        (at.y - 0.89).abs(),
        0.135,
        0.018,
    );
    let well = (radius - 0.175).max(0.9 - at.y);
    let notch = (one_of(6.0, at).z.abs() - 0.042).max(0.925 - at.y);
    cut(drum, -well.min(notch), 0.012)
}

/// The queen's coronet: a flaring cup with eight points, round a dome and a ball.
pub(super) fn coronet(at: Vec3) -> f32 {
    let rise = (at.y - 1.03).max(0.0);
    let flare = 0.11 + 1.6 * rise * rise;
    let cup = slab(
        (at.xz().length() - flare) / 1.0_f32.hypot(3.2 * rise),
        (at.y - 1.18).abs(),
        0.16,
        0.012,
    );
    let hollow = at.distance(vec3(0.0, 1.49, 0.0)) - 0.235;
    let wedge = one_of(8.0, at);
    let scallop = (wedge.zy() - vec2(0.0, 1.355)).length() - 0.066;
    let tip = Vec2::from_angle(TAU / 16.0) * 0.228;
    let pearl = wedge
        .with_z(wedge.z.abs())
        .distance(vec3(tip.x, 1.345, tip.y))
        - 0.034;
    let dome = at.distance(vec3(0.0, 1.25, 0.0)) - 0.135;
    let ball = at.distance(vec3(0.0, 1.43, 0.0)) - 0.055;
    join(cut(cup, -hollow.min(scallop), 0.012), pearl, 0.02).min(join(dome, ball, 0.025))
}

/// The king's cross, whose arms widen outwards.
pub(super) fn cross(at: Vec3) -> f32 {
    let from_centre = (at.xy() - vec2(0.0, 1.6)).abs();
    let arm =
        |along: f32, across: f32, length: f32| (across - 0.026 - 0.22 * along).max(along - length);
    let upright = arm(from_centre.y, from_centre.x, 0.145);
    let beam = arm(from_centre.x, from_centre.y, 0.13);
    slab(upright.min(beam), at.z.abs(), 0.04, 0.012)
}

/// A flat shape given a thickness and rounded edges. `outline` is the distance to the flat shape
/// and `depth` the distance to its plane.
fn slab(outline: f32, depth: f32, half_thickness: f32, rounding: f32) -> f32 {
    let beyond = vec2(outline, depth - half_thickness) + rounding;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - rounding
}

/// A rod with round ends of two radii.
fn spike(at: Vec3, from: Vec3, to: Vec3, radii: [f32; 2]) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along)) - radii[0].lerp(radii[1], along)
}

/// Both shapes, with a fillet where they meet.
fn join(a: f32, b: f32, fillet: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / fillet).max(0.0);
    a.min(b) - overlap * overlap * fillet / 4.0
}

/// What lies inside both shapes, with a softened edge.
fn cut(a: f32, b: f32, softness: f32) -> f32 {
    -join(-a, -b, softness)
}

/// Turns a point into the first of `count` equal wedges, so that one feature repeats all round.
fn one_of(count: f32, at: Vec3) -> Vec3 {
    let wedge = TAU / count;
    Quat::from_rotation_y((at.z.atan2(at.x) / wedge).round() * wedge) * at
}
