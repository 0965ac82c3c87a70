//! The six Staunton pieces: a turned body, and for all but the pawn a carved top.
//! Profiles are radius and height in squares, from the bottom up.

use bevy::prelude::*;
use shakmaty::Role;

use super::mesh_builder::{MeshBuilder, rounded};
use super::sdf;
use crate::Quality;

type Profile = &'static [(f32, f32)];

/// The pieces are drawn to tournament size, and stand a little smaller so that they hide less of each other.
const SCALE: f32 = 0.92;

/// The foot that all pieces share, for a radius of 1.
#[rustfmt::skip]
const FOOT: Profile = &[
    (0.97, 0.0), (1.0, 0.02), (1.0, 0.15), (0.9, 0.18), (1.0, 0.27), (0.94, 0.42), (0.72, 0.52),
    (0.7, 0.57), (0.76, 0.62), (0.68, 0.68),
];

#[rustfmt::skip]
const PAWN: Profile = &[
    (0.14, 0.23), (0.095, 0.36), (0.075, 0.52), (0.09, 0.535), (0.18, 0.545), (0.18, 0.58),
    (0.08, 0.605), (0.075, 0.62), (0.14, 0.66), (0.165, 0.75), (0.135, 0.84), (0.06, 0.89),
    (0.0, 0.892),
];

const KNIGHT: Profile = &[(0.27, 0.245), (0.265, 0.275), (0.2, 0.28), (0.0, 0.28)];

#[rustfmt::skip]
const BISHOP: Profile = &[
    (0.16, 0.27), (0.105, 0.44), (0.08, 0.66), (0.095, 0.675), (0.21, 0.685), (0.21, 0.72),
    (0.115, 0.735), (0.155, 0.755), (0.145, 0.78), (0.0, 0.8),
];

#[rustfmt::skip]
const ROOK: Profile = &[
    (0.22, 0.27), (0.185, 0.44), (0.17, 0.66), (0.185, 0.69), (0.24, 0.705), (0.235, 0.745),
    (0.19, 0.76), (0.0, 0.78),
];

#[rustfmt::skip]
const QUEEN: Profile = &[
    (0.19, 0.3), (0.12, 0.52), (0.09, 0.87), (0.105, 0.89), (0.235, 0.9), (0.235, 0.94),
    (0.13, 0.955), (0.18, 0.98), (0.17, 1.005), (0.115, 1.015), (0.145, 1.04), (0.0, 1.07),
];

#[rustfmt::skip]
const KING: Profile = &[
    (0.2, 0.31), (0.13, 0.55), (0.1, 0.93), (0.115, 0.95), (0.25, 0.96), (0.25, 1.0),
    (0.14, 1.015), (0.19, 1.04), (0.18, 1.065), (0.12, 1.075), (0.15, 1.1), (0.12, 1.125),
    (0.15, 1.24), (0.215, 1.35), (0.222, 1.385), (0.17, 1.4), (0.12, 1.43), (0.06, 1.44),
    (0.085, 1.465), (0.0, 1.48),
];

/// The radius of a piece's foot and the piece's height, in squares.
pub(crate) fn dimensions(role: Role) -> (f32, f32) {
    let (radius, height) = as_drawn(role);
    (radius * SCALE, height * SCALE)
}

fn as_drawn(role: Role) -> (f32, f32) {
    match role {
        Role::Pawn => (0.29, 0.89),
        Role::Knight => (0.35, 1.26),
        Role::Bishop => (0.34, 1.29),
        Role::Rook => (0.35, 1.03),
        Role::Queen => (0.38, 1.49),
        Role::King => (0.39, 1.75),
    }
}

/// A piece standing on the origin. The knight looks towards +x.
pub(super) fn mesh(role: Role, quality: Quality) -> Mesh {
    let (sides, rounding, cell) = match quality {
        Quality::Full => (48, 2, 0.013),
        Quality::Fair => (24, 1, 0.022),
        Quality::Plain => (18, 1, 0.025),
    };
    let (radius, height) = as_drawn(role);
    let mut surface = MeshBuilder::default();
    let mut top = |field: &dyn Fn(Vec3) -> f32, from: f32, reach: Vec2| {
        let (low, high) = (
            vec3(-reach.x, from, -reach.y),
            vec3(reach.x, height, reach.y),
        );
        surface.carve(field, low - 2.0 * cell, high + 2.0 * cell, cell);
    };
    match role {
        Role::Pawn => {}
        Role::Knight => top(&sdf::horse(cell / 3.0), 0.22, vec2(0.47, 0.22)),
        Role::Bishop => top(&sdf::mitre, 0.75, Vec2::splat(0.19)),
        Role::Rook => top(&sdf::turret, 0.75, Vec2::splat(0.29)),
        Role::Queen => top(&sdf::coronet, 1.01, Vec2::splat(0.28)),
        Role::King => top(&sdf::cross, 1.45, vec2(0.14, 0.05)),
    }
    let body = [PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING][usize::from(role) - 1];
    let foot = FOOT.iter().map(|&(x, y)| (x * radius, y * radius));
    let profile: Vec<_> = foot.chain(body.iter().copied()).collect();
    surface.turn(&rounded(&profile, rounding), sides);
    surface.into_mesh().scaled_by(Vec3::splat(SCALE))
}
