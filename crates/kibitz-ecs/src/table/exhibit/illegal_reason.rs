//! Which rule an illegal move broke, in words for somebody who is new to the game.

use std::fmt;

use shakmaty::{Bitboard, Chess, Color, Position, Role, attacks};

use super::{RestorePlan, RestoreStep};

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
}

impl fmt::Display for IllegalReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfTurn(Color::White) => "It is White’s turn.",
            Self::OutOfTurn(Color::Black) => "It is Black’s turn.",
            Self::WrongPattern(Role::Pawn) => {
                "A pawn steps straight ahead, and captures diagonally."
            }
            Self::WrongPattern(Role::Knight) => {
                "A knight jumps two squares one way and one to the side."
            }
            Self::WrongPattern(Role::Bishop) => "A bishop moves diagonally.",
            Self::WrongPattern(Role::Rook) => "A rook moves straight, never diagonally.",
            Self::WrongPattern(Role::Queen) => "A queen moves straight or diagonally.",
            Self::WrongPattern(Role::King) => "A king moves one square at a time.",
            Self::Blocked => "Only a knight may jump over other pieces.",
            Self::CheckIgnored => "The king is in check, and has to be saved first.",
            Self::KingExposed => "That would put your own king in check.",
        })
    }
}
