//! The board and the table under it, as a flat picture. a1's outer corner is the origin.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use crate::random::{RngExt, hash, noise};

/// Light and dark squares that are often sold together.
const SQUARE_COLOURS: [(u32, u32); 11] = [
    (0xEEEEE8, 0x2E6B48),
    (0xE8E0C0, 0x3A6A48),
    (0xE8E8E0, 0x40A060),
    (0xEEECE4, 0x1A1A1E),
    (0xE4DCC4, 0x24242A),
    (0xE8D4A8, 0x8A5C38),
    (0xDDB880, 0x54301E),
    (0xEAE0C8, 0x6A4A38),
    (0xD8B078, 0xA06C40),
    (0xECECEC, 0x30509A),
    (0xE0E0E0, 0x88C0A8),
];

#[derive(Debug, Clone, Copy)]
pub struct Material {
    /// Linear red, green and blue.
    pub colour: Vec3,
    /// The exponent of the highlight.
    pub gloss: f32,
    /// The strength of reflections. Plastic has about 1.
    pub shine: f32,
}

/// The linear colour of `0xRRGGBB`.
pub fn srgb(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes().map(f32::from);
    (Vec3::new(red, green, blue) / 255.0).powf(2.2)
}

pub struct Surface {
    pub squares: [Vec3; 2],
    border: Vec3,
    table: [Vec3; 2],
    table_scale: Vec2,
    border_width: f32,
    /// Half the width of the lines between the squares, and their colour.
    lines: (f32, Vec3),
    /// The line along which the board folds.
    has_hinge: bool,
    grain: f32,
    scuffs: f32,
    gloss: f32,
    shine: f32,
    /// Where in the noise this board lies.
    offset: Vec2,
}

impl Surface {
    pub fn random(rng: &mut Rng) -> Self {
        let (light, dark) = SQUARE_COLOURS[rng.usize(..SQUARE_COLOURS.len())];
        let mut squares = [light, dark].map(|colour| srgb(colour) * rng.vector(0.8, 1.1));
        if rng.happens(0.15) {
            squares = [rng.vector(0.45, 0.9), rng.vector(0.1, 0.7).powf(2.2)];
        }
        let border = squares[usize::from(rng.happens(0.35))] * rng.between(0.7, 1.0);
        if rng.bool() {
            squares.reverse();
        }
        let table = rng.vector(0.55, 1.0) * rng.log_between(0.02, 0.9);
        Self {
            squares,
            border,
            table: [table, table * rng.vector(0.6, 1.0) * rng.between(0.1, 1.4)],
            table_scale: Vec2::new(rng.log_between(0.5, 20.0), rng.log_between(0.5, 8.0)),
            border_width: rng.between(0.1, 0.9),
            lines: (
                rng.between(-0.04, 0.025),
                squares[rng.usize(..2)] * rng.between(0.1, 1.0),
            ),
            has_hinge: rng.happens(0.2),
            grain: rng.between(-0.4, 0.5).max(0.0),
            scuffs: rng.between(-0.4, 0.2).max(0.0),
            gloss: rng.log_between(4.0, 80.0),
            shine: rng.log_between(0.03, 0.8),
            offset: rng.vector(0.0, 500.0).truncate(),
        }
    }

    pub fn material(&self, place: Vec2) -> Material {
        let beyond = (place - 4.0).abs().max_element() - 4.0;
        let colour = if beyond < 0.0 {
            self.square_colour(place)
        } else if beyond < self.border_width {
            self.border_colour(place, beyond)
        } else {
            let mix = noise(place * self.table_scale + self.offset);
            self.table[0].lerp(self.table[1], mix * mix * (3.0 - 2.0 * mix))
        };
        Material {
            colour,
            gloss: self.gloss,
            shine: self.shine,
        }
    }

    fn square_colour(&self, place: Vec2) -> Vec3 {
        let square = place.as_ivec2();
        let from_edge = 0.5 - (place - square.as_vec2() - 0.5).abs().max_element();
        if from_edge < self.lines.0 {
            return self.lines.1;
        }
        if self.has_hinge && (place.y - 4.0).abs() < 0.025 {
            return Vec3::splat(0.03);
        }
        let parity = ((square.x + square.y) % 2) as usize;
        let mut colour = self.squares[parity];
        if self.grain > 0.0 {
            let own = hash(square.x + self.offset.x as i32, square.y);
            let along = if parity == 0 { place } else { place.perp() };
            let fibre = noise(along * Vec2::new(22.0, 1.5) + own * 99.0);
            colour *= 1.0 - self.grain * (0.4 * own + 0.8 * fibre);
        }
        if self.scuffs > 0.0 {
            let wear = noise(place * 9.0 + self.offset) * noise(place * 1.3 + self.offset);
            if wear > 0.8 - self.scuffs {
                colour = colour.lerp(self.squares[1 - parity], 0.5);
            }
        }
        colour
    }

    /// The border has an inlaid line, and marks like letters beside the squares.
    fn border_colour(&self, place: Vec2, beyond: f32) -> Vec3 {
        let from_middles = ((place + 8.0).fract() - 0.5).abs().max_element();
        let is_letter = from_middles < 0.13 && noise(place * 16.0) > 0.5;
        if is_letter || (beyond - 0.06).abs() < self.lines.0 + 0.03 {
            self.squares[0] + self.squares[1] - self.border.min(self.squares[0] + self.squares[1])
        } else {
            self.border
        }
    }
}
