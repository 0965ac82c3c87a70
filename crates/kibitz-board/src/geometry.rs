//! The board's measures. Lengths are in squares, from the centre of its top.

use bevy::prelude::*;
use shakmaty::{File, Rank, Square};

/// Half the side of the board's flat top, border included.
pub(super) const HALF_TOP: f32 = 4.5;
/// Half the side of the whole board.
pub(super) const HALF_BOARD: f32 = 4.68;
/// How far the board reaches below its top.
pub(super) const THICKNESS: f32 = 0.34;

/// The centre of a square, seen from the [`BoardAnchor`](super::BoardAnchor): files run along +x
/// and ranks along -z, a square is 1 wide, and the board's top is at y = 0.
pub fn centre(square: Square) -> Vec3 {
    vec3(
        f32::from(u8::from(square.file())) - 3.5,
        0.0,
        3.5 - f32::from(u8::from(square.rank())),
    )
}

/// The square that holds this x and z.
pub(super) fn square_at(point: Vec2) -> Option<Square> {
    let point = Some(point).filter(|point| point.is_finite())?;
    let file = File::try_from((4.0 + point.x).floor() as i32).ok()?;
    let rank = Rank::try_from((4.0 - point.y).floor() as i32).ok()?;
    Some(Square::from_coords(file, rank))
}

/// The rotation of a camera or lamp that looks at the origin from these degrees.
pub(super) fn looking_from(azimuth: f32, elevation: f32) -> Quat {
    let (azimuth, elevation) = (azimuth.to_radians(), elevation.to_radians());
    Quat::from_euler(EulerRot::YXZ, azimuth, -elevation, 0.0)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    SmoothStepCurve.sample_clamped(f32::inverse_lerp(from, to, value))
}
