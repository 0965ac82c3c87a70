//! The outline of each piece on each square, and what a whole placement covers.

use std::sync::{Arc, OnceLock};

use shakmaty::{Board, Color, Role, Square};

use super::outline::{Figure, Outline};
use super::plane::Rect;
use super::pose::Pose;
use super::view::{View, middle_of};

/// How much of each cell in a box White's and Black's pieces cover.
#[derive(Default)]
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
        self.any(index) < 0.05
    }
}

pub(super) struct Silhouettes {
    pub view: Arc<View>,
    pub pose: Pose,
    far_to_near: Vec<Square>,
    /// Drawn when first needed: fitting a pose asks for few of them.
    outlines: Vec<OnceLock<Outline>>,
}

impl Silhouettes {
    pub fn new(view: Arc<View>, pose: Pose) -> Self {
        let mut far_to_near = Square::ALL.to_vec();
        far_to_near.sort_by(|a, b| {
            pose.depth(middle_of(*b))
                .total_cmp(&pose.depth(middle_of(*a)))
        });
        Self {
            view,
            pose,
            far_to_near,
            outlines: (0..64 * 6).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn outline(&self, square: Square, role: Role) -> &Outline {
        self.outlines[usize::from(square) * 6 + usize::from(role) - 1]
            .get_or_init(|| Outline::new(&self.view, &self.pose, Figure::new(role, square)))
    }

    /// What a placement covers of the whole view.
    pub fn cover(&self, board: &Board) -> Cover {
        let mut cover = Cover::default();
        self.paint(board, self.view.rect(), &mut cover);
        cover
    }

    /// Fills `cover` with what a placement covers of `rect`.
    pub fn paint(&self, board: &Board, rect: Rect, cover: &mut Cover) {
        for plane in [&mut cover.white, &mut cover.black] {
            plane.clear();
            plane.resize(rect.width() * rect.height(), 0.0);
        }
        for &square in &self.far_to_near {
            let Some(piece) = board.piece_at(square) else {
                continue;
            };
            let outline = self.outline(square, piece.role);
            let shared = outline.rect.intersection(rect);
            if shared.is_empty() {
                continue;
            }
            let (own, other) = match piece.color {
                Color::White => (&mut cover.white, &mut cover.black),
                Color::Black => (&mut cover.black, &mut cover.white),
            };
            for y in shared.top..shared.bottom {
                let row_in = |of: Rect| {
                    let start = (y - of.top) * of.width() + shared.left - of.left;
                    start..start + shared.width()
                };
                let cells = own[row_in(rect)].iter_mut().zip(&mut other[row_in(rect)]);
                for ((own, other), share) in cells.zip(&outline.shares[row_in(outline.rect)]) {
                    *own += share * (1.0 - *own);
                    *other *= 1.0 - share;
                }
            }
        }
    }
}
