//! Castling moves two pieces, so a picture can show half of it.

use shakmaty::{Move, Position, Square};

use super::line::Line;

/// Whether `moves`, after `kept` of a line, turn its last move into the castling that it was half of.
pub(super) fn finishes_castling(line: &Line, kept: usize, moves: &[Move]) -> bool {
    kept + 1 == line.len()
        && (line.last().zip(moves.first()))
            .is_some_and(|((half, _), castling)| is_half_of(half, *castling))
}

/// Whether they make a move of what is castling half taken back.
pub(super) fn halves_castling(line: &Line, kept: usize, moves: &[Move]) -> bool {
    kept + 1 == line.len()
        && (line.last().zip(moves.first()))
            .is_some_and(|((castling, _), half)| is_half_of(*half, castling))
}

/// Whether a move of a king or a rook takes it to where `castling` would.
fn is_half_of(half: Move, castling: Move) -> bool {
    let (Move::Castle { king, rook }, Some(side)) = (castling, castling.castling_side()) else {
        return false;
    };
    let on_rank = |file| Square::from_coords(file, king.rank());
    !half.is_castle()
        && [(king, side.king_to_file()), (rook, side.rook_to_file())]
            .into_iter()
            .any(|(from, to)| half.from() == Some(from) && half.to() == on_rank(to))
}

/// Whether a line's last move is what castling looks like when it is half done.
pub(super) fn may_become_castling(line: &Line) -> bool {
    (line.parent().zip(line.last())).is_some_and(|(before, (last, _))| {
        before
            .position()
            .legal_moves()
            .into_iter()
            .any(|castling| is_half_of(last, castling))
    })
}
