//! A badge floats beside its piece's head. On the board the pieces would hide it.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use shakmaty::{Role, Square};

use super::{BoardAnchor, dimensions};
use crate::centre;

/// From the head to the badge, in squares: to the viewer's right, and towards the viewer
/// until it is clear of every piece.
const ASIDE: f32 = 0.42;
const NEARER: f32 = 1.5;
/// Its size relative to the 2D board's badge, which is seen from nearer.
const SIZE: f32 = 1.25;

/// Holds the piece's square and kind. Its mesh lies flat around the origin, like a mark's.
#[derive(Component)]
pub(super) struct Badge(pub Square, pub Role);

type CameraFilter = (With<Camera3d>, Without<Badge>);

pub(super) fn face_camera(
    mut badges: Query<(&Badge, &ChildOf, &mut Transform)>,
    cameras: Query<&Transform, CameraFilter>,
    anchors: Query<&Transform, (With<BoardAnchor>, Without<Badge>)>,
) {
    let Some(camera) = cameras.iter().next() else {
        return;
    };
    for (&Badge(square, role), child_of, mut place) in &mut badges {
        let Ok(anchor) = anchors.get(child_of.parent()) else {
            continue;
        };
        let board_from_world = anchor.compute_affine().inverse();
        let rotation = anchor.rotation.inverse() * camera.rotation;
        let head = centre(square).with_y(0.8 * dimensions(role).1);
        let beside = head + rotation * Vec3::X * ASIDE;
        let eye = board_from_world.transform_point3(camera.translation);
        place.set_if_neq(Transform {
            translation: beside.move_towards(eye, NEARER),
            rotation: rotation * Quat::from_rotation_x(FRAC_PI_2),
            scale: Vec3::splat(SIZE),
        });
    }
}
