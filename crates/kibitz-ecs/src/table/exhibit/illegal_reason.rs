//! Which rule an illegal move broke, in words for somebody who is new to the game.

use shakmaty::{Bitboard, Chess, Color, Position, Role, attacks};

use super::{RestorePlan, RestoreStep, role_name};
use kibitz_language::{Language, say};

/// Why one piece may not go where it went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IllegalReason {
    /// It was this side's turn.
    OutOfTurn(Color),
    /// No such piece moves that way.
    WrongPattern(Role),
    /// Another piece was in the way.
    Blocked,
    /// The king was in check, and still is.
    CheckIgnored,
    /// The move puts its own king in check.
    KingExposed,
}

impl IllegalReason {
    /// What went wrong after a position, if just one piece has moved.
    pub fn of(position: &Chess, plan: &RestorePlan) -> Option<Self> {
        let mut carried = plan.list.iter().filter_map(|step| match *step {
            RestoreStep::Carry { piece, from, to } => Some((piece, to, from)),
            _ => None,
        });
        let (piece, from, to) = carried.next().filter(|_| carried.next().is_none())?;
        let board = position.board();
        let is_capture = board.color_at(to) == Some(!piece.color);
        let legal = position.legal_moves();
        if plan.list.len() > 1 + usize::from(is_capture)
            || legal
                .iter()
                .any(|legal| (legal.from(), legal.to()) == (Some(from), to))
        {
            return None;
        }
        let steps = piece.color.fold_wb(1, -1) * (to.rank() - from.rank());
        let is_first_step = piece.color.backrank().distance(from.rank()) == 1;
        let is_its_pattern = match piece.role {
            Role::Pawn if !is_capture => {
                from.file() == to.file() && (steps == 1 || (steps == 2 && is_first_step))
            }
            _ => attacks::attacks(from, piece, Bitboard::EMPTY).contains(to),
        };
        let is_castling = piece.role == Role::King && steps == 0 && from.distance(to) == 2;
        Some(match () {
            () if piece.color != position.turn() => Self::OutOfTurn(position.turn()),
            () if is_castling => return None,
            () if !is_its_pattern => Self::WrongPattern(piece.role),
            () if attacks::between(from, to).intersects(board.occupied()) => Self::Blocked,
            () if position.is_check() => Self::CheckIgnored,
            () => Self::KingExposed,
        })
    }

    /// The rule, as one sentence.
    pub fn in_words(self, language: &Language) -> String {
        match self {
            Self::OutOfTurn(side) => say!(language, "illegal-turn", side = side.to_string()),
            Self::WrongPattern(role) => say!(language, "illegal-pattern", role = role_name(role)),
            Self::Blocked => say!(language, "illegal-blocked"),
            Self::CheckIgnored => say!(language, "illegal-check-ignored"),
            Self::KingExposed => say!(language, "illegal-king-exposed"),
        }
    }
}
