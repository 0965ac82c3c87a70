//! What wood, stone and lacquer look like. Places are in squares, and colours are sRGB from 0 to 1.

use bevy::prelude::*;

use crate::geometry::ramp;
use kibitz_ecs::settings::{Colour, Substance};

pub(super) fn channels(colour: Colour) -> Vec3 {
    colour.bevy().to_srgba().to_vec3()
}

/// The colour of a substance at a place. Wood's fibres run along x.
pub(super) fn substance_colour(substance: Substance, colour: Vec3, at: Vec2) -> Vec3 {
    match substance {
        Substance::Wood => wood(colour, at),
        Substance::Stone => stone(colour, at),
        _ => colour,
    }
}

/// A substance's material, without a texture. A board is duller than its pieces, so that no glare
/// hides a square.
pub(super) fn substance_material(substance: Substance, is_board: bool) -> StandardMaterial {
    let (perceptual_roughness, reflectance) = match (substance, is_board) {
        (Substance::Wood, false) => (0.3, 0.6),
        (Substance::Stone, false) => (0.24, 0.5),
        (_, false) => (0.17, 0.6),
        (Substance::Wood, true) => (0.5, 0.32),
        (_, true) => (0.36, 0.32),
    };
    StandardMaterial {
        perceptual_roughness,
        reflectance,
        ..default()
    }
}

fn wood(colour: Vec3, at: Vec2) -> Vec3 {
    let across = at.y + 0.3 * noise(at * vec2(0.45, 1.1)) + 0.02 * noise(at * vec2(3.0, 9.0));
    let streaks = |along: f32, density: f32| noise(vec2(at.x * along, across * density)) - 0.5;
    // A growth ring darkens slowly and ends sharply, and the rings vary in width.
    let year = fraction(across * 11.0 + 2.5 * streaks(0.1, 3.0));
    let late_wood = year * year * ramp(1.0, 0.8, year) - 0.25;
    let depth = 0.5 * late_wood + 0.55 * streaks(0.35, 4.0) + 0.4 * streaks(1.6, 42.0);
    // Pale wood has a weaker grain, and dark streaks are redder.
    let strength = 0.34.lerp(0.085, ramp(0.45, 0.9, colour.max_element()));
    colour * (1.0 - depth * strength * vec3(0.85, 1.0, 1.2))
}

fn stone(colour: Vec3, at: Vec2) -> Vec3 {
    let cloud = |at: Vec2| {
        let octaves = [(1.0, 0.53), (2.3, 0.27), (5.1, 0.13), (11.7, 0.07)];
        octaves
            .iter()
            .map(|(scale, share)| share * noise(at * *scale + *scale))
            .sum::<f32>()
    };
    let (warp, haze) = (cloud(at * 1.1), cloud(at.perp() * 2.4));
    let vein = |phase: f32, width: f32| ramp(width, 0.0, (fraction(phase) - 0.5).abs()).powi(2);
    let broad = at.dot(vec2(0.55, 0.75)) + 1.9 * warp;
    let fine = at.dot(vec2(1.1, -0.5)) + 1.3 * haze + warp;
    let veins = 0.35 * vein(broad, 0.2) + 0.6 * vein(broad, 0.035) + 0.4 * vein(fine, 0.03) * warp;
    let vein_colour = if colour.max_element() > 0.65 {
        colour * vec3(0.66, 0.66, 0.68)
    } else {
        colour.lerp(Vec3::ONE, 0.36)
    };
    (colour * (0.91 + 0.15 * haze)).lerp(vein_colour, veins * (0.3 + haze))
}

/// The whole part, rounded down, and the rest. `floor` is a call into the C library on a plain
/// x86-64, and a board takes a hundred million of them.
pub(super) fn split(at: Vec2) -> (IVec2, Vec2) {
    let towards_zero = at.as_ivec2();
    let whole = towards_zero - IVec2::from(at.cmplt(towards_zero.as_vec2()));
    (whole, at - whole.as_vec2())
}

fn fraction(of: f32) -> f32 {
    split(Vec2::splat(of)).1.x
}

/// Varies smoothly from 0 to 1 over about one unit.
pub(crate) fn noise(at: Vec2) -> f32 {
    let (cell, within) = split(at);
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| random(cell + ivec2(0, y)).lerp(random(cell + ivec2(1, y)), blend.x);
    row(0).lerp(row(1), blend.y)
}

/// From 0 to 1, and always the same for a cell, so that pictures can be compared.
pub(super) fn random(cell: IVec2) -> f32 {
    let mixed =
        (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}
