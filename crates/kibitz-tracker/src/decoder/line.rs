//! A sequence of moves that shares its beginning with others.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Board, Chess, Color, Move, Position};

use super::costs::STRAINED;
use crate::placement::with_piece;
use kibitz_game::Ending;

/// The most moves between two pictures that are looked for as a matter of course.
pub(super) const MAX_ROUTINE_GAP: usize = 3;

/// How a move came to be in a line.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Origin {
    /// The last picture understood before it.
    pub before: usize,
    /// The picture on which it was read.
    pub picture: usize,
    /// That picture's stamp, if it is from a video.
    pub at: Option<f64>,
    /// How many moves were read from that picture.
    pub together: usize,
    /// How much of that picture it left unexplained.
    pub misfit: f32,
    /// How much better its piece fitted as another, or on another square, than the move says.
    pub askew: Option<f32>,
    /// Whether it has been seen only once while a hand was at work, or only with the hand at its piece.
    pub is_held: bool,
    /// Whether a person gave or confirmed it.
    pub vouched: bool,
}

impl Origin {
    /// Whether it is from a picture that fitted badly, or from a very long gap.
    pub fn is_guess(&self) -> bool {
        !self.vouched && (self.misfit >= STRAINED || self.together > MAX_ROUTINE_GAP)
    }

    /// Whether the move was surely made, so that only a takeback can undo it.
    pub fn is_certain(&self) -> bool {
        self.vouched || !(self.is_held || self.is_guess())
    }
}

struct Step {
    last: Option<(Line, Move, Origin)>,
    position: Chess,
    len: usize,
    /// Where the promoted pieces stand.
    promoted: Bitboard,
}

/// Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Line(Arc<Step>);

impl Line {
    pub fn new(start: Chess) -> Self {
        Self(Arc::new(Step {
            last: None,
            position: start,
            len: 0,
            promoted: Bitboard::EMPTY,
        }))
    }

    /// This line and one more move, which must be legal.
    pub fn then(&self, legal: Move, origin: Origin) -> Self {
        let mut position = self.position().clone();
        position.play_unchecked(legal);
        Self(Arc::new(Step {
            last: Some((self.clone(), legal, origin)),
            position,
            len: self.len() + 1,
            promoted: promoted_after(self.0.promoted, legal),
        }))
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    pub fn position(&self) -> &Chess {
        &self.0.position
    }

    /// Where the promoted pieces stand.
    pub fn promoted(&self) -> Bitboard {
        self.0.promoted
    }

    /// The placement to look for in a picture.
    pub fn placement(&self) -> Board {
        self.placement_after(&[], self.position().board())
    }

    /// The same for the board that some more moves lead to.
    ///
    /// Every promoted piece is a queen in it. What a pawn became is a question for a closer look at
    /// its shape, and rough outlines must not answer it bit by bit.
    pub fn placement_after(&self, moves: &[Move], board: &Board) -> Board {
        let promoted = moves.iter().copied().fold(self.0.promoted, promoted_after);
        promoted.into_iter().fold(board.clone(), |board, square| {
            with_piece(&board, square, board.color_at(square).map(Color::queen))
        })
    }

    pub fn parent(&self) -> Option<&Self> {
        self.0.last.as_ref().map(|last| &last.0)
    }

    pub fn last(&self) -> Option<(Move, Origin)> {
        self.0.last.as_ref().map(|last| (last.1, last.2))
    }

    /// This line, then each shorter one.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |line| line.parent())
    }

    /// The first `len` moves.
    pub fn cut(&self, len: usize) -> &Self {
        self.ancestry()
            .find(|line| line.len() <= len)
            .unwrap_or(self)
    }

    /// The moves after the first `len`, in order.
    pub fn after(&self, len: usize) -> Vec<(Move, Origin)> {
        let later = self.ancestry().take_while(|line| line.len() > len);
        let mut moves: Vec<_> = later.filter_map(Self::last).collect();
        moves.reverse();
        moves
    }

    pub fn uci(&self, legal: Move) -> UciMove {
        legal.to_uci(self.position().castles().mode())
    }

    /// The moves after the first `len`, as they are written.
    pub fn ucis_after(&self, len: usize) -> Vec<UciMove> {
        self.after(len)
            .into_iter()
            .map(|(legal, _)| self.uci(legal))
            .collect()
    }

    /// How many moves two lines have in common from the start.
    pub fn shared_len(&self, other: &Self) -> usize {
        let mut shared = self.len().min(other.len());
        let pairs = self
            .cut(shared)
            .ancestry()
            .zip(other.cut(shared).ancestry());
        for (mine, theirs) in pairs.take_while(|(mine, theirs)| !Arc::ptr_eq(&mine.0, &theirs.0)) {
            if mine.last().map(|last| last.0) != theirs.last().map(|last| last.0) {
                shared = mine.len() - 1;
            }
        }
        shared
    }

    pub fn has_same_moves(&self, other: &Self) -> bool {
        self.len() == other.len() && self.shared_len(other) == self.len()
    }

    /// Whether another line begins with all of this one's moves.
    pub fn leads_to(&self, other: &Self) -> bool {
        self.shared_len(other) == self.len()
    }

    /// This line, less the moves at its end that may never have been made.
    pub fn certain_part(&self) -> &Self {
        let is_certain = |line: &&Self| line.last().is_none_or(|(_, origin)| origin.is_certain());
        self.ancestry().find(is_certain).unwrap_or(self)
    }

    /// This line up to the last move that a person gave or confirmed.
    pub fn vouched_part(&self) -> &Self {
        let is_vouched = |line: &&Self| line.last().is_none_or(|(_, origin)| origin.vouched);
        self.ancestry().find(is_vouched).unwrap_or(self)
    }

    /// The ending that the Laws impose here.
    pub fn ending(&self) -> Option<Ending> {
        // No position from before a capture or a pawn's move can come again.
        let recent = self
            .ancestry()
            .take(self.position().halfmoves() as usize + 1);
        let mut positions: Vec<Chess> = recent.map(|line| line.position().clone()).collect();
        positions.reverse();
        Ending::by_the_laws(&positions)
    }
}

fn promoted_after(promoted: Bitboard, legal: Move) -> Bitboard {
    let from = legal.from().map_or(Bitboard::EMPTY, Bitboard::from);
    let others = promoted.without(from).without(legal.to());
    if legal.is_promotion() || promoted.intersects(from) {
        others.with(legal.to())
    } else {
        others
    }
}

impl Drop for Step {
    /// Unlinks the steps one by one: dropping a very long line by recursion would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.last.take();
        while let Some(mut step) = next.and_then(|(line, ..)| Arc::into_inner(line.0)) {
            next = step.last.take();
        }
    }
}
