//! The moves that take two motions of the hand, so that a picture can show half of one.

use shakmaty::{Board, Move, Position, Square};

use crate::decoder::line::Line;
use crate::placement::{shifted, with_piece};

/// What the board can look like while a move at the end of a line is being made or taken back.
pub(crate) fn halves(line: &Line, legal: Move) -> Vec<Board> {
    let turn = line.position().turn();
    let without = |square| with_piece(&line.placement(), square, None);
    match (legal, legal.castling_side()) {
        (Move::Castle { king, rook }, Some(side)) => {
            [(king, side.king_to(turn)), (rook, side.rook_to(turn))]
                .into_iter()
                .filter(|(_, to)| line.position().board().piece_at(*to).is_none())
                .map(|(from, to)| shifted(&line.placement(), from, to))
                .collect()
        }
        (Move::EnPassant { from, to }, _) => vec![
            without(Square::from_coords(to.file(), from.rank())),
            shifted(&line.placement(), from, to),
        ],
        // The new piece has to be fetched.
        (
            Move::Normal {
                from,
                to,
                promotion: Some(_),
                ..
            },
            _,
        ) => {
            let halves = [
                without(from),
                without(to),
                with_piece(&without(from), to, None),
            ];
            halves
                .into_iter()
                .take(if legal.is_capture() { 3 } else { 1 })
                .collect()
        }
        _ if legal.is_capture() => vec![without(legal.to())],
        _ => Vec::new(),
    }
}

/// The halves of the next move at the end of a line, and of taking its last move back.
pub(super) fn all_halves(line: &Line) -> Vec<Board> {
    let made = line
        .position()
        .legal_moves()
        .into_iter()
        .flat_map(|legal| halves(line, legal));
    let undone = line.parent().zip(line.last()).into_iter();
    let mut all: Vec<Board> = Vec::new();
    for half in made.chain(undone.flat_map(|(before, (last, _))| halves(before, last))) {
        if !all.contains(&half) {
            all.push(half);
        }
    }
    all
}

/// Whether a move of a king or a rook takes it to where `castling` would.
pub fn is_half_of_castling(half: Move, castling: Move) -> bool {
    let (Move::Castle { king, rook }, Some(side)) = (castling, castling.castling_side()) else {
        return false;
    };
    let on_rank = |file| Square::from_coords(file, king.rank());
    !half.is_castle()
        && [(king, side.king_to_file()), (rook, side.rook_to_file())]
            .into_iter()
            .any(|(from, to)| half.from() == Some(from) && half.to() == on_rank(to))
}

/// The squares of a king and a rook that a move only swaps, as castling can in Chess960.
pub(crate) fn swapped_by_castling(legal: Move) -> Option<[Square; 2]> {
    let (Move::Castle { king, rook }, Some(side)) = (legal, legal.castling_side()) else {
        return None;
    };
    ((side.king_to_file(), side.rook_to_file()) == (rook.file(), king.file()))
        .then_some([king, rook])
}
