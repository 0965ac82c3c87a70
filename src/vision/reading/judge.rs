//! Scoring placements against one picture.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::comparison::Comparison;
use super::plane::{Mean, Rect, lane_sum};
use super::silhouettes::Cover;

/// What a square may gain by being otherwise and still agree with a placement. Shadows, pieces off
/// centre and rough outlines account for that much.
const TOLERANCE: f32 = 5.0;

/// A square on which a picture disagrees with a placement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fault {
    pub square: Square,
    /// The side whose piece seems to stand there, if any.
    pub seen: Option<Color>,
    /// How much better that fits, beyond the tolerance.
    pub weight: f32,
}

/// Scores what the board may show now, given what it showed in the earlier picture.
pub(crate) struct Judge<'a> {
    comparison: &'a Comparison,
    before: Board,
    before_cover: Cover,
    scratch: Cover,
}

impl<'a> Judge<'a> {
    pub fn new(comparison: &'a Comparison, before: &Board) -> Self {
        Self {
            comparison,
            before: before.clone(),
            before_cover: comparison.silhouettes.cover(before),
            scratch: Cover::default(),
        }
    }

    /// The score of nothing having moved.
    pub fn unmoved(&self) -> f32 {
        self.comparison.fit_of_cover(&self.before_cover)
    }

    /// How much better a placement fits than nothing having moved.
    pub fn gain(&mut self, board: &Board) -> f32 {
        let mut rects: Vec<Rect> = Vec::new();
        for square in differing(&self.before, board) {
            let mut rect = self.reach(
                square,
                [self.before.piece_at(square), board.piece_at(square)],
            );
            // A cell must not be counted twice.
            while let Some(index) = rects.iter().position(|r| !r.intersection(rect).is_empty()) {
                rect = rect.union(rects.swap_remove(index));
            }
            rects.push(rect);
        }
        rects
            .into_iter()
            .map(|rect| self.gain_within(board, rect))
            .sum()
    }

    /// How much better a placement fits with one square otherwise.
    pub fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        let rect = self.reach(square, [board.piece_at(square), piece]);
        let unswapped = if *board == self.before {
            0.0
        } else {
            self.gain_within(board, rect)
        };
        self.gain_within(&with_piece(board, square, piece), rect) - unswapped
    }

    /// Where the picture disagrees with a placement, whatever the rules allow.
    pub fn faults(&mut self, board: &Board) -> Vec<Fault> {
        let mut suspects = Vec::new();
        for square in Square::ALL {
            let known = board.role_at(square).or(self.before.role_at(square));
            // A pawn's outline is most of any piece's, so it finds them all.
            let role = known.unwrap_or(Role::Pawn);
            for seen in [None, Some(Color::White), Some(Color::Black)] {
                let piece = seen.map(|color| role.of(color));
                if seen != board.color_at(square) {
                    suspects.push((self.gain_of_swap(board, square, piece), square, piece));
                }
            }
        }
        suspects.retain(|suspect| suspect.0 > TOLERANCE);
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Squares that hide each other lay claim to the same cells, so the strongest goes first.
        let mut mended = board.clone();
        let mut faults: Vec<Fault> = Vec::new();
        for (_, square, piece) in suspects {
            let weight = self.gain_of_swap(&mended, square, piece) - TOLERANCE;
            if weight > 0.0 && faults.iter().all(|fault| fault.square != square) {
                mended = with_piece(&mended, square, piece);
                let seen = piece.map(|piece| piece.color);
                faults.push(Fault {
                    square,
                    seen,
                    weight,
                });
            }
        }
        faults
    }

    /// The most that a placement gains by having one of its pieces on a free square beside its own.
    pub fn gain_of_shift(&mut self, board: &Board, square: Square) -> f32 {
        let (lifted, unshifted) = (with_piece(board, square, None), self.gain(board));
        (attacks::king_attacks(square) & !board.occupied())
            .into_iter()
            .map(|beside| {
                self.gain(&with_piece(&lifted, beside, board.piece_at(square))) - unshifted
            })
            .fold(f32::NEG_INFINITY, f32::max)
    }

    /// The share of a square's piece that has changed; `None` for a picture taken alone.
    pub fn stir(&self, square: Square) -> Option<f32> {
        let silhouettes = &self.comparison.silhouettes;
        let outline = silhouettes.outline(square, Role::Bishop);
        let mut changed = Mean::default();
        for (index, share) in outline.cells(silhouettes.view.width) {
            changed.add(*self.comparison.changes.get(index)?, share);
        }
        Some(changed.with_prior(0.0, 1.0))
    }

    fn reach(&self, square: Square, pieces: [Option<Piece>; 2]) -> Rect {
        (pieces.into_iter().flatten())
            .map(|piece| self.comparison.silhouettes.outline(square, piece.role).rect)
            .fold(Rect::default(), Rect::union)
    }

    fn gain_within(&mut self, board: &Board, rect: Rect) -> f32 {
        let silhouettes = &self.comparison.silhouettes;
        silhouettes.paint(board, rect, &mut self.scratch);
        let (width, stride) = (rect.width(), silhouettes.view.width);
        let covers = [
            (&self.scratch.white, &self.before_cover.white),
            (&self.scratch.black, &self.before_cover.black),
        ];
        let mut gain = 0.0;
        for ((now, before), scores) in covers.into_iter().zip(&self.comparison.sides) {
            for row in 0..rect.height() {
                let start = (rect.top + row) * stride + rect.left;
                let now = &now[row * width..][..width];
                let [before, came, went] =
                    [before, &scores.came, &scores.went].map(|p| &p[start..][..width]);
                gain += lane_sum(width, |x| {
                    let more = now[x] - before[x];
                    more.max(0.0) * came[x] - more.min(0.0) * went[x]
                });
            }
        }
        gain
    }
}

/// The squares on which two placements differ.
pub(crate) fn differing(first: &Board, second: &Board) -> Bitboard {
    let by_side = (first.white() ^ second.white()) | (first.black() ^ second.black());
    (Role::ALL.into_iter()).fold(by_side, |all, role| {
        all | (first.by_role(role) ^ second.by_role(role))
    })
}

/// A placement with one square otherwise.
pub(crate) fn with_piece(board: &Board, square: Square, piece: Option<Piece>) -> Board {
    let mut board = board.clone();
    match piece {
        Some(piece) => board.set_piece_at(square, piece),
        None => board.discard_piece_at(square),
    }
    board
}
