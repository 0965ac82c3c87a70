//! A position in the search, and the scale that it is scored on.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use crate::Score;

pub(super) const MAX_PLIES: usize = 128;
/// The score of a side that has mated. Each ply that it takes costs one.
pub(super) const MATE: i32 = 30_000;
/// Scores from here on are mates.
pub(super) const MATING: i32 = MATE - MAX_PLIES as i32;
pub(super) const INFINITE: i32 = MATE + 1;

pub(super) fn mated_in(plies: usize) -> i32 {
    plies as i32 - MATE
}

/// The mover's score as the rest of Kibitz writes it.
pub(super) fn to_score(mover: Color, value: i32) -> Score {
    if value.abs() >= MATING {
        Score::mate_for_mover(mover, (MATE - value.abs() + 1) / 2 * value.signum())
    } else {
        Score::for_mover(mover, value)
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub position: Chess,
    pub key: u64,
    pub is_check: bool,
}

impl Node {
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

    pub fn after(&self, step: Move) -> Self {
        let mut position = self.position.clone();
        let key = position.update_zobrist_hash(Zobrist64(self.key), step, EnPassantMode::Legal);
        position.play_unchecked(step);
        Self::keyed(position, key)
    }

    /// The same with the other side to move.
    pub fn passed(&self) -> Option<Self> {
        self.position.clone().swap_turn().ok().map(Self::new)
    }

    /// Whether the mover has more than king and pawns, and so is unlikely to be in zugzwang.
    pub fn has_pieces(&self) -> bool {
        let board = self.position.board();
        (self.position.us() & !board.pawns() & !board.kings()).any()
    }
}

/// A move in 16 bits, never 0.
pub(super) fn code(step: Move) -> u16 {
    let promotion = step.promotion().map_or(0, u16::from);
    step.from().map_or(0, u16::from) | u16::from(step.to()) << 6 | promotion << 12
}

pub(super) fn is_quiet(step: Move) -> bool {
    !step.is_capture() && !step.is_promotion()
}
