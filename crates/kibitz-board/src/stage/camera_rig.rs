//! Where the camera stands, so that it frames the board.

use bevy::prelude::*;
use shakmaty::Role;

use super::{ELEVATIONS, Stage};
use crate::aim::{CameraAim, DRIFT};
use crate::geometry::{HALF_BOARD, THICKNESS, looking_from};
use crate::motion::BESIDE;
use crate::set::dimensions;

/// The share of the picture that the board and the captured pieces fill at a zoom of 1.
const FILL: f32 = 0.975;
/// Above 1, a zoom also draws its focus towards the middle of the picture.
const CENTRING: f32 = 1.7;

/// The camera's place and angle of view, and the board's place.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct CameraRig {
    pub camera: Transform,
    pub board: Transform,
    /// The tangents of half the angles of view, across and up.
    slopes: Vec2,
}

impl CameraRig {
    /// For a picture of this size in pixels.
    pub fn new(stage: &Stage, aim: &CameraAim, size: UVec2) -> Self {
        let turn = Quat::from_rotation_y((stage.anchor.turn + aim.side).to_radians());
        let up = (stage.viewpoint.field_of_view.to_radians() / 2.0).tan();
        let slopes = vec2(up * size.x as f32 / size.y as f32, up);
        let looking = |added: Vec2| {
            let elevation = stage.viewpoint.elevation + aim.angles.y + added.y;
            let elevation = elevation.clamp(*ELEVATIONS.start(), *ELEVATIONS.end());
            looking_from(stage.viewpoint.azimuth + aim.angles.x + added.x, elevation)
        };
        // One framing for the whole drift, or the picture would bounce as corners touch its edges.
        let (drift, sway) = aim.drift;
        let limits = CORNERS.map(|corner| looking(corner * DRIFT * drift).inverse() * turn);
        let seen = limits.map(|rotation| extremes().map(move |point| rotation * point));
        let (offset, distance) = frame(&Vec::from_iter(seen.into_iter().flatten()), slopes * FILL);

        let (rotation, closeness) = (looking(sway), (1.0 - 1.0 / aim.zoom).max(0.0));
        let focus = turn * vec3(aim.focus.x, 0.4, aim.focus.y);
        let target = (rotation * offset.extend(0.0)).lerp(focus, (CENTRING * closeness).min(1.0));
        let place = target + rotation * Vec3::Z * distance / aim.zoom;
        Self {
            camera: Transform::from_translation(place).with_rotation(rotation),
            board: Transform::from_translation(stage.anchor.position.into()).with_rotation(turn),
            slopes,
        }
    }

    fn board_from_camera(&self) -> bevy::math::Affine3A {
        self.board.compute_affine().inverse() * self.camera.compute_affine()
    }

    /// The ray through a point of the picture, as the board sees it.
    pub fn ray(&self, point: Vec2) -> Ray3d {
        let sideways = (point * 2.0 - 1.0) * vec2(1.0, -1.0) * self.slopes;
        let board_from_camera = self.board_from_camera();
        let way = board_from_camera.transform_vector3(sideways.extend(-1.0));
        Ray3d::new(
            board_from_camera.translation.into(),
            Dir3::new(way).unwrap_or(Dir3::Y),
        )
    }

    /// Where a place on the board is in the picture.
    pub fn point_of(&self, place: Vec3) -> Vec2 {
        let seen = self.board_from_camera().inverse().transform_point3(place);
        (seen.xy() / -seen.z / self.slopes * vec2(1.0, -1.0) + 1.0) / 2.0
    }
}

const CORNERS: [Vec2; 4] = [
    vec2(1.0, 1.0),
    vec2(1.0, -1.0),
    vec2(-1.0, 1.0),
    vec2(-1.0, -1.0),
];

/// What must be in view: the board, a king on any square, and the captured pieces.
fn extremes() -> impl Iterator<Item = Vec3> {
    let boxes = [
        (Vec2::splat(HALF_BOARD), -THICKNESS),
        (Vec2::splat(3.5), dimensions(Role::King).1),
        (BESIDE + vec2(0.25, 0.0), -THICKNESS),
        (BESIDE + vec2(0.12, 0.0), 0.6),
    ];
    boxes
        .into_iter()
        .flat_map(|(half, y)| CORNERS.map(|c| vec3(c.x * half.x, y, c.y * half.y)))
}

/// The sideways offset and the distance of the nearest camera that sees all these points. They are
/// given as a camera at the origin would see them.
fn frame(points: &[Vec3], slopes: Vec2) -> (Vec2, f32) {
    // Each side of the view is pushed in until it touches a point.
    let touch = |sign: f32| {
        let reaches = points
            .iter()
            .map(|point| sign * point.xy() + slopes * point.z);
        reaches.fold(Vec2::MIN, Vec2::max)
    };
    let (high, low) = (touch(1.0), touch(-1.0));
    (
        (high - low) / 2.0,
        ((high + low) / (2.0 * slopes)).max_element(),
    )
}
