//! The small picture that all reading works on.
//!
//! It is the first picture, straightened and shrunk, and later pictures are warped onto it. Unlike
//! a view from straight above, it holds the tops of the pieces and no made-up detail.

use std::sync::OnceLock;

use glam::{DMat2, DMat3, DVec2, Vec2};
use shakmaty::Square;

use super::nodes::{Between, NODES, NODES_A_SIDE};
use super::plane::Rect;
use super::pose::Pose;
use crate::vision::lanes::*;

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
/// Every so many cells are enough to measure noise and light by.
const PROBE_STEP: usize = 5;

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
pub(super) struct Grounds<S: Simd>(i32x8<S>);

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

/// The cells nearest to one node.
#[derive(Default, Clone)]
pub(super) struct Patch {
    /// Those that lie wholly in a square like a1, and in one of the others.
    pub plain: [Vec<usize>; 2],
    /// Those on the board at or beside a seam.
    pub seams: Vec<usize>,
    /// A few of all that are on the board.
    pub probes: Vec<usize>,
}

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
    /// In whole blocks of lanes.
    pub width: usize,
    pub height: usize,
    pub view_from_board: DMat3,
    pub cells: Vec<Cell>,
    /// The cells' grounds and areas again, for vector code, and their areas where they are in play.
    pub grounds: Vec<Ground>,
    pub areas: Vec<f32>,
    pub areas_in_play: Vec<f32>,
    /// The places of the first and the last cell of each block.
    pub block_ends: Vec<[Between; 2]>,
    /// One for each node.
    pub patches: Vec<Patch>,
    /// A few cells of the squares like a1, and of the others.
    pub probes: [Vec<usize>; 2],
    /// For each pixel of a mask, the cell that it shows.
    pub mask_cells: OnceLock<Vec<Option<u32>>>,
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
        let [origin, x, y] =
            [DVec2::ZERO, DVec2::X, DVec2::Y].map(|place| pose.raise(place, USUAL_HEIGHT));
        let tops_from_view =
            (view_from_board * DMat3::from_cols(x - origin, y - origin, origin)).inverse();
        let shows_tops = |centre| {
            let place = project(&tops_from_view, centre);
            place.min_element() > 0.3 && place.max_element() < 7.7
        };
        let mut view = Self::of_size(
            (size.x as usize, size.y as usize),
            view_from_board,
            3,
            shows_tops,
        );
        view.is_steep = pose.lean.length() < 1.0;
        Some(view)
    }

    /// The same view in cells twice as wide, which is enough to see movement.
    pub fn halved(&self) -> Self {
        let view_from_board = DMat3::from_scale(DVec2::splat(0.5)) * self.view_from_board;
        let is_in_play = |centre: DVec2| {
            let (x, y) = (2 * centre.x as usize, 2 * centre.y as usize);
            x < self.width && self.cells[y * self.width + x].is_in_play
        };
        Self::of_size(
            (self.width / 2, self.height.div_ceil(2)),
            view_from_board,
            2,
            is_in_play,
        )
    }

    /// `is_in_play` tells by their centres which cells are so besides those of the squares.
    fn of_size(
        (width, height): (usize, usize),
        view_from_board: DMat3,
        most_taps_a_side: usize,
        is_in_play: impl Fn(DVec2) -> bool,
    ) -> Self {
        let (width, board_from_view) = (width.next_multiple_of(LANES), view_from_board.inverse());
        let cells: Vec<Cell> = (0..width * height)
            .map(|index| {
                let centre = centre_of(index, width);
                let mut cell = describe(centre, &view_from_board, &board_from_view);
                cell.is_in_play = cell.is_in_play || is_in_play(centre);
                cell
            })
            .collect();
        let grounds: Vec<Ground> = cells.iter().map(|cell| cell.ground).collect();
        let probes = [Ground::Even, Ground::Odd].map(|ground| {
            (0..cells.len())
                .step_by(PROBE_STEP)
                .filter(|index| grounds[*index] == ground)
                .collect()
        });
        Self {
            width,
            height,
            view_from_board,
            areas: cells.iter().map(|cell| cell.area).collect(),
            areas_in_play: cells
                .iter()
                .map(|cell| cell.area * f32::from(cell.is_in_play))
                .collect(),
            block_ends: (cells.as_chunks::<LANES>().0.iter())
                .map(|[first, .., last]| [first, last].map(|cell| Between::new(cell.place)))
                .collect(),
            patches: patches(&cells, width),
            probes,
            mask_cells: OnceLock::new(),
            grounds,
            cells,
            most_taps_a_side,
            is_steep: false,
        }
    }

    #[inline(always)]
    pub fn grounds_at<S: Simd>(&self, simd: S, at: usize) -> Grounds<S> {
        Grounds(load_small(simd, &self.grounds, at))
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

fn patches(cells: &[Cell], width: usize) -> Vec<Patch> {
    let mut patches = vec![Patch::default(); NODES];
    for (index, cell) in cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| cell.ground != Ground::Off)
    {
        let patch = &mut patches[usize::from(cell.node)];
        if let Some(plain) = patch.plain.get_mut(cell.ground as usize) {
            plain.push(index);
        }
        if index.is_multiple_of(PROBE_STEP) {
            patch.probes.push(index);
        }
        if (width..cells.len() - width).contains(&index) {
            let around = [index, index - 1, index + 1, index - width, index + width];
            let has = |ground| around.iter().any(|index| cells[*index].ground == ground);
            if has(Ground::Seam) && !has(Ground::Off) {
                patch.seams.push(index);
            }
        }
    }
    patches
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
    let (ground, even_share) = ground_at(|offset| place_at(centre + offset));
    let place = place_at(centre).clamp(DVec2::ZERO, DVec2::splat(8.0));
    let steps = stretch(view_from_board, *view_from_board * place.extend(1.0));
    let mean_square = (steps.x_axis.length_squared() + steps.y_axis.length_squared()) / 2.0;
    let spread = (mean_square.powi(2) - steps.determinant().powi(2)).max(0.0);
    let scale = (mean_square + spread.sqrt()).sqrt() as f32;
    Cell {
        ground,
        is_in_play: ground != Ground::Off,
        even_share,
        place: place.as_vec2(),
        node: (place.y + 0.5) as u8 * NODES_A_SIDE as u8 + (place.x + 0.5) as u8,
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
    // Squares and the board are convex, so the outer taps speak for most cells.
    let Some(first) = square(0) else {
        return (Ground::Off, 0.0);
    };
    let others = [square(3), square(12), square(15)];
    if others.contains(&None) {
        return (Ground::Off, 0.0);
    }
    let even_share = match others == [Some(first); 3] {
        true => f32::from(is_even(first)),
        false => (0..16)
            .filter(|tap| square(*tap).is_some_and(is_even))
            .map(|tap| {
                if offset(tap).abs().max_element() < 0.5 {
                    10.0 / 64.0
                } else {
                    2.0 / 64.0
                }
            })
            .sum(),
    };
    let ground = match even_share {
        0.99.. => Ground::Even,
        ..0.01 => Ground::Odd,
        _ => Ground::Seam,
    };
    (ground, even_share)
}
