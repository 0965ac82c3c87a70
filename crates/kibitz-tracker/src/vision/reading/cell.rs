//! What one cell of a view shows of the bare board.

use glam::{DMat2, DMat3, DVec2, Vec2};

use super::nodes::NODES_PER_SIDE;
use crate::vision::lanes::*;

/// What a cell shows when no piece is in the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// A square of a1's colour.
    Even,
    /// A square of the other colour.
    Odd,
    /// Where squares meet.
    Seam,
    /// Not the squares.
    Off,
}

pub(super) const GROUNDS: usize = 4;

impl From<Ground> for i32 {
    #[inline(always)]
    fn from(ground: Ground) -> Self {
        ground as Self
    }
}

/// The grounds of a block of cells.
#[derive(Clone, Copy)]
pub(super) struct Grounds<S: Simd>(pub i32x8<S>);

impl<S: Simd> Grounds<S> {
    #[inline(always)]
    pub fn are(self, ground: Ground) -> mask32x8<S> {
        self.0.simd_eq(ground as i32)
    }

    /// Each cell's value, out of one for each ground.
    #[inline(always)]
    pub fn choose(self, [even, odd, seam, off]: [f32; GROUNDS]) -> f32x8<S> {
        let simd = self.0.simd;
        let plain = self
            .are(Ground::Even)
            .select(splat(simd, even), splat(simd, odd));
        let other = self
            .are(Ground::Off)
            .select(splat(simd, off), splat(simd, seam));
        self.0.simd_lt(Ground::Seam as i32).select(plain, other)
    }
}

/// What is fixed about one cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct ViewCell {
    pub ground: Ground,
    /// Whether a piece can show there: on the squares or, from the side, above the far ones.
    pub is_in_play: bool,
    /// How much of it has a1's colour.
    pub even_share: f32,
    /// The nearest place on the board.
    pub place: Vec2,
    /// The nearest point where squares meet.
    pub node: u8,
    /// Cells along the width of a square there, which is also the scale of a piece.
    pub scale: f32,
    /// Its area in squares on an upright surface, so that a far piece counts as much as a near one.
    pub area: f32,
}

/// The Jacobian of the map from the board to the view, at a point in homogeneous form.
pub(super) fn stretch(view_from_board: &DMat3, seen: glam::DVec3) -> DMat2 {
    let point = seen.truncate() / seen.z;
    let step = |axis: glam::DVec3| (axis.truncate() - point * axis.z) / seen.z;
    DMat2::from_cols(step(view_from_board.x_axis), step(view_from_board.y_axis))
}

/// The cell with this centre.
pub(super) fn describe(
    centre: DVec2,
    view_from_board: &DMat3,
    board_from_view: &DMat3,
) -> ViewCell {
    // Beyond the horizon the plane would wrap round to behind the camera.
    let place_at = |point: DVec2| {
        let place = *board_from_view * point.extend(1.0);
        place.truncate() / place.z.max(1e-6)
    };
    let (ground, even_share) = ground_at(|offset| place_at(centre + offset));
    let place = place_at(centre).clamp(DVec2::ZERO, DVec2::splat(8.0));
    let steps = stretch(view_from_board, *view_from_board * place.extend(1.0));
    let mean_square = (steps.x_axis.length_squared() + steps.y_axis.length_squared()) / 2.0;
    let spread = (mean_square.powi(2) - steps.determinant().powi(2)).max(0.0);
    let scale = (mean_square + spread.sqrt()).sqrt() as f32;
    ViewCell {
        ground,
        is_in_play: ground != Ground::Off,
        even_share,
        place: place.as_vec2(),
        node: (place.y + 0.5) as u8 * NODES_PER_SIDE as u8 + (place.x + 0.5) as u8,
        scale,
        area: scale.powi(-2),
    }
}

/// A cell's ground and its share of a1's colour, given the place at each offset from its centre.
fn ground_at(place_at: impl Fn(DVec2) -> DVec2) -> (Ground, f32) {
    // The taps reach past the cell, since lenses blur and real boards are not quite flat.
    let offset = |tap: u8| (DVec2::new(f64::from(tap % 4), f64::from(tap / 4)) - 1.5) * 0.55;
    let square = |tap| {
        let place = place_at(offset(tap));
        (place.min_element() >= 0.0 && place.max_element() < 8.0)
            .then_some((place.x as u8, place.y as u8))
    };
    let is_even = |(file, rank): (u8, u8)| file % 2 == rank % 2;
    // Squares and the board are convex, so the corner taps decide most cells.
    let Some(first) = square(0) else {
        return (Ground::Off, 0.0);
    };
    let others = [square(3), square(12), square(15)];
    if others.contains(&None) {
        return (Ground::Off, 0.0);
    }
    let even_share = if others == [Some(first); 3] {
        f32::from(is_even(first))
    } else {
        (0..16)
            .filter(|tap| square(*tap).is_some_and(is_even))
            .map(|tap| {
                if offset(tap).abs().max_element() < 0.5 {
                    10.0 / 64.0
                } else {
                    2.0 / 64.0
                }
            })
            .sum()
    };
    let ground = match even_share {
        0.99.. => Ground::Even,
        ..0.01 => Ground::Odd,
        _ => Ground::Seam,
    };
    (ground, even_share)
}
