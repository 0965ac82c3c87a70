//! Scoring placements against one picture.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::comparison::Comparison;
use super::plane::Rect;
use super::silhouettes::Cover;
use crate::vision::lanes::*;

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
    /// The box of each piece that stood there.
    rects: Vec<(Square, Rect)>,
    /// For each square, the gain of no piece and of each piece there, with the others as they were.
    swaps: Vec<[Option<f32>; PIECES.len()]>,
    scratch: Cover,
}

/// All that can be on a square.
const PIECES: [Option<Piece>; 13] = {
    let (mut pieces, mut index) = ([None; 13], 0);
    while index < 12 {
        let color = if index < 6 {
            Color::White
        } else {
            Color::Black
        };
        pieces[index + 1] = Some(Piece {
            color,
            role: Role::ALL[index % 6],
        });
        index += 1;
    }
    pieces
};

fn index_of(piece: Option<Piece>) -> usize {
    piece.map_or(0, |piece| {
        usize::from(piece.role) + piece.color.fold_wb(0, 6)
    })
}

impl<'a> Judge<'a> {
    pub fn new(comparison: &'a Comparison, before: &Board) -> Self {
        let silhouettes = &comparison.silhouettes;
        let mut swaps = vec![[None; PIECES.len()]; 64];
        for square in Square::ALL {
            swaps[usize::from(square)][index_of(before.piece_at(square))] = Some(0.0);
        }
        Self {
            comparison,
            before: before.clone(),
            before_cover: silhouettes.cover(before),
            rects: before
                .iter()
                .map(|(square, piece)| (square, silhouettes.outline(square, piece.role).rect))
                .collect(),
            swaps,
            scratch: Cover::default(),
        }
    }

    /// Takes over what another judge of the same comparison has found where their placements agree.
    pub fn consult(&mut self, other: &Self) {
        let unlike = self.reaches(&other.before);
        for square in !differing(&self.before, &other.before) {
            let (stood, row) = (self.before.piece_at(square), usize::from(square));
            for (index, piece) in PIECES.into_iter().enumerate() {
                if let (None, found @ Some(_)) = (self.swaps[row][index], other.swaps[row][index]) {
                    let reach = self.reach(square, [stood, piece]);
                    if !unlike.iter().any(|(_, rect)| rect.meets(reach)) {
                        self.swaps[row][index] = found;
                    }
                }
            }
        }
    }

    /// The score of nothing having moved.
    pub fn unmoved(&self) -> f32 {
        self.comparison.fit_of_cover(&self.before_cover)
    }

    /// How much better a placement fits than nothing having moved.
    pub fn gain(&mut self, board: &Board) -> f32 {
        let mut groups: Vec<(Bitboard, Rect)> = Vec::new();
        for (square, mut rect) in self.reaches(board) {
            let mut squares = Bitboard::from(square);
            // Outlines that overlap have to be judged together.
            while let Some(index) = groups.iter().position(|group| group.1.meets(rect)) {
                let group = groups.swap_remove(index);
                (squares, rect) = (squares | group.0, rect.union(group.1));
            }
            groups.push((squares, rect));
        }
        (groups.into_iter())
            .map(|(squares, rect)| match squares.single_square() {
                Some(square) => self.gain_of(square, board.piece_at(square)),
                None => {
                    let alter =
                        |altered, square| with_piece(&altered, square, board.piece_at(square));
                    self.gain_within(&squares.into_iter().fold(self.before.clone(), alter), rect)
                }
            })
            .sum()
    }

    /// The same for one square alone being otherwise.
    #[inline]
    pub fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        self.swaps[usize::from(square)][index_of(piece)]
            .unwrap_or_else(|| self.weigh(square, piece))
    }

    fn weigh(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        let rect = self.reach(square, [self.before.piece_at(square), piece]);
        let gain = self.gain_within(&with_piece(&self.before, square, piece), rect);
        *self.swaps[usize::from(square)][index_of(piece)].insert(gain)
    }

    /// How much better a placement fits with one square otherwise.
    pub fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        let rect = self.reach(square, [board.piece_at(square), piece]);
        let is_near = |other| {
            other == square
                || self
                    .reach(other, [self.before.piece_at(other), board.piece_at(other)])
                    .meets(rect)
        };
        if !differing(&self.before, board).into_iter().any(is_near) {
            return self.gain_of(square, piece);
        }
        self.gain_within(&with_piece(board, square, piece), rect) - self.gain_within(board, rect)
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

    /// What a placement gains by having a queen in place of one of its pieces.
    pub fn gain_of_height(&mut self, board: &Board, square: Square) -> f32 {
        self.gain_of_swap(board, square, board.color_at(square).map(Color::queen))
    }

    /// The share of a square's piece that has changed; `None` for a picture taken alone.
    pub fn stir(&self, square: Square) -> Option<f32> {
        let silhouettes = &self.comparison.silhouettes;
        let outline = silhouettes.outline(square, Role::Bishop);
        let changes =
            Some(self.comparison.changes.as_chunks().0).filter(|blocks| !blocks.is_empty())?;
        let changed = outline.mean(silhouettes.view.width, |at| changes[at / LANES]);
        Some(changed.with_prior(0.0, 1.0))
    }

    /// The squares on which a placement differs from the earlier one, and the cells that each alters.
    fn reaches(&self, board: &Board) -> Vec<(Square, Rect)> {
        (differing(&self.before, board).into_iter())
            .map(|square| {
                (
                    square,
                    self.reach(
                        square,
                        [self.before.piece_at(square), board.piece_at(square)],
                    ),
                )
            })
            .collect()
    }

    fn reach(&self, square: Square, pieces: [Option<Piece>; 2]) -> Rect {
        (pieces.into_iter().flatten())
            .map(|piece| self.comparison.silhouettes.outline(square, piece.role).rect)
            .fold(Rect::default(), Rect::union)
    }

    /// The gain in the cells of a box, and in those that widen it.
    fn gain_within(&mut self, board: &Board, rect: Rect) -> f32 {
        let (silhouettes, span) = (&self.comparison.silhouettes, rect.widened());
        let near = self.rects.iter().filter(|(_, own)| own.meets(span));
        let squares = near.fold(differing(&self.before, board), |all, (square, _)| {
            all.with(*square)
        });
        silhouettes.paint(board, squares, span, &mut self.scratch);
        let covers = [
            (&self.scratch.white, &self.before_cover.white),
            (&self.scratch.black, &self.before_cover.black),
        ];
        let (width, stride) = (span.width(), silhouettes.view.width);
        vectorised!(|simd| {
            let mut gain = splat(simd, 0.0);
            for ((now, before), scores) in covers.into_iter().zip(&self.comparison.sides) {
                for x in blocks(width) {
                    for row in 0..span.height() {
                        let at = (span.top + row) * stride + span.left + x;
                        let more = load(simd, now, row * width + x) - load(simd, before, at);
                        gain += more.max(0.0) * load(simd, &scores.came, at)
                            - more.min(0.0) * load(simd, &scores.went, at);
                    }
                }
            }
            gain.reduce_sum()
        })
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
