//! A carved horse's head, different each time.

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};

use crate::mesh::Mesh;
use crate::random::RngExt;

/// Sections from the chest to the nose of a head one unit tall that faces along x: a point of the
/// back outline, one of the front outline, and half the thickness.
const SECTIONS: [[f32; 5]; 11] = [
    [-0.30, 0.00, 0.32, 0.00, 0.22],
    [-0.36, 0.14, 0.40, 0.12, 0.24],
    [-0.38, 0.32, 0.34, 0.26, 0.22],
    [-0.37, 0.52, 0.17, 0.42, 0.18],
    [-0.29, 0.74, 0.04, 0.54, 0.15],
    [-0.12, 0.91, 0.05, 0.56, 0.16],
    [0.10, 0.93, 0.13, 0.55, 0.17],
    [0.29, 0.81, 0.25, 0.55, 0.13],
    [0.44, 0.68, 0.34, 0.50, 0.10],
    [0.55, 0.60, 0.43, 0.44, 0.11],
    [0.55, 0.52, 0.51, 0.47, 0.01],
];
/// The sections from this one on are the muzzle.
const MUZZLE: usize = 7;

/// A head one unit tall, standing on the origin.
pub fn head(rng: &mut Rng) -> Mesh {
    let tilt = Vec2::from_angle(rng.between(-0.35, 0.5));
    let (reach, thickness) = (rng.between(0.7, 1.25), rng.between(0.75, 1.3));
    let (lean, roundness) = (rng.within(0.12), rng.between(0.35, 1.0));
    let is_slab = rng.happens(0.2);
    let jaw = Vec2::new(0.1, 0.72);
    let sections: Vec<(Vec2, Vec2, f32)> = (0..SECTIONS.len())
        .map(|index| {
            let [bx, bz, fx, fz, half] = SECTIONS[index];
            let [back, front] = [Vec2::new(bx, bz), Vec2::new(fx, fz)].map(|mut point| {
                if index >= MUZZLE {
                    point = jaw + tilt.rotate((point - jaw) * Vec2::new(reach, 1.0));
                }
                point + Vec2::new(lean * point.y + rng.within(0.025), rng.within(0.015))
            });
            let half = if is_slab && half > 0.05 { 0.16 } else { half };
            (back, front, half * thickness)
        })
        .collect();
    let section_point = |(back, front, half): (Vec2, Vec2, f32), angle: f32| {
        let round = Vec2::from_angle(angle);
        let round = round.abs().powf(roundness) * round.signum();
        let side = back.lerp(front, 0.5 + 0.5 * round.x);
        Vec3::new(side.x, round.y * half, side.y)
    };
    let mut mesh = Mesh::tube(sections.len(), 16, |ring, angle| {
        section_point(sections[ring], angle)
    });
    if rng.happens(0.85) {
        mesh.add(mane(&sections, rng));
    }
    let (crown, ear) = (
        sections[5].0.midpoint(sections[6].0),
        rng.between(0.08, 0.17),
    );
    let brow = sections[6].0.lerp(sections[7].1, 0.4);
    for side in [-1.0, 1.0] {
        let cone = [Vec2::new(0.07, -0.06), Vec2::new(0.06, 0.03), Vec2::Y * ear];
        let root = Vec3::new(crown.x, side * 0.08 * thickness, crown.y);
        mesh.add(Mesh::turned(&cone, 6).transformed(Affine3A::from_translation(root)));
        let eye = Vec3::new(brow.x, side * sections[6].2 * 0.8, brow.y);
        mesh.add(Mesh::blob(eye, Vec3::splat(0.04), 1.0));
    }
    mesh
}

/// A notched ridge up the back of the neck.
fn mane(sections: &[(Vec2, Vec2, f32)], rng: &mut Rng) -> Mesh {
    const STEPS: usize = 5;
    let (depth, half) = (rng.between(0.04, 0.11), rng.between(0.035, 0.09));
    let notch = rng.between(0.6, 1.0);
    Mesh::tube(5 * STEPS + 1, 6, |ring, angle| {
        let (index, along) = (ring / STEPS, (ring % STEPS) as f32 / STEPS as f32);
        let (here, next) = (sections[index], sections[index + 1]);
        let outward = (here.0 - here.1).lerp(next.0 - next.1, along).normalize();
        let round = Vec2::from_angle(angle) * if ring % 2 == 0 { 1.0 } else { notch };
        let point = here.0.lerp(next.0, along) - outward * depth * round.x;
        Vec3::new(point.x, half * round.y, point.y)
    })
}
