//! A hand with its arm.

use glam::{Vec2, Vec3};

/// Skin, from pale to dark.
const SKINS: [Vec3; 2] = [Vec3::new(236.0, 188.0, 160.0), Vec3::new(66.0, 40.0, 28.0)];

/// A hand over the table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hand {
    /// Where the middle finger ends.
    pub tip: Vec2,
    /// The unit vector from there to the shoulder.
    pub back: Vec2,
    /// From 0 for the palest skin to 1 for the darkest.
    pub tone: f32,
}

impl Hand {
    pub(super) fn skin(&self) -> Vec3 {
        SKINS[0].lerp(SKINS[1], self.tone)
    }

    /// The ends and the radius of each finger, the palm and the arm.
    pub(super) fn rods(&self) -> impl Iterator<Item = ([Vec2; 2], f32)> {
        const RODS: [[f32; 5]; 8] = [
            [0.5, -0.75, 1.7, -0.42, 0.14],
            [0.12, -0.36, 1.6, -0.16, 0.16],
            [0.1, 0.04, 1.6, 0.08, 0.165],
            [0.2, 0.46, 1.6, 0.34, 0.16],
            [1.3, 1.15, 2.4, 0.4, 0.19],
            [1.8, 0.0, 2.5, 0.0, 0.64],
            [2.7, 0.0, 6.0, 0.0, 0.5],
            [6.0, 0.0, 14.0, 0.0, 0.56],
        ];
        let place =
            |along: f32, across: f32| self.tip + self.back * along + self.back.perp() * across;
        let rod = move |[a, b, c, d, radius]: [f32; 5]| ([place(a, b), place(c, d)], radius);
        RODS.into_iter().map(rod)
    }
}
