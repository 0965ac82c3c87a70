//! The outline of each piece on each square, and what a whole placement covers.

use std::sync::{Arc, OnceLock};

use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::outline::PieceOutline;
use super::plane::Rect;
use super::pose::Pose;
use super::view::{View, middle_of};
use crate::vision::lanes::*;

/// The share of a cell below which no piece is expected to reach into it.
const BARE: f32 = 0.05;

/// How much of each cell in a box White's and Black's pieces cover.
#[derive(Clone, Default)]
pub(super) struct Cover {
    pub white: Vec<f32>,
    pub black: Vec<f32>,
}

impl Cover {
    pub fn any(&self, index: usize) -> f32 {
        self.white[index] + self.black[index]
    }

    /// White's share and Black's.
    pub fn sides(&self, index: usize) -> [f32; 2] {
        [self.white[index], self.black[index]]
    }

    /// Whether no piece is expected to reach into a cell.
    pub fn is_bare(&self, index: usize) -> bool {
        self.any(index) < BARE
    }

    /// The same for a block of cells.
    #[inline(always)]
    pub fn are_bare<S: Simd>(&self, simd: S, at: usize) -> mask32x8<S> {
        (load(simd, &self.white, at) + load(simd, &self.black, at)).simd_lt(BARE)
    }
}

pub(super) struct Silhouettes {
    pub view: Arc<View>,
    pub pose: Pose,
    far_to_near: Vec<Square>,
    /// Drawn when first needed: fitting a pose asks for few of them.
    outlines: OnceLock<Vec<OnceLock<PieceOutline>>>,
}

impl Silhouettes {
    pub fn new(view: Arc<View>, pose: Pose) -> Self {
        let mut far_to_near = Square::ALL.to_vec();
        let depths = Square::ALL.map(|square| pose.depth(middle_of(square)));
        far_to_near.sort_by(|a, b| depths[usize::from(*b)].total_cmp(&depths[usize::from(*a)]));
        Self {
            view,
            pose,
            far_to_near,
            outlines: OnceLock::new(),
        }
    }

    pub fn outline(&self, square: Square, role: Role) -> &PieceOutline {
        let outlines = self
            .outlines
            .get_or_init(|| (0..64 * 6).map(|_| OnceLock::new()).collect());
        outlines[usize::from(square) * 6 + usize::from(role) - 1]
            .get_or_init(|| PieceOutline::new(&self.view, &self.pose, role, square))
    }

    /// Whether no outline has been drawn.
    pub fn is_blank(&self) -> bool {
        self.outlines.get().is_none()
    }

    /// What a placement covers of the whole view.
    pub fn cover(&self, board: &Board) -> Cover {
        let mut cover = Cover::default();
        self.paint(board, Bitboard::FULL, self.view.rect(), &mut cover);
        cover
    }

    /// Fills `cover` with what a placement's pieces on some squares cover of a widened box.
    pub fn paint(&self, board: &Board, squares: Bitboard, span: Rect, cover: &mut Cover) {
        for plane in [&mut cover.white, &mut cover.black] {
            plane.clear();
            plane.resize(span.width() * span.height(), 0.0);
        }
        let squares = squares & board.occupied();
        vectorised!(|simd| for &square in &self.far_to_near {
            if !squares.contains(square) {
                continue;
            }
            let Some(piece) = board.piece_at(square) else {
                continue;
            };
            let outline = self.outline(square, piece.role);
            let drawn = outline.rect.widened();
            let shared = drawn.intersection(span);
            let (own, other) = match piece.color {
                Color::White => (&mut cover.white[..], &mut cover.black[..]),
                Color::Black => (&mut cover.black[..], &mut cover.white[..]),
            };
            for x in (shared.left..shared.right).step_by(LANES) {
                let start_in = |of: Rect| (shared.top - of.top) * of.width() + x - of.left;
                let (mut at, mut from) = (start_in(span), start_in(drawn));
                for _ in shared.top..shared.bottom {
                    let rest = 1.0 - load(simd, &outline.shares, from);
                    store(1.0 - rest * (1.0 - load(simd, own, at)), own, at);
                    store(rest * load(simd, other, at), other, at);
                    (at, from) = (at + span.width(), from + drawn.width());
                }
            }
        });
    }
}
