//! What the player at the board is to do next.

use shakmaty::{Chess, Move, Position};

use crate::table::exhibit::{IllegalReason, RestorePlan};
use kibitz_game::Ply;
use kibitz_tracker::tracking::is_half_of_castling;

/// What the player at the board is to do next.
#[derive(Debug, Clone, PartialEq)]
pub enum Prompt {
    /// Set up this position, or with `None` the usual one.
    SetUp(Option<Chess>),
    YourMove,
    /// The player's move has been read, and the board has not been left alone yet.
    Settling,
    /// Say whether the move was read right.
    Confirm(Question),
    /// The move is on its way to the opponent.
    Sending(Move),
    /// Wait for the opponent.
    Waiting,
    /// Carry out this move from this position.
    Reply(Chess, Move),
    /// Put the pieces right.
    Mend(MendCause, RestorePlan),
    Over,
}

/// Why the board differs from the match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MendCause {
    WrongReply,
    HalfMadeReply,
    /// Moves were taken back.
    Takeback,
    /// The player's move was changed after it had been sent.
    MoveWasSent,
    Illegal(IllegalReason),
    /// Anything else, as when a running game is taken up.
    OtherPosition,
}

/// A move that is not sent until the player confirms it.
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub before: Chess,
    pub read: Move,
    /// The other moves that it may have been.
    pub others: Vec<Move>,
    /// Completes "I ask because".
    pub reason: String,
}

impl Question {
    /// Asks about a ply, with its other readings and the other pieces of a promotion.
    pub(super) fn new(before: &Chess, read: Move, ply: &Ply, reason: String) -> Self {
        let readings = ply.doubt.iter().flat_map(|doubt| &doubt.readings);
        let readings: Vec<Move> = readings
            .filter_map(|moves| moves.first()?.to_move(before).ok())
            .collect();
        let is_other = |other: &Move| {
            let has_same_squares = (other.from(), other.to()) == (read.from(), read.to());
            *other != read && (has_same_squares || readings.contains(other))
        };
        Self {
            before: before.clone(),
            read,
            others: before.legal_moves().into_iter().filter(is_other).collect(),
            reason,
        }
    }
}

/// Whether the player may have begun to castle with this move.
pub(super) fn may_begin_castling(before: &Chess, read: Move) -> bool {
    let mut legal = before.legal_moves().into_iter();
    legal.any(|castling| is_half_of_castling(read, castling))
}

/// Whether the other side has surely moved after a ply, which shows that it was complete.
pub(super) fn is_answered(ply: &Ply, next: Option<&Ply>) -> bool {
    /// Seconds. A hand or a shadow can pass for two plies at once.
    const MIN_GAP: f64 = 0.5;
    let gap = |next: &Ply| Some(next.at? - ply.at?);
    next.is_some_and(|next| next.doubt.is_none() && gap(next).is_some_and(|gap| gap >= MIN_GAP))
}
