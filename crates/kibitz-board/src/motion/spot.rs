//! Where a piece can stand: on a square, or captured beside the board.

use bevy::prelude::*;
use shakmaty::{ByColor, Piece, Square};

use crate::centre;
use crate::geometry::THICKNESS;
use crate::shown::Shown;

/// The x and z of the first piece that White captures. Black's row lies opposite.
pub(crate) const BESIDE: Vec2 = vec2(5.1, 4.0);
/// From one captured piece to the next, so that fifteen fit along the board.
const SPACING: f32 = 0.57;
/// Captured pieces stand smaller, which keeps the eye on the game.
const CAPTURED_SIZE: f32 = 0.72;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Spot {
    On(Square),
    /// In the row of this side's lost pieces, counting from 0.
    Beside(shakmaty::Color, u8),
}

impl Spot {
    pub fn square(self) -> Option<Square> {
        match self {
            Self::On(square) => Some(square),
            Self::Beside(..) => None,
        }
    }

    pub fn place(self) -> Vec3 {
        match self {
            Self::On(square) => centre(square),
            Self::Beside(loser, index) => {
                let at = (BESIDE - Vec2::Y * SPACING * f32::from(index)) * loser.fold_wb(-1.0, 1.0);
                vec3(at.x, -THICKNESS, at.y)
            }
        }
    }

    pub fn size(self) -> f32 {
        self.square().map_or(CAPTURED_SIZE, |_| 1.0)
    }
}

pub(super) type Placed = (Spot, Piece);

/// Where each piece is to stand.
pub(super) fn placement(shown: &Shown) -> Vec<Placed> {
    let mut lost = ByColor::<u8>::default();
    let captured = shown.captured.iter().map(|&piece| {
        let count = lost.get_mut(piece.color);
        *count += 1;
        (Spot::Beside(piece.color, *count - 1), piece)
    });
    let standing = shown.diagram.board.iter();
    standing
        .map(|(square, piece)| (Spot::On(square), piece))
        .chain(captured)
        .collect()
}
