//! The two ways in which a piece is made: turned from a profile, or carved from a distance field.

use std::collections::HashMap;
use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

/// How far from a surface a neighbouring one still shades it, in squares.
const CREASE_REACH: f32 = 0.05;

/// Triangles that are being collected into a mesh.
#[derive(Default)]
pub(super) struct MeshBuilder {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    shades: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    /// Adds a profile of radius and height, given from the bottom up, turned about the upright axis.
    pub fn turn(&mut self, profile: &[Vec2], sides: u32) {
        let mirrored = profile.iter().rev().map(|point| vec2(-point.x, point.y));
        let section: Vec<Vec2> = profile.iter().copied().chain(mirrored).collect();
        for (ring, &point) in profile.iter().enumerate() {
            let below = point - profile[ring.saturating_sub(1)];
            let above = profile[(ring + 1).min(profile.len() - 1)] - point;
            // Weighted by length, so that a long face stays flat beside a small rounding.
            let normal = -(below + above).perp().normalize_or(Vec2::NEG_Y);
            let clearance = outline_distance(&section, point + normal * CREASE_REACH);
            let first = self.positions.len() as u32;
            for side in 0..sides {
                let (sin, cos) = (side as f32 * TAU / sides as f32).sin_cos();
                let swing = |flat: Vec2| vec3(flat.x * cos, flat.y, flat.x * sin);
                self.vertex(swing(point), swing(normal), clearance);
                if ring > 0 {
                    let (here, next) = (first + side, first + (side + 1) % sides);
                    self.quad([here - sides, here, next, next - sides]);
                }
            }
        }
    }

    /// Adds the surface on which `field` is zero, by surface nets. The shape must lie between
    /// `low` and `high`, and the field is negative inside it.
    pub fn carve(&mut self, field: impl Fn(Vec3) -> f32, low: Vec3, high: Vec3, cell: f32) {
        let size = ((high - low) / cell).ceil().as_ivec3() + 1;
        let place = |node: IVec3| low + node.as_vec3() * cell;
        let nodes = || {
            (0..size.element_product())
                .map(|i| ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y)))
        };
        let depths: Vec<f32> = nodes().map(|node| field(place(node))).collect();
        let inside =
            |node: IVec3| depths[node.dot(ivec3(1, size.x, size.x * size.y)) as usize] < 0.0;

        let mut vertices = HashMap::new();
        for node in
            nodes().filter(|node| node.cmpgt(IVec3::ZERO).all() && node.cmplt(size - 1).all())
        {
            for axis in 0..3 {
                let [along, u, v] = [0, 1, 2].map(|k| IVec3::AXES[(axis + k) % 3]);
                if inside(node) == inside(node + along) {
                    continue;
                }
                let mut quad = [node - u - v, node - v, node, node - u].map(|corner| {
                    *vertices
                        .entry(corner)
                        .or_insert_with(|| self.settle(&field, place(corner) + cell / 2.0, cell))
                });
                if !inside(node) {
                    quad.reverse();
                }
                self.quad(quad);
            }
        }
    }

    /// Adds the vertex of one cell, by walking from its centre down the field to the surface.
    fn settle(&mut self, field: &impl Fn(Vec3) -> f32, centre: Vec3, cell: f32) -> u32 {
        let normal_at = |at: Vec3| {
            let slope = Vec3::AXES
                .map(|axis| field(at + axis * cell / 3.0) - field(at - axis * cell / 3.0));
            Vec3::from_array(slope).normalize_or(Vec3::Y)
        };
        let at = (0..3).fold(centre, |at, _| {
            (at - normal_at(at) * field(at)).clamp(centre - cell, centre + cell)
        });
        let normal = normal_at(at);
        self.vertex(at, normal, field(at + normal * CREASE_REACH))
    }

    /// Darkening the creases keeps the carving legible where no shadows are cast.
    fn vertex(&mut self, position: Vec3, normal: Vec3, clearance: f32) -> u32 {
        let shade = (clearance / CREASE_REACH).clamp(0.0, 1.0).powi(2) * 0.75 + 0.25;
        self.positions.push(position);
        self.normals.push(normal);
        self.shades.push([shade, shade, shade, 1.0]);
        self.positions.len() as u32 - 1
    }

    fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    pub fn into_mesh(self) -> Mesh {
        let grain = grain_coordinates(&self.positions);
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.shades)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, grain)
        .with_inserted_indices(Indices::U32(self.indices))
    }
}

/// Rounds a line by cutting its corners, `passes` times. Its ends stay where they are.
pub(super) fn rounded(points: &[(f32, f32)], passes: usize) -> Vec<Vec2> {
    let points: Vec<Vec2> = points.iter().copied().map(Vec2::from).collect();
    (0..passes).fold(points, |line, _| {
        let cuts = line
            .windows(2)
            .flat_map(|ends| [0.25, 0.75].map(|t| ends[0].lerp(ends[1], t)));
        let (first, last) = (line.first().copied(), line.last().copied());
        first.into_iter().chain(cuts).chain(last).collect()
    })
}

/// Caches a costly function on a grid of this `step`, and interpolates between the samples.
pub(super) fn tabulated<F: Fn(Vec2) -> f32>(
    exact: F,
    room: Rect,
    step: f32,
) -> impl Fn(Vec2) -> f32 + use<F> {
    let size = (room.size() / step).as_usizevec2() + 2;
    let place = |index| room.min + vec2((index % size.x) as f32, (index / size.x) as f32) * step;
    let table = Vec::from_iter((0..size.x * size.y).map(|index| exact(place(index))));
    move |at| {
        let at = (at.clamp(room.min, room.max) - room.min) / step;
        let node = at.as_usizevec2();
        let (first, within) = (node.y * size.x + node.x, at - node.as_vec2());
        let row = |index: usize| table[index].lerp(table[index + 1], within.x);
        row(first).lerp(row(first + size.x), within.y)
    }
}

/// The distance to a closed outline, negative inside it.
pub(super) fn outline_distance(outline: &[Vec2], point: Vec2) -> f32 {
    let (mut nearest, mut sign) = (f32::MAX, 1.0);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (edge, offset) = (to - from, point - from);
        let along = (offset.dot(edge) / edge.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0);
        nearest = nearest.min(offset.distance_squared(edge * along));
        if (from.y > point.y) != (to.y > point.y) && offset.x < edge.x * offset.y / edge.y {
            sign = -sign;
        }
    }
    sign * nearest.sqrt()
}

/// A grain is projected through the piece, as if it were cut from a block, so it has no seam.
pub(super) fn grain_coordinates(positions: &[Vec3]) -> Vec<Vec2> {
    let through = |at: &Vec3| {
        vec2(
            0.5 + 0.8 * at.x + 0.35 * at.z,
            0.05 + 0.5 * at.y + 0.1 * at.z,
        )
    };
    positions.iter().map(through).collect()
}
