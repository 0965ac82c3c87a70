//! A position in the search, and the scale that it is scored on.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use crate::Score;

pub(super) const MAX_PLIES: usize = 128;
/// The score for giving mate, less one for each ply that it takes.
pub(super) const MATE: i32 = 30_000;
/// Scores of at least this are mates.
pub(super) const MATE_THRESHOLD: i32 = MATE - MAX_PLIES as i32;
pub(super) const INFINITE: i32 = MATE + 1;

pub(super) fn mated_in(plies: usize) -> i32 {
    plies as i32 - MATE
}

/// Converts a value for the side to move into a [`Score`], which is from White's view.
pub(super) fn to_score(mover: Color, value: i32) -> Score {
    if value.abs() >= MATE_THRESHOLD {
        Score::mate_for_mover(mover, (MATE - value.abs() + 1) / 2 * value.signum())
    } else {
        Score::for_mover(mover, value)
    }
}

#[derive(Clone)]
pub(super) struct SearchNode {
    pub position: Chess,
    pub key: u64,
    pub is_check: bool,
}

impl SearchNode {
    pub fn new(position: Chess) -> Self {
        Self::keyed(position, None)
    }

    fn keyed(position: Chess, key: Option<Zobrist64>) -> Self {
        Self {
            key: (key.unwrap_or_else(|| position.zobrist_hash(EnPassantMode::Legal))).0,
            is_check: position.is_check(),
            position,
        }
    }

    pub fn after(&self, mv: Move) -> Self {
        let mut position = self.position.clone();
        let key = position.update_zobrist_hash(Zobrist64(self.key), mv, EnPassantMode::Legal);
        position.play_unchecked(mv);
        Self::keyed(position, key)
    }

    /// The position after a null move.
    pub fn after_null_move(&self) -> Option<Self> {
        self.position.clone().swap_turn().ok().map(Self::new)
    }

    /// Whether the mover has more than king and pawns, and so is unlikely to be in zugzwang.
    pub fn has_pieces(&self) -> bool {
        let board = self.position.board();
        (self.position.us() & !board.pawns() & !board.kings()).any()
    }
}

/// A move in 16 bits, never 0.
pub(super) fn code(mv: Move) -> u16 {
    let promotion = mv.promotion().map_or(0, u16::from);
    mv.from().map_or(0, u16::from) | u16::from(mv.to()) << 6 | promotion << 12
}

pub(super) fn is_quiet(mv: Move) -> bool {
    !mv.is_capture() && !mv.is_promotion()
}
