//! Triangle meshes, and the ways to make them. Lengths are in squares, and z is up.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use glam::{Affine3A, Vec2, Vec3};

/// A model's vertices are merged on a lattice of this many cells along its height.
const MODEL_CELLS: f32 = 70.0;

#[derive(Clone, Default)]
pub struct Mesh {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Joins so many rings of so many points. `point` is given the ring and the angle round it.
    pub fn tube(rings: usize, sides: usize, point: impl Fn(usize, f32) -> Vec3) -> Self {
        let mut mesh = Self::default();
        for ring in 0..rings {
            for side in 0..sides {
                let angle = side as f32 / sides as f32 * TAU;
                mesh.points.push(point(ring, angle));
                if ring > 0 {
                    let [a, b] = [side, (side + 1) % sides].map(|s| (ring * sides + s) as u32);
                    let below = sides as u32;
                    mesh.triangles
                        .extend([[a - below, b - below, b], [a - below, b, a]]);
                }
            }
        }
        mesh
    }

    /// Turns a profile of radii and heights about the z axis.
    pub fn turned(profile: &[Vec2], sides: usize) -> Self {
        Self::tube(profile.len(), sides, |ring, angle| {
            (Vec2::from_angle(angle) * profile[ring].x).extend(profile[ring].y)
        })
    }

    /// An ellipsoid, which is nearer to a box as `roundness` falls from 1.
    pub fn blob(centre: Vec3, radii: Vec3, roundness: f32) -> Self {
        const RINGS: usize = 9;
        Self::tube(RINGS, 12, |ring, angle| {
            let (sin, cos) = (ring as f32 / (RINGS - 1) as f32 * PI).sin_cos();
            let unit = (Vec2::from_angle(angle) * sin).extend(-cos);
            centre + radii * unit.abs().powf(roundness) * unit.signum()
        })
    }

    /// Reads a model whose y axis is up, and stands it on the origin, one square tall.
    pub fn from_stl(path: &Path) -> io::Result<Self> {
        let model = stl_io::read_stl(&mut BufReader::new(File::open(path)?))?;
        let points = model.vertices.iter().map(|v| Vec3::new(v[0], -v[2], v[1]));
        let (floor, top) = points.clone().fold((f32::MAX, f32::MIN), |(low, high), p| {
            (low.min(p.z), high.max(p.z))
        });
        let base = points
            .clone()
            .filter(|p| p.z < floor + (top - floor) / 10.0);
        let (low, high) = base.fold((Vec3::MAX, Vec3::MIN), |(low, high), p| {
            (low.min(p), high.max(p))
        });
        let origin = low.midpoint(high).with_z(floor);
        let (mut mesh, mut cells) = (Self::default(), HashMap::new());
        let merged: Vec<u32> = points
            .map(|point| {
                let point = (point - origin) / (top - floor);
                let cell = (point * MODEL_CELLS).round().as_ivec3();
                *cells.entry(cell).or_insert_with(|| {
                    mesh.points.push(point);
                    mesh.points.len() as u32 - 1
                })
            })
            .collect();
        let faces = model.faces.iter().map(|f| f.vertices.map(|v| merged[v]));
        mesh.triangles = faces
            .filter(|[a, b, c]| a != b && b != c && a != c)
            .collect();
        Ok(mesh)
    }

    pub fn add(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles
            .extend(other.triangles.iter().map(|t| t.map(|index| index + first)));
    }

    pub fn transformed(&self, transform: Affine3A) -> Self {
        let points = self.points.iter().map(|p| transform.transform_point3(*p));
        Self {
            points: points.collect(),
            triangles: self.triangles.clone(),
        }
    }

    pub fn height(&self) -> f32 {
        self.points.iter().map(|p| p.z).fold(0.0, f32::max)
    }

    pub fn base_radius(&self) -> f32 {
        let limit = self.height() / 10.0;
        let base = self.points.iter().filter(|p| p.z < limit);
        base.map(|p| p.truncate().length()).fold(0.0, f32::max)
    }

    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.points[index as usize]);
            for index in triangle {
                normals[*index as usize] += (b - a).cross(c - a);
            }
        }
        normals.iter().map(|n| n.normalize_or(Vec3::Z)).collect()
    }
}
