//! The small picture that all reading works on.
//!
//! It is the first picture, straightened and shrunk, and later pictures are warped onto it. Unlike
//! a view from straight above, it holds the tops of the pieces and no made-up detail.

use glam::{DMat2, DMat3, DVec2, Vec2};
use shakmaty::Square;

use super::plane::Rect;
use super::pose::Pose;

use crate::vision::Grid;
use crate::vision::geometry::project;

/// Cells along an average square: enough for the outline of a pawn.
const CELLS_A_SQUARE: f64 = 16.0;
/// Squares shown around the board, where arms come from and pieces lean out.
const MARGIN: f64 = 0.8;
/// The height, in squares, up to which most pieces reach.
const USUAL_HEIGHT: f64 = 1.1;
/// The most cells along a side, which only a board seen almost edge on reaches.
const LONGEST_SIDE: f64 = 480.0;
/// The points where squares meet, the rim included, on each side of the board.
pub(super) const NODES_A_SIDE: usize = 9;
pub(super) const NODES: usize = NODES_A_SIDE * NODES_A_SIDE;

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

/// What is fixed about one cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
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
    /// Its area in squares, were it upright: by this a far piece counts as much as a near one.
    pub area: f32,
}

pub(super) struct View {
    pub width: usize,
    pub height: usize,
    pub view_from_board: DMat3,
    pub cells: Vec<Cell>,
    /// Bounds the pixels that are averaged into a cell.
    pub most_taps_a_side: usize,
    /// Whether the camera is so high that a piece hides little more than its own square.
    pub is_steep: bool,
}

impl View {
    /// The view of a board in a picture. `None` if the grid is no sane picture of a board.
    pub fn new(grid: &Grid, pose: &Pose) -> Option<Self> {
        let centre = grid.straight_from_board * DVec2::splat(4.0).extend(1.0);
        let straight_from_board = grid.straight_from_board / centre.z;
        let rim = |margin: f64| {
            let (low, high) = (-margin, 8.0 + margin);
            [(low, low), (high, low), (high, high), (low, high)].map(DVec2::from)
        };
        let [a, b, c, d] = rim(0.0).map(|corner| project(&straight_from_board, corner));
        let square = ((c - a).perp_dot(d - b).abs() / 2.0).sqrt() / 8.0;

        let tops = rim(-0.5).map(|place| pose.raise(place, 1.9));
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for point in rim(MARGIN).map(|p| p.extend(1.0)).into_iter().chain(tops) {
            let seen = straight_from_board * point;
            // What lies almost beside the camera would stretch the view without end.
            let seen = seen.truncate() / seen.z.max(0.3);
            (low, high) = (low.min(seen), high.max(seen));
        }
        let zoom = (CELLS_A_SQUARE / square).min(LONGEST_SIDE / (high - low).max_element());
        let size = ((high - low) * zoom).ceil();
        if !(size.is_finite() && size.min_element() >= 16.0) {
            return None;
        }
        let view_from_board = DMat3::from_scale(DVec2::splat(zoom))
            * DMat3::from_translation(-low)
            * straight_from_board;
        let mut view = Self::of_size(size.x as usize, size.y as usize, view_from_board, 3);
        view.is_steep = pose.lean.length() < 1.0;
        let [origin, x, y] =
            [DVec2::ZERO, DVec2::X, DVec2::Y].map(|place| pose.raise(place, USUAL_HEIGHT));
        let tops_from_view =
            (view_from_board * DMat3::from_cols(x - origin, y - origin, origin)).inverse();
        for (index, cell) in view.cells.iter_mut().enumerate() {
            let place = project(&tops_from_view, centre_of(index, view.width));
            cell.is_in_play |= place.min_element() > 0.3 && place.max_element() < 7.7;
        }
        Some(view)
    }

    /// The same view in cells twice as wide, which is enough to see movement.
    pub fn halved(&self) -> Self {
        let view_from_board = DMat3::from_scale(DVec2::splat(0.5)) * self.view_from_board;
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mut view = Self::of_size(width, height, view_from_board, 2);
        for (index, cell) in view.cells.iter_mut().enumerate() {
            cell.is_in_play |=
                self.cells[index / width * 2 * self.width + index % width * 2].is_in_play;
        }
        view
    }

    fn of_size(
        width: usize,
        height: usize,
        view_from_board: DMat3,
        most_taps_a_side: usize,
    ) -> Self {
        let board_from_view = view_from_board.inverse();
        let cells = (0..width * height)
            .map(|index| describe(centre_of(index, width), &view_from_board, &board_from_view))
            .collect();
        Self {
            width,
            height,
            view_from_board,
            cells,
            most_taps_a_side,
            is_steep: false,
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn rect(&self) -> Rect {
        Rect {
            left: 0,
            top: 0,
            right: self.width,
            bottom: self.height,
        }
    }

    /// The cell that shows a place on the board.
    pub fn index_of(&self, place: DVec2) -> Option<usize> {
        let point = project(&self.view_from_board, place);
        let (x, y) = (point.x as usize, point.y as usize);
        (point.min_element() >= 0.0 && x < self.width && y < self.height)
            .then_some(y * self.width + x)
    }
}

pub(super) fn centre_of(index: usize, width: usize) -> DVec2 {
    let (index, width) = (index as u32, width as u32);
    DVec2::new(f64::from(index % width), f64::from(index / width)) + 0.5
}

pub(super) fn middle_of(square: Square) -> DVec2 {
    DVec2::new(
        f64::from(square.file().to_u32()),
        f64::from(square.rank().to_u32()),
    ) + 0.5
}

/// How a small step on the board moves a point of the view, given in homogeneous form.
pub(super) fn stretch(view_from_board: &DMat3, seen: glam::DVec3) -> DMat2 {
    let point = seen.truncate() / seen.z;
    let step = |axis: glam::DVec3| (axis.truncate() - point * axis.z) / seen.z;
    DMat2::from_cols(step(view_from_board.x_axis), step(view_from_board.y_axis))
}

fn describe(centre: DVec2, view_from_board: &DMat3, board_from_view: &DMat3) -> Cell {
    // Beyond the horizon the plane would wrap round to behind the camera.
    let place_at = |point: DVec2| {
        let place = *board_from_view * point.extend(1.0);
        place.truncate() / place.z.max(1e-6)
    };
    // The taps reach past the cell, since lenses blur and real boards are not quite flat.
    let mut even_share = 0.0;
    let mut is_off = false;
    for tap in 0..16 {
        let offset = (DVec2::new(f64::from(tap % 4), f64::from(tap / 4)) - 1.5) * 0.55;
        let place = place_at(centre + offset);
        is_off |= place.min_element() < 0.0 || place.max_element() >= 8.0;
        let is_inner = offset.abs().max_element() < 0.5;
        if (place.x as u8 % 2) == (place.y as u8 % 2) {
            even_share += if is_inner { 10.0 / 64.0 } else { 2.0 / 64.0 };
        }
    }
    let ground = match even_share {
        _ if is_off => Ground::Off,
        0.99.. => Ground::Even,
        ..0.01 => Ground::Odd,
        _ => Ground::Seam,
    };
    let place = place_at(centre).clamp(DVec2::ZERO, DVec2::splat(8.0));
    let steps = stretch(view_from_board, *view_from_board * place.extend(1.0));
    let mean_square = (steps.x_axis.length_squared() + steps.y_axis.length_squared()) / 2.0;
    let spread = (mean_square.powi(2) - steps.determinant().powi(2)).max(0.0);
    let scale = (mean_square + spread.sqrt()).sqrt() as f32;
    Cell {
        ground,
        is_in_play: !is_off,
        even_share,
        place: place.as_vec2(),
        node: place.y.round() as u8 * NODES_A_SIDE as u8 + place.x.round() as u8,
        scale,
        area: scale.powi(-2),
    }
}
