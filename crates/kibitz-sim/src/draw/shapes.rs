//! Staunton pieces as meshes. A knight faces along x.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use shakmaty::{ByRole, Role};

/// Points round a turned piece: enough to look round at 60 pixels a square.
const SIDES: usize = 16;

/// Radius and height of the foot that all pieces share, for a foot of radius 1.
const FOOT: [(f32, f32); 6] = [
    (0.97, 0.0),
    (1.0, 0.03),
    (1.0, 0.09),
    (0.86, 0.13),
    (0.88, 0.18),
    (0.62, 0.25),
];

#[derive(Debug, Default)]
pub(super) struct Mesh {
    pub points: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Mesh {
    /// Joins a row of ellipses into a tube. Each is given by its middle and its two half axes.
    fn tube(&mut self, sides: usize, rings: impl IntoIterator<Item = [Vec3; 3]>) {
        for (ring, [middle, long, wide]) in rings.into_iter().enumerate() {
            let first = self.points.len();
            for side in 0..sides {
                let round = Vec2::from_angle(TAU * side as f32 / sides as f32);
                self.points.push(middle + long * round.x + wide * round.y);
                if ring > 0 {
                    let (here, next) = (first + side, first + (side + 1) % sides);
                    self.triangles.push([here - sides, next - sides, next]);
                    self.triangles.push([here - sides, next, here]);
                }
            }
        }
    }

    /// Revolves an outline of radii and heights about a vertical axis through `at`.
    fn turn(&mut self, sides: usize, at: Vec2, outline: impl IntoIterator<Item = (f32, f32)>) {
        let ring = |(radius, z)| [at.extend(z), Vec3::X * radius, Vec3::Y * radius];
        self.tube(sides, outline.into_iter().map(ring));
    }

    fn ball(&mut self, sides: usize, middle: Vec3, radius: f32) {
        let rings = sides / 2;
        let outline = (0..=rings).map(|ring| {
            let (sin, cos) = (TAU / 2.0 * ring as f32 / rings as f32).sin_cos();
            (radius * sin.max(0.0), middle.z - radius * cos)
        });
        self.turn(sides, middle.truncate(), outline);
    }

    fn body(&mut self, role: Role, outline: &[(f32, f32)]) {
        let foot = FOOT.map(|(radius, z)| (radius * foot_radius(role), z));
        self.turn(
            SIDES,
            Vec2::ZERO,
            foot.into_iter().chain(outline.iter().copied()),
        );
    }

    fn smooth(&mut self) {
        self.normals = vec![Vec3::ZERO; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.points[index]);
            for &index in triangle {
                self.normals[index] += (b - a).cross(c - a).normalize_or_zero();
            }
        }
        for normal in &mut self.normals {
            *normal = normal.normalize_or(Vec3::Z);
        }
    }
}

pub(super) fn foot_radius(role: Role) -> f32 {
    match role {
        Role::Pawn => 0.28,
        Role::Knight | Role::Bishop | Role::Rook => 0.325,
        Role::Queen | Role::King => 0.36,
    }
}

fn ring_of(count: usize, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| Vec2::from_angle(TAU * index as f32 / count as f32) * radius)
}

#[rustfmt::skip]
fn build_mesh(role: Role) -> Mesh {
    let mut mesh = Mesh::default();
    match role {
        Role::Pawn => {
            mesh.body(role, &[(0.11, 0.36), (0.085, 0.52), (0.17, 0.55), (0.17, 0.58), (0.06, 0.62)]);
            mesh.ball(SIDES, Vec3::Z * 0.74, 0.16);
        }
        Role::Rook => {
            mesh.body(role, &[
                (0.185, 0.4), (0.17, 0.68), (0.24, 0.75), (0.25, 0.79), (0.25, 0.93), (0.17, 0.93),
                (0.16, 0.85), (0.0, 0.85),
            ]);
            for at in ring_of(6, 0.205) {
                let (out, along) = ((at * 0.25).extend(0.0), (at.perp() * 0.42).extend(0.0));
                mesh.tube(6, [(0.9, 1.0), (1.01, 1.0), (1.02, 1.0), (1.02, 0.9), (1.02, 0.0)]
                    .map(|(z, size)| [at.extend(z), out * size, along * size]));
            }
        }
        Role::Knight => {
            mesh.body(role, &[(0.0, 0.26)]);
            // The spine from chest to muzzle: x, z, its lean in degrees, half depth, half width.
            let spine: [(f32, f32, f32, f32, f32); 9] = [
                (0.0, 0.22, 0.0, 0.21, 0.15), (0.01, 0.38, 0.0, 0.26, 0.16),
                (-0.05, 0.58, 0.0, 0.22, 0.14), (-0.09, 0.78, 12.0, 0.18, 0.115),
                (-0.04, 0.93, 50.0, 0.18, 0.11), (0.08, 0.95, 100.0, 0.16, 0.115),
                (0.22, 0.86, 120.0, 0.105, 0.085), (0.35, 0.78, 120.0, 0.09, 0.075),
                (0.38, 0.76, 120.0, 0.0, 0.0),
            ];
            mesh.tube(12, spine.map(|(x, z, lean, deep, wide)| {
                let (sin, cos) = lean.to_radians().sin_cos();
                [Vec3::new(x, 0.0, z), Vec3::new(cos, 0.0, -sin) * deep, Vec3::Y * wide]
            }));
            for side in [-0.06, 0.06] {
                mesh.turn(6, Vec2::new(-0.03, side), [(0.055, 1.02), (0.04, 1.12), (0.0, 1.2)]);
            }
        }
        Role::Bishop => {
            mesh.body(role, &[
                (0.125, 0.4), (0.085, 0.7), (0.2, 0.74), (0.2, 0.77), (0.09, 0.82), (0.145, 0.89),
                (0.165, 0.98), (0.135, 1.09), (0.04, 1.21),
            ]);
            mesh.ball(8, Vec3::Z * 1.25, 0.055);
        }
        Role::Queen => {
            mesh.body(role, &[
                (0.15, 0.44), (0.095, 0.92), (0.23, 0.97), (0.23, 1.0), (0.11, 1.06), (0.135, 1.2),
                (0.215, 1.36), (0.14, 1.35), (0.09, 1.42), (0.0, 1.44),
            ]);
            for at in ring_of(8, 0.195) {
                mesh.ball(6, at.extend(1.38), 0.038);
            }
            mesh.ball(8, Vec3::Z * 1.48, 0.055);
        }
        Role::King => {
            mesh.body(role, &[
                (0.16, 0.44), (0.105, 0.98), (0.24, 1.03), (0.24, 1.06), (0.12, 1.12), (0.15, 1.26),
                (0.205, 1.41), (0.17, 1.45), (0.0, 1.49),
            ]);
            let cross = [
                (1.46, 0.045), (1.56, 0.04), (1.565, 0.125), (1.645, 0.125), (1.65, 0.04),
                (1.73, 0.05), (1.735, 0.0),
            ];
            mesh.tube(8, cross.map(|(z, wide)| [Vec3::Z * z, Vec3::X * 0.04, Vec3::Y * wide]));
        }
    }
    mesh.smooth();
    mesh
}

pub(super) fn mesh(role: Role) -> &'static Mesh {
    static MESHES: LazyLock<ByRole<Mesh>> = LazyLock::new(|| ByRole::new_with(build_mesh));
    MESHES.get(role)
}
