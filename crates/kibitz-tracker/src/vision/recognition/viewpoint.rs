//! Where the camera is, so that the pieces stand upright in their crops.
//!
//! The grid tells that of an ordinary photo. One that was cropped, stretched or warped misleads, and
//! then the network itself says how the pieces lean.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};
use shakmaty::Bitboard;

use super::crop::{SightLine, crops};
use super::network::{self, Output};
use crate::vision::Grid;
use crate::vision::reading::camera_position;
use kibitz_capture::Picture;

const MIDDLE: DVec3 = DVec3::new(4.0, 4.0, 0.0);
/// How far a camera is from the middle of the board, in squares.
const LIKELY_DISTANCES: RangeInclusive<f64> = 7.5..=40.0;
const USUAL_DISTANCE: f64 = 12.0;
/// The cosine of the lowest view.
const MAX_COSINE: f64 = 0.95;
/// The squares on which the lean is measured: every other one of the two outer rings.
const PROBED: Bitboard = Bitboard(Bitboard::DARK_SQUARES.0 & !0x0000_3c3c_3c3c_0000);
const MIN_PIECES: usize = 3;
/// If the pieces lean otherwise than assumed by this much, in radians, the crops are cut again.
const MAX_SIGHT_ERROR: f64 = 0.07;
/// Most crops in training are upright, so the network understates a lean.
const CORRECTION_GAIN: f64 = 1.7;
const MAX_CORRECTIONS: usize = 2;

/// The network's outputs for some squares, in their order.
pub(super) fn outputs(
    picture: &Picture,
    grid: &Grid,
    camera: DVec3,
    squares: Bitboard,
) -> Vec<Output> {
    let crops = crops(picture, grid, camera);
    let wanted = squares.into_iter().map(|at| &crops[usize::from(at)][..]);
    network::read(&Vec::from_iter(wanted))
}

/// The same where the camera's place is not known.
pub(super) fn upright_outputs(picture: &Picture, grid: &Grid, squares: Bitboard) -> Vec<Output> {
    let (probed, mut camera) = (squares & PROBED, assumed_camera(picture, grid));
    let mut first = outputs(picture, grid, camera, probed);
    for _ in 0..MAX_CORRECTIONS {
        let Some(measured) = measured_camera(camera, probed, &first) else {
            break;
        };
        (camera, first) = (measured, outputs(picture, grid, measured, probed));
    }
    let others = outputs(picture, grid, camera, squares & !probed);
    let mut both = [others, first].map(Vec::into_iter);
    let next = |square| both[usize::from(probed.contains(square))].next();
    squares.into_iter().filter_map(next).collect()
}

/// The camera that looks along a direction, of which only the part across the board is given.
fn camera_towards(across: DVec2, distance: f64) -> DVec3 {
    let across = across.clamp_length_max(MAX_COSINE);
    MIDDLE - across.extend(-(1.0 - across.length_squared()).sqrt()) * distance
}

fn assumed_camera(picture: &Picture, grid: &Grid) -> DVec3 {
    let camera = camera_position(grid, picture);
    if LIKELY_DISTANCES.contains(&camera.distance(MIDDLE)) {
        return camera;
    }
    // How quickly the squares shrink with distance is the same in a cropped or stretched photo.
    let depth = grid.straight_from_board.row(2);
    let slope = depth.truncate() / depth.dot(MIDDLE.with_z(1.0));
    camera_towards(slope * USUAL_DISTANCE, USUAL_DISTANCE)
}

/// Where the pieces' lean puts the camera, if that is far from where it was assumed to be.
fn measured_camera(assumed: DVec3, squares: Bitboard, outputs: &[Output]) -> Option<DVec3> {
    let pieces = squares.into_iter().zip(outputs);
    let errors: Vec<DVec2> = pieces
        .filter(|(_, output)| output.is_piece())
        .map(|(square, output)| {
            let line = SightLine::new(assumed, square);
            line.right() * output.sight_error.x + line.away * output.sight_error.y
        })
        .collect();
    let error = errors.iter().sum::<DVec2>() / errors.len() as f64;
    (errors.len() >= MIN_PIECES && error.length() > MAX_SIGHT_ERROR).then(|| {
        let across = (MIDDLE - assumed).normalize().truncate() + CORRECTION_GAIN * error;
        camera_towards(across, MIDDLE.distance(assumed).max(USUAL_DISTANCE))
    })
}
