//! The small picture that all reading works on.
//!
//! It is the first picture, undistorted and scaled down, and later pictures are warped onto it.
//! Unlike a top-down warp, it keeps the tops of the pieces and invents no detail.

use std::sync::OnceLock;

use glam::{DMat3, DVec2};
use shakmaty::Square;

use super::cell::{Ground, Grounds, ViewCell, describe};
use super::nodes::{NODES, NodeOffset};
use super::plane::Rect;
use super::pose::Pose;
use crate::vision::Grid;
use crate::vision::geometry::project;
use crate::vision::lanes::*;

/// Cells along an average square: enough for the outline of a pawn.
const CELLS_PER_SQUARE: f64 = 16.0;
/// Squares shown around the board, where arms come from and pieces lean out.
const MARGIN: f64 = 0.8;
/// The height, in squares, up to which most pieces reach.
const TYPICAL_HEIGHT: f64 = 1.1;
/// The most cells along a side, which only a board seen almost edge on reaches.
const MAX_SIDE: f64 = 480.0;
/// One cell in this many is enough to measure noise and light.
const PROBE_STEP: usize = 5;

/// The cells nearest to one node.
#[derive(Default, Clone)]
pub(super) struct NodeCells {
    /// Those that lie wholly in a square like a1, and in one of the others.
    pub plain: [Vec<usize>; 2],
    /// Those on the board at or beside a seam.
    pub seams: Vec<usize>,
    /// A few of all that are on the board.
    pub probes: Vec<usize>,
}

#[derive(Default)]
pub(super) struct View {
    /// In whole blocks of lanes.
    pub width: usize,
    pub height: usize,
    pub view_from_board: DMat3,
    pub cells: Vec<ViewCell>,
    /// The cells' grounds and areas again, for vector code, and their areas where they are in play.
    pub grounds: Vec<Ground>,
    pub areas: Vec<f32>,
    pub areas_in_play: Vec<f32>,
    /// The places of the first and the last cell of each block.
    pub block_ends: Vec<[NodeOffset; 2]>,
    /// One for each node.
    pub patches: Vec<NodeCells>,
    /// A few cells of the squares like a1, and of the others.
    pub probes: [Vec<usize>; 2],
    /// For each pixel of a mask, the cell that it shows.
    pub mask_cells: OnceLock<Vec<Option<u32>>>,
    /// Bounds the pixels that are averaged into a cell.
    pub max_taps_per_side: usize,
    /// Whether the camera is so high that a piece hides little more than its own square.
    pub is_steep: bool,
}

impl View {
    /// The view of a board in a picture. `None` if the grid cannot be a picture of a board.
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
        let zoom = (CELLS_PER_SQUARE / square).min(MAX_SIDE / (high - low).max_element());
        let size = ((high - low) * zoom).ceil();
        if !(size.is_finite() && size.min_element() >= 16.0) {
            return None;
        }
        let view_from_board = DMat3::from_scale(DVec2::splat(zoom))
            * DMat3::from_translation(-low)
            * straight_from_board;
        let [origin, x, y] =
            [DVec2::ZERO, DVec2::X, DVec2::Y].map(|place| pose.raise(place, TYPICAL_HEIGHT));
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

    /// `is_in_play` says, by a cell's centre, whether a piece can show in a cell outside the
    /// squares.
    fn of_size(
        (width, height): (usize, usize),
        view_from_board: DMat3,
        max_taps_per_side: usize,
        is_in_play: impl Fn(DVec2) -> bool,
    ) -> Self {
        let (width, board_from_view) = (width.next_multiple_of(LANES), view_from_board.inverse());
        let cells: Vec<ViewCell> = (0..width * height)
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
                .map(|[first, .., last]| [first, last].map(|cell| NodeOffset::new(cell.place)))
                .collect(),
            patches: patches(&cells, width),
            probes,
            mask_cells: OnceLock::new(),
            grounds,
            cells,
            max_taps_per_side,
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

fn patches(cells: &[ViewCell], width: usize) -> Vec<NodeCells> {
    let mut patches = vec![NodeCells::default(); NODES];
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
