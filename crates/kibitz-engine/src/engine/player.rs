//! An engine with an opening book.

use std::sync::atomic::AtomicBool;

use shakmaty::{Chess, Move};

use super::{Engine, Limits};
use crate::Book;

/// Plays from a book while that has a move, and then the engine's best move.
pub struct BookPlayer {
    pub(super) engine: Engine,
    pub(super) book: Option<Book>,
    rng: fastrand::Rng,
}

impl BookPlayer {
    /// The seed decides the random choices from the book.
    pub fn new(engine: Engine, book: Option<Book>, seed: u64) -> Self {
        Self {
            engine,
            book,
            rng: fastrand::Rng::with_seed(seed),
        }
    }

    /// A move for the last of a game's positions, unless that is mate or stalemate.
    pub fn choose(
        &mut self,
        positions: &[Chess],
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Option<Move> {
        self.book_move(positions).or_else(|| {
            let report = self.engine.search(positions, limits, stop, &mut |_| {});
            report.lines.first()?.moves.first().copied()
        })
    }

    pub(super) fn book_move(&mut self, positions: &[Chess]) -> Option<Move> {
        self.book.as_ref()?.draw(positions, &mut self.rng)
    }
}
