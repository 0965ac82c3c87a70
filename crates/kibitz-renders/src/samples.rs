//! The labelled crops of one scene, cut as the recogniser cuts them from a photo.

use std::error::Error;

use fastrand::Rng;
use glam::{DVec3, Vec3};
use shakmaty::{ByRole, Square};

use crate::camera::BOARD_MIDDLE;
use crate::mesh::Mesh;
use crate::random::RngExt;
use crate::scene::Scene;
use crate::sensor::photograph;
use kibitz_tracker::vision::recognition::{SightLine, crops};
use kibitz_tracker::vision::{Corners, Grid, ImagePoint};

/// Empty squares are many and easy, so only this share of them is kept.
const EMPTY_SHARE: f32 = 0.2;
/// The class of a square under an arm. An empty one has 0, and pawn to king have 1 to 6.
const COVERED: f32 = 7.0;
/// Where a camera seems to be when the board was warped flat and cut out.
const SEEMING_OVERHEAD: Vec3 = Vec3::new(4.0, 4.0, 7.2);

pub struct Sample {
    pub crop: Vec<u8>,
    /// The class; 1 for White; the piece's height; the error of the line of sight, to the right and
    /// away; and the piece's red, green and blue.
    pub labels: [f32; 8],
}

pub fn samples(models: &[ByRole<Mesh>], seed: u64) -> Result<Vec<Sample>, Box<dyn Error>> {
    let rng = &mut Rng::with_seed(seed);
    let scene = Scene::random(models, rng);
    let camera = scene.camera.position;
    let is_cut_out = (camera - BOARD_MIDDLE).normalize().z > 0.6 && rng.happens(0.12);
    let photo = photograph(&scene.render(is_cut_out, rng), scene.camera.size, rng)?;

    let (scale, corner_error) = (photo.width() as f32 / scene.camera.size.0 as f32, rng.f32());
    let corners = [(0.0, 0.0), (8.0, 0.0), (8.0, 8.0), (0.0, 8.0)].map(|(x, y)| {
        let [x, y] = [x, y].map(|along| along + rng.normal(0.07 * corner_error));
        let pixel = (scene.camera.project(Vec3::new(x, y, 0.0)) * scale).as_dvec3();
        ImagePoint {
            x: pixel.x,
            y: pixel.y,
        }
    });
    let assumed = assumed_camera(camera, is_cut_out, rng);
    let crops = crops(&photo, &Grid::from_corners(Corners::new(corners)?), assumed);

    let label = |(square, crop): (Square, Vec<u8>)| {
        let (piece, covered) = (scene.board.piece_at(square), scene.covered_share(square));
        let mut labels = [0.0; 8];
        match piece {
            _ if covered > 0.7 => labels[0] = COVERED,
            // Neither label would be right.
            _ if covered > 0.3 => return None,
            None if !rng.happens(EMPTY_SHARE) => return None,
            None => {}
            Some(piece) => {
                let [used, right] = [assumed, camera.as_dvec3()].map(|c| SightLine::new(c, square));
                let error = (right.direction - used.direction).truncate();
                let colour = scene.set.materials.get(piece.color).colour.powf(1.0 / 2.2);
                labels = [
                    f32::from(piece.role as u8),
                    f32::from(piece.color.is_white()),
                    *scene.set.heights.get(piece.role),
                    error.dot(used.right()) as f32,
                    error.dot(used.away) as f32,
                    colour.x,
                    colour.y,
                    colour.z,
                ];
            }
        }
        Some(Sample { crop, labels })
    };
    Ok(Square::ALL
        .into_iter()
        .zip(crops)
        .filter_map(label)
        .collect())
}

/// Where the recogniser would take the camera to be. A cropped photo misleads it.
fn assumed_camera(camera: Vec3, is_cut_out: bool, rng: &mut Rng) -> DVec3 {
    if is_cut_out && rng.happens(0.6) {
        return SEEMING_OVERHEAD.as_dvec3();
    }
    let error = if rng.happens(0.15) { 0.3 } else { 0.05 };
    let shift = rng.vector(-error, error).with_z(0.0) * camera.z;
    let distance = rng.within(0.2 + error).exp();
    (BOARD_MIDDLE + (camera + shift - BOARD_MIDDLE) * distance).as_dvec3()
}
