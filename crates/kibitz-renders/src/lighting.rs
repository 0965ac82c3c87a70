//! Lamps with soft shadows, and the room that glossy pieces reflect.

use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3};

use crate::camera::BOARD_MIDDLE;
use crate::mesh::Mesh;
use crate::random::{RngExt, noise};
use crate::raster::Raster;
use crate::surface::Material;

/// A shadow map's pixels to a square, and along its side.
const MAP_SCALE: f32 = 28.0;
const MAP_SIDE: usize = 336;
const SHADOW_TAPS: usize = 3;

struct Lamp {
    towards: Vec3,
    colour: Vec3,
    /// The tangent of the angle that it spans.
    softness: f32,
    lamp_from_world: Mat3,
    shadows: Raster,
}

fn map_point(lamp_from_world: &Mat3, point: Vec3) -> Vec3 {
    let seen = *lamp_from_world * (point - BOARD_MIDDLE);
    (seen.truncate() * MAP_SCALE + MAP_SIDE as f32 / 2.0).extend(seen.z)
}

impl Lamp {
    fn new(towards: Vec3, colour: Vec3, softness: f32, meshes: &[&Mesh]) -> Self {
        let (x, y) = towards.any_orthonormal_pair();
        let lamp_from_world = Mat3::from_cols(x, y, towards).transpose();
        let project = |point| map_point(&lamp_from_world, point);
        Self {
            towards,
            colour,
            softness,
            lamp_from_world,
            shadows: Raster::draw((MAP_SIDE, MAP_SIDE), meshes.iter().copied(), project),
        }
    }

    /// The share of the lamp that a point sees. A shadow widens with the distance from its piece.
    fn visibility(&self, point: Vec3, taps: &[Vec2]) -> f32 {
        let seen = map_point(&self.lamp_from_world, point);
        let is_open = |tap: &&Vec2| {
            let pixel = seen.truncate() + **tap * (self.softness * 0.7 * MAP_SCALE + 0.7);
            let index = self.shadows.index(pixel);
            index.is_none_or(|index| {
                self.shadows.nearness[index] - seen.z < 0.04 + self.softness * tap.length_squared()
            })
        };
        taps.iter().filter(is_open).count() as f32 / taps.len() as f32
    }
}

pub struct Lighting {
    lamps: Vec<Lamp>,
    sky: Vec3,
    /// The light that comes back from the board.
    bounce: Vec3,
    room_offset: Vec2,
    room_brightness: f32,
    /// Each pixel of a 3×3 block has taps of its own, which the lens's blur then averages.
    taps: Vec<Vec2>,
}

impl Lighting {
    pub fn random(meshes: &[&Mesh], board_colour: Vec3, rng: &mut Rng) -> Self {
        let (mut lamps, diffuse) = (Vec::new(), rng.between(0.2, 0.85));
        let count = rng.usize(1..=3);
        for _ in 0..count {
            let strength = (1.0 - diffuse) * rng.between(0.7, 1.7) / count as f32;
            let (towards, softness) = (rng.direction(20.0, 88.0), rng.log_between(0.03, 0.5));
            let colour = rng.vector(0.85, 1.1) * strength;
            lamps.push(Lamp::new(towards, colour, softness, meshes));
        }
        // One wide lamp overhead darkens the board around each base.
        let sky = rng.vector(0.9, 1.1) * diffuse;
        let overhead = rng.direction(70.0, 90.0);
        lamps.push(Lamp::new(overhead, sky * 0.45, 0.55, meshes));
        let taps = 9 * SHADOW_TAPS;
        let spiral = |tap: usize| {
            let rank = (tap % SHADOW_TAPS) * 9 + tap / SHADOW_TAPS;
            Vec2::from_angle(rank as f32 * 2.4) * (rank as f32 / taps as f32).sqrt()
        };
        Self {
            lamps,
            sky: sky * 0.55,
            bounce: board_colour * rng.between(0.2, 0.7),
            room_offset: rng.vector(0.0, 500.0).truncate(),
            room_brightness: rng.log_between(0.5, 6.0),
            taps: (0..taps).map(spiral).collect(),
        }
    }

    /// The light that a point sends back along a ray to a pixel.
    pub fn shade(
        &self,
        (point, normal): (Vec3, Vec3),
        material: Material,
        ray: Vec3,
        (x, y): (usize, usize),
    ) -> Vec3 {
        let taps = &self.taps[(y % 3 * 3 + x % 3) * SHADOW_TAPS..][..SHADOW_TAPS];
        let mut diffuse = self.bounce.lerp(self.sky, 0.5 + 0.5 * normal.z);
        let mut reflected = Vec3::ZERO;
        for lamp in &self.lamps {
            let facing = normal.dot(lamp.towards);
            if facing > 0.0 {
                let light = lamp.colour * facing * lamp.visibility(point + normal * 0.03, taps);
                diffuse += light;
                let gloss = material.gloss.min(12.0 / (lamp.softness * lamp.softness));
                let off_peak = 1.0 - normal.dot((lamp.towards - ray).normalize());
                // Near enough to the cosine raised to `gloss`, and far quicker.
                let highlight = (1.0 + off_peak * gloss / 4.0).powi(-4);
                reflected += light * highlight * (gloss + 8.0) / 90.0;
            }
        }
        let mirrored = ray.reflect(normal);
        let room = if mirrored.z > 0.0 {
            let window = noise(mirrored.truncate() * 2.5 + self.room_offset);
            self.sky * (0.4 + window.powi(4) * self.room_brightness)
        } else {
            self.bounce
        };
        reflected += room * (0.04 + 0.6 * (1.0 + ray.dot(normal)).powi(5));
        material.colour * diffuse + reflected * material.shine
    }
}
