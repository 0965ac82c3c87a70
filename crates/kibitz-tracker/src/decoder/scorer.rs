//! A picture's scores in the squares and sides of one hypothesis.

use std::collections::HashMap;

use shakmaty::{Bitboard, Board, Piece, Square, attacks};

use super::observation::{Facts, Observation};
use crate::orientation::Orientation;
use crate::placement::{PlacementScorer, differing};

pub(super) struct Scorer<S> {
    inner: S,
    pub orientation: Orientation,
    shown: Board,
    pub hidden: Bitboard,
    /// The squares under a hand, and those beside them.
    pub near_hand: Bitboard,
    unmoved: f32,
    gains: HashMap<Board, f32>,
}

impl<S: PlacementScorer> Scorer<S> {
    /// Scores `now` against an earlier picture, which showed `shown`.
    pub fn new(
        now: &impl Observation<Scorer = S>,
        orientation: Orientation,
        earlier: usize,
        shown: &Board,
    ) -> Option<Self> {
        let inner = now.scorer(earlier, &orientation.board(shown))?;
        let Facts { hidden, hand, .. } = *now.facts();
        let near_hand = hand
            .into_iter()
            .fold(hand, |near, square| near | attacks::king_attacks(square));
        Some(Self {
            unmoved: inner.unmoved(),
            inner,
            orientation,
            shown: shown.clone(),
            hidden: orientation.squares(hidden),
            near_hand: orientation.squares(near_hand),
            gains: HashMap::new(),
        })
    }

    pub fn score(&mut self, board: &Board) -> f32 {
        self.unmoved + self.gain(board)
    }

    /// The sum of the single squares' gains, and of only the positive ones. It is quicker than the
    /// true gain, and off where the pieces of a move overlap.
    pub fn estimate(&mut self, board: &Board) -> (f32, f32) {
        let squares = differing(&self.shown, board).into_iter();
        squares.fold((0.0, 0.0), |(all, positive), square| {
            let gain = self.gain_of(square, board.piece_at(square));
            (all + gain, positive + gain.max(0.0))
        })
    }

    #[inline]
    fn piece(&self, piece: Option<Piece>) -> Option<Piece> {
        piece.map(|piece| piece.role.of(self.orientation.side(piece.color)))
    }
}

impl<S: PlacementScorer> PlacementScorer for Scorer<S> {
    fn earlier(&self) -> &Board {
        &self.shown
    }

    fn unmoved(&self) -> f32 {
        self.unmoved
    }

    fn gain(&mut self, board: &Board) -> f32 {
        let gain = || self.inner.gain(&self.orientation.board(board));
        *self.gains.entry(board.clone()).or_insert_with(gain)
    }

    #[inline]
    fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        self.inner
            .gain_of(self.orientation.square(square), self.piece(piece))
    }

    fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        let (board, square) = (
            self.orientation.board(board),
            self.orientation.square(square),
        );
        self.inner.gain_of_swap(&board, square, self.piece(piece))
    }

    fn changed_fraction(&self, square: Square) -> Option<f32> {
        self.inner.changed_fraction(self.orientation.square(square))
    }

    fn reuse_cache_from(&mut self, other: &Self) {
        self.inner.reuse_cache_from(&other.inner);
    }
}
