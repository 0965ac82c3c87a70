//! Marks and arrows as flat coloured shapes, which the 2D and the 3D board both draw. Points are x
//! and z in squares, so White is at the bottom when z runs down a picture.

use bevy::prelude::*;
use shakmaty::Square;

use super::badges::badges;
use super::{Arrow, Diagram, Mark, centre};
use kibitz_ecs::settings::{Colour, MarkColours};

/// The widths of an arrow's shaft and head, and the head's length.
const ARROW: (f32, f32, f32) = (0.17, 0.5, 0.42);
/// An arrow starts this far from its square's centre, so that it does not cover the piece's face.
const ARROW_GAP: f32 = 0.28;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Outline {
    /// An upright rectangle, whose edges may be moved onto whole pixels.
    Tile(Rect),
    /// A polygon, clockwise, all of which can be seen from its first corner.
    Fan(Vec<Vec2>),
    /// A centre, and an inner and an outer radius. The inner one of a disc is 0.
    Ring(Vec2, f32, f32),
    /// The same, but full up to the inner radius and fading to nothing at the outer.
    Glow(Vec2, f32, f32),
}

impl Outline {
    /// With each point moved, and each radius scaled.
    pub fn mapped(self, point: impl Fn(Vec2) -> Vec2, scale: f32) -> Self {
        match self {
            Self::Tile(tile) => Self::Tile(Rect::from_corners(point(tile.min), point(tile.max))),
            Self::Fan(corners) => Self::Fan(corners.into_iter().map(point).collect()),
            Self::Ring(at, inner, outer) => Self::Ring(point(at), inner * scale, outer * scale),
            Self::Glow(at, inner, outer) => Self::Glow(point(at), inner * scale, outer * scale),
        }
    }
}

pub(super) type Patch = (Outline, Colour);

pub(super) fn tile(square: Square) -> Outline {
    Outline::Tile(Rect::from_center_size(centre(square).xz(), Vec2::ONE))
}

/// What lies under the pieces.
pub(super) fn under(diagram: &Diagram, colours: &MarkColours) -> Vec<Patch> {
    let mut patches = Vec::new();
    for &(square, mark) in &diagram.marks {
        let at = centre(square).xz();
        let glow = (Outline::Glow(at, 0.3, 0.62), colours.check);
        match mark {
            Mark::LastMove => patches.push((tile(square), colours.last_move)),
            Mark::Picked => patches.push((tile(square), colours.picked)),
            Mark::Fill(pen) => patches.push((tile(square), pen.colour(colours).faded(0.6))),
            Mark::Ring(pen) => patches.push((ring(at), pen.colour(colours))),
            Mark::Inaccuracy | Mark::Mistake | Mark::Blunder => {}
            Mark::Check => patches.push(glow),
            Mark::Mate => patches.extend([(tile(square), colours.check.faded(0.8)), glow]),
            Mark::Target if diagram.board.occupied().contains(square) => {
                patches.push((ring(at), colours.picked));
            }
            Mark::Target => patches.push((Outline::Ring(at, 0.0, 0.15), colours.picked)),
            Mark::Disagrees => {
                patches.push((tile(square), colours.wrong.faded(0.35)));
                let edges = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
                patches.extend(edges.map(|side| {
                    let edge = Rect::from_center_size(at + side * 0.46, 1.0 - side.abs() * 0.92);
                    (Outline::Tile(edge), colours.wrong)
                }));
            }
        }
    }
    let rings = diagram.arrows.iter().filter(|it| it.from == it.to);
    patches.extend(rings.map(|it| (arrow(it), it.pen.colour(colours))));
    patches
}

/// What a flat board shows over the pieces: the arrows and the badges.
pub(super) fn over(diagram: &Diagram, colours: &MarkColours) -> Vec<Patch> {
    let mut patches = arrows(diagram, colours);
    for (square, badge) in badges(diagram, colours) {
        // A badge stays upright and in its corner when the board is flipped.
        let facing = diagram.facing();
        let corner = centre(square).xz() + Vec2::splat(0.3) * facing;
        let placed =
            |(outline, colour): Patch| (outline.mapped(|at| corner + at * facing, 1.0), colour);
        patches.extend(badge.into_iter().map(placed));
    }
    patches
}

pub(super) fn arrows(diagram: &Diagram, colours: &MarkColours) -> Vec<Patch> {
    let arrows = diagram.arrows.iter().filter(|it| it.from != it.to);
    arrows.map(|a| (arrow(a), a.pen.colour(colours))).collect()
}

fn ring(at: Vec2) -> Outline {
    Outline::Ring(at, 0.41, 0.485)
}

fn arrow(arrow: &Arrow) -> Outline {
    let (from, to) = (centre(arrow.from).xz(), centre(arrow.to).xz());
    let Some(along) = (to - from).try_normalize() else {
        return ring(from);
    };
    let (shaft, head, length) = ARROW;
    let (tail, neck) = (from + along * ARROW_GAP, to - along * length);
    let half = [(neck, head), (neck, shaft), (tail, shaft)];
    let side = |sign: f32| half.map(|(at, width)| at + along.perp() * sign * width / 2.0);
    let corners = [to].into_iter().chain(side(1.0));
    Outline::Fan(corners.chain(side(-1.0).into_iter().rev()).collect())
}
