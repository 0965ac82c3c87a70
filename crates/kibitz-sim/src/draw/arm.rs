//! A player's arm: sleeve, wrist, palm and fingers.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::camera::PinholeCamera;
use super::canvas::{DepthCanvas, KeyLight, Rod, blend, pixel};
use crate::look::ArmColours;

/// A part nearer to the lens than this many squares is beside the camera, and is not drawn.
const NEAR_PLANE: f32 = 2.5;

#[derive(Debug, Clone, Copy)]
pub(super) struct Limb {
    pub rod: Rod,
    colour: Vec3,
    /// How deep the creases of its cloth are, as a share of its brightness.
    creases: f32,
}

/// The parts of an arm whose fingertips meet at `grip`. `seat` is the sign of its player's y.
pub(super) fn limbs(grip: Vec3, seat: f32, arm_colours: ArmColours) -> Vec<Limb> {
    let shoulder = Vec2::new(-seat * 3.5, seat * 19.0);
    let back = (shoulder - grip.xy())
        .normalize_or(Vec2::Y * seat)
        .extend(0.0);
    let right = Vec3::Z.cross(back);
    // Near the table the hand lies flat; over the pieces it reaches down to them.
    let raised = (grip.z / 0.7).clamp(0.25, 1.0);
    let at = |[behind, beside, above]: [f32; 3]| {
        grip + back * behind + right * beside + Vec3::Z * above * raised
    };
    let mut limbs = Vec::new();
    let mut chain = |colour: Vec3, creases: f32, joints: &[([f32; 3], f32)]| {
        limbs.extend(joints.windows(2).map(|pair| {
            let rod = Rod {
                ends: [at(pair[0].0), at(pair[1].0)],
                radii: [pair[0].1, pair[1].1],
            };
            Limb {
                rod,
                colour,
                creases,
            }
        }));
    };
    let skin = arm_colours.skin;
    for (finger, beside) in [-0.36, -0.03, 0.3, 0.6].into_iter().enumerate() {
        // The last two fingers are curled out of the way.
        let curl = [0.0, 0.0, 0.25, 0.5][finger];
        let knuckle = [0.75 + curl * 0.3, beside, 1.15 - curl * 0.2];
        let tip = [-0.2 + curl * 1.2, beside * 0.7 + 0.12, curl * 0.7];
        let joint = [-0.08 + curl * 0.8, beside * 1.05, 0.82];
        chain(skin, 0.0, &[(tip, 0.125), (joint, 0.16), (knuckle, 0.19)]);
    }
    chain(
        skin,
        0.0,
        &[
            ([0.15, -0.2, 0.0], 0.14),
            ([0.6, -0.6, 0.4], 0.18),
            ([1.6, -0.25, 0.95], 0.33),
        ],
    );
    for beside in [-0.18, 0.14, 0.44] {
        chain(
            skin,
            0.0,
            &[
                ([0.9, beside, 1.05], 0.35),
                ([2.0, 0.05 + beside * 0.35, 1.2], 0.42),
            ],
        );
    }
    chain(
        skin,
        0.0,
        &[([2.0, 0.1, 1.2], 0.47), ([3.3, 0.15, 1.45], 0.52)],
    );
    let sleeve = [
        ([3.3, 0.15, 1.45], 0.64),
        ([5.0, 0.3, 1.7], 0.76),
        ([7.0, 0.5, 2.0], 0.86),
        ([9.0, 0.4, 2.8], 0.92),
        ([11.5, 0.2, 4.0], 1.0),
        ([14.0, 0.0, 5.2], 1.1),
    ];
    chain(arm_colours.sleeve, 0.09, &sleeve);
    limbs
}

impl Limb {
    pub fn draw(&self, lamp: KeyLight, camera: &PinholeCamera, canvas: &mut DepthCanvas) {
        let [from, to] = self.rod.ends.map(|end| camera.project(end));
        if from.z.min(to.z) < NEAR_PLANE {
            return;
        }
        let [thick, thicker] = self.rod.radii;
        let radii = [
            thick * camera.scale_at(from.z),
            thicker * camera.scale_at(to.z),
        ];
        let (columns, rows) = canvas.clip(
            (from.xy() - radii[0]).min(to.xy() - radii[1]) - 1.0,
            (from.xy() + radii[0]).max(to.xy() + radii[1]) + 1.0,
        );
        let along = to - from;
        let per_length = along.xy() / along.xy().length_squared().max(1e-3);
        let to_lamp = camera.direction(lamp.direction());
        for row in rows {
            for column in columns.clone() {
                let here = Vec2::new(column as f32, row as f32) + 0.5 - from.xy();
                let share = here.dot(per_length).clamp(0.0, 1.0);
                let radius = radii[0] + (radii[1] - radii[0]) * share;
                let off = here - along.xy() * share;
                if off.length_squared() >= (radius + 0.7) * (radius + 0.7) {
                    continue;
                }
                let slope = off / radius;
                let facing = (1.0 - slope.length_squared()).max(0.0).sqrt();
                let depth = from.z + along.z * share - facing * (thick + (thicker - thick) * share);
                let index = row * canvas.width + column;
                if depth >= canvas.depths[index] {
                    continue;
                }
                let wave = share * (1.0 - share) * (1.0 - 2.0 * share) * 10.0;
                let light = 0.52
                    + 0.18 * facing
                    + 0.3 * slope.extend(-facing).dot(to_lamp).max(0.0)
                    + self.creases * wave * (0.6 + slope.x - slope.y);
                let cover = ((radius + 0.7 - off.length()) / 1.4).min(1.0);
                blend(
                    &mut canvas.pixels[index],
                    pixel(self.colour * light),
                    (cover * 256.0) as u16,
                );
                if cover > 0.9 {
                    canvas.depths[index] = depth;
                }
            }
        }
    }
}
