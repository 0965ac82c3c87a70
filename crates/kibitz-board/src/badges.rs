//! The round badges beside a piece: `#` for a mate, and `?!`, `?` or `??` for a bad move.

use bevy::prelude::*;
use shakmaty::Square;

use super::patches::{Outline, Patch};
use super::{Diagram, Mark};
use kibitz_ecs::settings::{Colour, MarkColours};

const WHITE: Colour = Colour::hex(0xffff_ffff);
/// In squares, like all else here. The glyphs are given around their middle, with y downwards.
const RADIUS: f32 = 0.195;
const RIM: f32 = 0.025;
const PEN: f32 = 0.032;
const HASH: [[Vec2; 2]; 4] = [
    [vec2(-0.1, -0.042), vec2(0.1, -0.042)],
    [vec2(-0.1, 0.042), vec2(0.1, 0.042)],
    [vec2(-0.021, -0.105), vec2(-0.061, 0.105)],
    [vec2(0.061, -0.105), vec2(0.021, 0.105)],
];
const HOOK: [Vec2; 8] = [
    vec2(-0.042, -0.058),
    vec2(-0.03, -0.088),
    vec2(0.0, -0.1),
    vec2(0.03, -0.088),
    vec2(0.042, -0.058),
    vec2(0.028, -0.028),
    vec2(0.0, -0.002),
    vec2(0.0, 0.03),
];
const STEM: [Vec2; 2] = [vec2(0.0, -0.1), vec2(0.0, 0.03)];
const DOT: Vec2 = vec2(0.0, 0.092);
/// From the middle of one glyph to that of the next.
const ADVANCE: f32 = 0.125;

/// Each badge with its square, drawn around the origin.
pub(super) fn badges(diagram: &Diagram, colours: &MarkColours) -> Vec<(Square, Vec<Patch>)> {
    let badge = |&(square, mark): &(Square, Mark)| {
        let (colour, glyphs) = match mark {
            Mark::Mate => (
                colours.check,
                HASH.iter().flat_map(|line| stroke(line, 0.0)).collect(),
            ),
            Mark::Inaccuracy => (colours.blue, signs(&[&HOOK, &STEM])),
            Mark::Mistake => (colours.yellow, signs(&[&HOOK])),
            Mark::Blunder => (colours.red, signs(&[&HOOK, &HOOK])),
            _ => return None,
        };
        let disc = |radius, colour| (Outline::Ring(Vec2::ZERO, 0.0, radius), colour);
        let discs = [disc(RADIUS, WHITE), disc(RADIUS - RIM, colour.opaque())];
        let glyphs = glyphs.into_iter().map(|outline: Outline| (outline, WHITE));
        Some((square, discs.into_iter().chain(glyphs).collect()))
    };
    diagram.marks.iter().filter_map(badge).collect()
}

/// Signs that have a dot under them, side by side.
fn signs(lines: &[&[Vec2]]) -> Vec<Outline> {
    let sign = |(index, line): (usize, &&[Vec2])| {
        let x = ADVANCE * (index as f32 - (lines.len() - 1) as f32 / 2.0);
        let dot = Outline::Ring(DOT + Vec2::X * x, 0.0, 0.65 * PEN);
        stroke(line, x).into_iter().chain([dot])
    };
    lines.iter().enumerate().flat_map(sign).collect()
}

fn stroke(points: &[Vec2], shift: f32) -> Vec<Outline> {
    let segment = |ends: &[Vec2]| {
        let [start, end] = [ends[0], ends[1]].map(|at| at + Vec2::X * shift);
        // Each segment overlaps the next a little, which closes the corner between them.
        let along = (end - start).normalize() * PEN / 2.0;
        let (start, end, across) = (start - along * 0.3, end + along * 0.3, along.perp());
        Outline::Fan(vec![
            start - across,
            end - across,
            end + across,
            start + across,
        ])
    };
    points.windows(2).map(segment).collect()
}
