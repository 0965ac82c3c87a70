//! Scoring placements against one picture.

use std::rc::Rc;

use shakmaty::{Bitboard, Board, Piece, Role, Square};

use super::comparison::Comparison;
use super::plane::Rect;
use super::silhouettes::Cover;
use crate::placement::{PIECES, PlacementScorer, differing, index_of, with_piece};
use crate::vision::lanes::*;

/// Scores what the board may show now, given what it showed in the earlier picture.
pub(crate) struct ImageScorer {
    comparison: Rc<Comparison>,
    before: Board,
    before_cover: Cover,
    /// The box of each piece that stood there.
    rects: Vec<(Square, Rect)>,
    /// For each square, the gain of no piece and of each piece there, with the others as they were.
    swaps: Vec<[Option<f32>; PIECES.len()]>,
    scratch: Cover,
}

impl ImageScorer {
    pub fn new(comparison: impl Into<Rc<Comparison>>, before: &Board) -> Self {
        let comparison = comparison.into();
        let silhouettes = comparison.silhouettes.clone();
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

    fn weigh(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        let rect = self.reach(square, [self.before.piece_at(square), piece]);
        let gain = self.gain_within(&with_piece(&self.before, square, piece), rect);
        *self.swaps[usize::from(square)][index_of(piece)].insert(gain)
    }

    /// The squares on which a placement differs from the earlier one, each with the cells that it
    /// affects.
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
        pieces
            .into_iter()
            .flatten()
            .map(|piece| self.comparison.silhouettes.outline(square, piece.role).rect)
            .fold(Rect::default(), Rect::union)
    }

    /// The gain in the cells of a box, widened to whole blocks.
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
                        gain += more.max(0.0) * load(simd, &scores.arrived, at)
                            - more.min(0.0) * load(simd, &scores.departed, at);
                    }
                }
            }
            gain.reduce_sum()
        })
    }
}

impl PlacementScorer for ImageScorer {
    fn earlier(&self) -> &Board {
        &self.before
    }

    fn reuse_cache_from(&mut self, other: &Self) {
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

    fn unmoved(&self) -> f32 {
        self.comparison.fit_of_cover(&self.before_cover)
    }

    fn gain(&mut self, board: &Board) -> f32 {
        let mut groups: Vec<(Bitboard, Rect)> = Vec::new();
        for (square, mut rect) in self.reaches(board) {
            let mut squares = Bitboard::from(square);
            // Outlines that overlap must be scored together.
            while let Some(index) = groups.iter().position(|group| group.1.meets(rect)) {
                let group = groups.swap_remove(index);
                (squares, rect) = (squares | group.0, rect.union(group.1));
            }
            groups.push((squares, rect));
        }
        groups
            .into_iter()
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

    #[inline]
    fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        self.swaps[usize::from(square)][index_of(piece)]
            .unwrap_or_else(|| self.weigh(square, piece))
    }

    fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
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

    fn changed_fraction(&self, square: Square) -> Option<f32> {
        let silhouettes = &self.comparison.silhouettes;
        let outline = silhouettes.outline(square, Role::Bishop);
        let changes =
            Some(self.comparison.changes.as_chunks().0).filter(|blocks| !blocks.is_empty())?;
        let changed = outline.mean(silhouettes.view.width, |at| changes[at / LANES]);
        Some(changed.with_prior(0.0, 1.0))
    }
}
