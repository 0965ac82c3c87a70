//! The seven pieces. Lengths are in units: sides of the square piece.

use std::f32::consts::SQRT_2;
use std::fmt;

use glam::{Vec2, vec2};
use serde::Deserialize;

use super::polygon::Polygon;
use super::transform::{Similarity, flip};

/// How many pieces a set has.
pub const PIECES: usize = 7;

/// A kind of piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Shape {
    /// A triangle with legs of two units.
    Large,
    /// A triangle with a long side of two units.
    Medium,
    /// A triangle with legs of one unit.
    Small,
    /// The square.
    Square,
    /// The parallelogram, which alone differs from its mirror image.
    Parallelogram,
}

impl Shape {
    pub(super) const ALL: [Self; 5] = [
        Self::Large,
        Self::Medium,
        Self::Small,
        Self::Square,
        Self::Parallelogram,
    ];

    /// How many of them a set has.
    pub(super) fn in_a_set(self) -> usize {
        match self {
            Self::Large | Self::Small => 2,
            _ => 1,
        }
    }

    pub(super) fn is_triangle(self) -> bool {
        self < Self::Square
    }

    /// The corners before any turn. The first is the one that a figure's file places.
    fn corners(self) -> Polygon {
        let (square, slanted) = ([Vec2::ONE, Vec2::Y], [vec2(2.0, 1.0), Vec2::ONE]);
        let (size, rest): (f32, &[Vec2]) = match self {
            Self::Large => (2.0, &[Vec2::Y]),
            Self::Medium => (SQRT_2, &[Vec2::Y]),
            Self::Small => (1.0, &[Vec2::Y]),
            Self::Square => (1.0, &square),
            Self::Parallelogram => (1.0, &slanted),
        };
        let corners = [Vec2::ZERO, Vec2::X]
            .into_iter()
            .chain(rest.iter().copied());
        corners.map(|corner| corner * size).collect()
    }

    /// The turns that leave it as it is.
    pub(super) fn symmetries(self) -> &'static [Vec2] {
        match self {
            Self::Square => &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y],
            Self::Parallelogram => &[Vec2::X, Vec2::NEG_X],
            _ => &[Vec2::X],
        }
    }

    /// Lying round the origin, either way up if that makes a difference.
    pub(super) fn faces(self) -> impl Iterator<Item = Piece> {
        let ways = if self == Self::Parallelogram { 2 } else { 1 };
        [false, true]
            .into_iter()
            .take(ways)
            .map(move |flipped| Piece {
                shape: self,
                centre: Vec2::ZERO,
                turn: Vec2::X,
                flipped,
                colour: [0; 3],
            })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Large => "large triangle",
            Self::Medium => "medium triangle",
            Self::Small => "small triangle",
            Self::Square => "square",
            Self::Parallelogram => "parallelogram",
        })
    }
}

/// A piece where it lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Piece {
    /// Its kind.
    pub shape: Shape,
    /// Its centre of area.
    pub centre: Vec2,
    /// Its turn, as a unit vector.
    pub turn: Vec2,
    /// Whether it is a parallelogram that has been turned over.
    pub flipped: bool,
    /// Its red, green and blue as the camera sees them. The pieces of a figure are black.
    pub colour: [u8; 3],
}

impl Piece {
    /// The piece as a figure's file gives it: with its first corner here, and turned about that.
    pub(super) fn placed(shape: Shape, at: Vec2, degrees: f32, flipped: bool) -> Self {
        let lying = Self {
            shape,
            centre: shape.corners().centre(),
            turn: Vec2::X,
            flipped: false,
            colour: [0; 3],
        };
        lying.moved(&Similarity {
            mirrored: flipped,
            turn: Vec2::from_angle(degrees.to_radians()),
            shift: at,
        })
    }

    /// Its corners, clockwise.
    pub fn corners(&self) -> Polygon {
        let mut corners = self.shape.corners();
        if self.flipped {
            corners = [0, 3, 2, 1]
                .map(|at| flip(corners[at]))
                .into_iter()
                .collect();
        }
        let centre = corners.centre();
        corners.map(|corner| self.centre + self.turn.rotate(corner - centre))
    }

    /// Its place after a motion. It keeps its size.
    pub(super) fn moved(&self, transform: &Similarity) -> Self {
        let is_slanted = self.shape == Shape::Parallelogram;
        let turn = match (transform.mirrored, is_slanted) {
            (false, _) => self.turn,
            (true, true) => flip(self.turn),
            // Mirroring swaps the two sides that leave the first corner.
            (true, false) => -flip(self.turn).perp(),
        };
        Self {
            centre: transform.apply(self.centre),
            turn: transform.turn.normalize_or(Vec2::X).rotate(turn),
            flipped: self.flipped != (transform.mirrored && is_slanted),
            ..*self
        }
    }

    pub(super) fn mirrored(&self) -> Self {
        self.moved(&Similarity {
            mirrored: true,
            turn: Vec2::X,
            shift: Vec2::ZERO,
        })
    }

    /// Interpolates by `share` towards another piece of its kind, turning the shortest way.
    pub fn towards(&self, goal: &Self, share: f32) -> Self {
        let turns = self.shape.symmetries().iter();
        let angles = turns.map(|same| self.turn.angle_to(same.rotate(goal.turn)));
        let angle = super::polygon::least_by(angles, |angle| angle.abs()).unwrap_or(0.0);
        Self {
            centre: self.centre.lerp(goal.centre, share),
            turn: Vec2::from_angle(self.turn.to_angle() + angle * share),
            ..*goal
        }
    }
}

/// The root mean square distance between the corners of two pieces of a kind, paired in the best
/// way, and the second's corners in that order.
pub(super) fn corner_error(one: &Polygon, other: &Polygon) -> (f32, Polygon) {
    let orders = if one.len() == 3 { 1 } else { 4 };
    let error = |other: Polygon| {
        let squares = one.iter().zip(&*other).map(|(a, b)| a.distance_squared(*b));
        ((squares.sum::<f32>() / one.len() as f32).sqrt(), other)
    };
    let errors = (0..orders).map(|by| error(other.shifted(by)));
    super::polygon::least_by(errors, |(error, _)| *error).unwrap_or((f32::INFINITY, *other))
}

/// How many pieces of a kind are missing from a whole set.
pub(super) fn lacking(shape: Shape, pieces: impl IntoIterator<Item = Shape>) -> usize {
    let present = pieces.into_iter().filter(|&other| other == shape).count();
    shape.in_a_set().saturating_sub(present)
}
