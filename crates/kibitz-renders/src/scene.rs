//! A random board with a random set on it, and sometimes an arm over it.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3};
use shakmaty::{Board, ByRole, Color, Piece, Role, Square};

use crate::camera::{BOARD_MIDDLE, Camera};
use crate::lighting::Lighting;
use crate::mesh::Mesh;
use crate::random::{RngExt, noise};
use crate::raster::{Hit, Raster};
use crate::set::Set;
use crate::surface::{Material, Surface, srgb};

const ARM_SHARE: f32 = 0.14;

enum Kind {
    /// With the map from the world to its own frame.
    Piece(Piece, Affine3A),
    Arm(Material),
}

struct Object {
    kind: Kind,
    mesh: Mesh,
    normals: Vec<Vec3>,
}

impl Object {
    fn new(kind: Kind, mesh: Mesh) -> Self {
        let normals = mesh.normals();
        Self {
            kind,
            mesh,
            normals,
        }
    }
}

pub struct Scene {
    pub board: Board,
    pub set: Set,
    pub camera: Camera,
    objects: Vec<Object>,
    surface: Surface,
    raster: Raster,
}

pub fn middle_of(square: Square) -> Vec2 {
    Vec2::new(square.file().to_u32() as f32, square.rank().to_u32() as f32) + 0.5
}

impl Scene {
    pub fn random(models: &[ByRole<Mesh>], rng: &mut Rng) -> Self {
        let (board, set) = (placement(rng), Set::random(models, rng));
        let camera = Camera::random(rng);
        let untidiness = rng.between(0.03, 0.13);
        let mut standing = Vec::new();
        for (square, piece) in board.clone() {
            let offset = Vec2::new(rng.normal(untidiness), rng.normal(untidiness));
            standing.push((middle_of(square) + offset, piece));
        }
        // Captured pieces stand close beside the board.
        for _ in 0..rng.usize(..12).saturating_sub(6) {
            let along = Vec2::new(rng.between(4.7, 5.3), rng.within(4.0));
            let place = Vec2::from_angle(f32::from(rng.u8(..4)) * FRAC_PI_2).rotate(along) + 4.0;
            standing.push((place, role(rng).of(Color::from_white(rng.bool()))));
        }
        let mut objects = Vec::new();
        for (place, piece) in standing {
            let turn = Quat::from_rotation_z(rng.angle());
            let pose = Affine3A::from_rotation_translation(turn, place.extend(0.0));
            let mesh = set.shapes.get(piece.role).transformed(pose);
            objects.push(Object::new(Kind::Piece(piece, pose.inverse()), mesh));
        }
        if rng.happens(ARM_SHARE) {
            objects.extend(arm(rng));
        }
        let meshes = objects.iter().map(|object| &object.mesh);
        Self {
            raster: Raster::draw(camera.size, meshes, |point| camera.project(point)),
            surface: Surface::random(rng),
            board,
            set,
            camera,
            objects,
        }
    }

    /// The share of what would stand on a square that an arm hides.
    pub fn covered_share(&self, square: Square) -> f32 {
        let points = [(-0.2, 0.0), (0.2, 0.0), (0.0, 0.3), (0.0, 0.6), (0.0, 0.9)];
        let is_covered = |(across, up): &&(f32, f32)| {
            let point = (middle_of(square) + *across).extend(*up);
            let index = self.raster.index(self.camera.project(point).truncate());
            let hit = index.and_then(|index| self.raster.hits[index]);
            hit.is_some_and(|hit| matches!(self.objects[hit.object as usize].kind, Kind::Arm(_)))
        };
        points.iter().filter(is_covered).count() as f32 / points.len() as f32
    }

    /// The light at each pixel. With `is_cut_out`, what lies beside the squares is black.
    pub fn render(&self, is_cut_out: bool, rng: &mut Rng) -> Vec<Vec3> {
        let meshes: Vec<&Mesh> = self.objects.iter().map(|object| &object.mesh).collect();
        let [light, dark] = self.surface.squares;
        let lighting = Lighting::random(&meshes, light.midpoint(dark), rng);
        let (unevenness, offset) = (rng.between(0.0, 0.65), rng.vector(0.0, 500.0).truncate());
        let width = self.raster.width;
        let shade = |(index, hit): (usize, &Option<Hit>)| {
            let (x, y) = (index % width, index / width);
            let ray = self.camera.ray(Vec2::new(x as f32, y as f32) + 0.5);
            let ground = self.camera.position + ray * (self.camera.position.z / -ray.z.min(-0.02));
            if is_cut_out && (ground - BOARD_MIDDLE).abs().max_element() > 4.0 {
                return Vec3::ZERO;
            }
            let (point, normal, material) = match hit {
                Some(hit) => self.surface_at(*hit, ray),
                None => (ground, Vec3::Z, self.surface.material(ground.truncate())),
            };
            let dimming = 1.0 - unevenness * noise(point.truncate() * 0.25 + offset);
            lighting.shade((point, normal), material, ray, (x, y)) * dimming
        };
        self.raster.hits.iter().enumerate().map(shade).collect()
    }

    fn surface_at(&self, hit: Hit, ray: Vec3) -> (Vec3, Vec3, Material) {
        let object = &self.objects[hit.object as usize];
        let corners = object.mesh.triangles[hit.triangle as usize];
        let blend = |values: &[Vec3]| {
            let [a, b, c] = corners.map(|index| values[index as usize]);
            a + (b - a) * hit.weights.x + (c - a) * hit.weights.y
        };
        let point = blend(&object.mesh.points);
        let normal = blend(&object.normals).normalize_or(Vec3::Z);
        let material = match &object.kind {
            Kind::Piece(piece, own) => self.set.material(*piece, own.transform_point3(point)),
            Kind::Arm(material) => Material {
                colour: material.colour * (0.7 + 0.3 * noise(point.truncate() * 3.0)),
                ..*material
            },
        };
        // A model's triangles may be wound either way.
        let is_inside_out = normal.dot(ray) > 0.3;
        (
            point,
            if is_inside_out { -normal } else { normal },
            material,
        )
    }
}

/// Pawns are rarer than in play, since they are the easiest to learn.
fn role(rng: &mut Rng) -> Role {
    *Role::ALL.get(rng.usize(..7)).unwrap_or(&Role::Pawn)
}

/// Any piece may stand anywhere, so that the network learns nothing from its neighbours.
fn placement(rng: &mut Rng) -> Board {
    let (density, order) = (rng.between(0.25, 0.5), rng.between(0.0, 1.0));
    let mut board = Board::empty();
    for square in Square::ALL {
        let advance = middle_of(square).y - 4.0;
        let crowding = if advance.abs() > 2.0 { 0.35 } else { -0.2 };
        if rng.happens(density + order * crowding) {
            let side = Color::from_white((advance < 0.0) != rng.happens(0.4 - 0.35 * order));
            board.set_piece_at(square, role(rng).of(side));
        }
    }
    board
}

/// A sleeve, and a hand with fingers that reach down.
fn arm(rng: &mut Rng) -> [Object; 2] {
    let wrist = rng.vector(1.0, 7.0).with_z(rng.between(1.9, 3.0));
    let pose = Affine3A::from_rotation_translation(Quat::from_rotation_z(rng.angle()), wrist);
    let mut hand = Mesh::blob(Vec3::X * 0.5, Vec3::new(1.0, 0.75, 0.35), 0.8);
    hand.add(Mesh::blob(Vec3::X * -2.5, Vec3::new(3.0, 0.55, 0.45), 0.6));
    for finger in 0..5 {
        let across = finger as f32 - 2.0;
        let bend = Quat::from_rotation_z(across * 0.15) * Quat::from_rotation_y(rng.f32());
        let knuckle = Vec3::new(1.2 - 0.12 * across * across, across * 0.3, 0.0);
        let mesh = Mesh::blob(Vec3::X * 0.6, Vec3::new(0.8, 0.16, 0.16), 0.7);
        hand.add(mesh.transformed(Affine3A::from_rotation_translation(bend, knuckle)));
    }
    let cuff = Vec3::X * -rng.between(4.3, 7.0);
    let sleeve = Mesh::blob(cuff, Vec3::new(4.0, 0.85, 0.7), 0.6);
    let skin = srgb(0xF0C4A8).lerp(srgb(0x5A3828), rng.f32());
    let cloth = rng.vector(0.2, 1.0) * rng.log_between(0.02, 0.9);
    [(hand, skin), (sleeve, cloth)].map(|(mesh, colour)| {
        let material = Material {
            colour,
            gloss: 6.0,
            shine: 0.2,
        };
        Object::new(Kind::Arm(material), mesh.transformed(pose))
    })
}
