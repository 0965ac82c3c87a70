//! Placements that stand on the board for a while and are no position of the game: half of a move,
//! a piece that has been lifted, a piece that has gone astray.

use shakmaty::{Board, Move, Piece, Position, Square};

use super::line::Line;
use crate::vision::with_piece;

/// How many of the likeliest squares are tried as each end of a stray piece's way.
const LIKELIEST_ENDS: usize = 3;

/// Such a placement, in a story.
#[derive(Clone)]
pub(super) struct Interim {
    pub board: Board,
    /// The last picture before it that showed a position, and what that showed.
    pub settled: (usize, Board),
}

/// What the board can look like while a move at the end of a line is being made or taken back.
pub(super) fn halves(line: &Line, legal: Move) -> Vec<Board> {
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
        _ if legal.is_capture() => vec![without(legal.to())],
        _ => Vec::new(),
    }
}

/// The halves of the next move at the end of a line, and of taking its last move back.
pub(super) fn half_moves(line: &Line) -> Vec<Board> {
    let made = (line.position().legal_moves().into_iter()).flat_map(|legal| halves(line, legal));
    let undone = line.parent().zip(line.last());
    let undone = (undone.into_iter()).flat_map(|(before, (last, _))| halves(before, last));
    made.chain(undone).collect()
}

/// The placements in which one piece has been lifted, and those in which one stands elsewhere.
/// `gain` is what the picture says for a piece, or for none, on a square; both ends must gain.
pub(super) fn strays(
    board: &Board,
    mut gain: impl FnMut(Square, Option<Piece>) -> f32,
) -> (Vec<Board>, Vec<Board>) {
    let (mut lifted, mut astray) = (Vec::new(), Vec::new());
    for from in likeliest(board.occupied(), |square| gain(square, None)) {
        lifted.push(with_piece(board, from, None));
        let piece = board.piece_at(from);
        let others = Square::ALL.into_iter();
        let open = others.filter(|to| board.color_at(*to) != board.color_at(from));
        let ends = likeliest(open, |to| gain(to, piece));
        astray.extend(ends.into_iter().map(|to| shifted(board, from, to)));
    }
    (lifted, astray)
}

fn likeliest(
    squares: impl IntoIterator<Item = Square>,
    mut gain: impl FnMut(Square) -> f32,
) -> Vec<Square> {
    let mut gains: Vec<(f32, Square)> = (squares.into_iter())
        .map(|square| (gain(square), square))
        .filter(|(gain, _)| *gain > 0.0)
        .collect();
    gains.sort_by(|a, b| b.0.total_cmp(&a.0));
    (gains.into_iter().take(LIKELIEST_ENDS))
        .map(|(_, square)| square)
        .collect()
}

fn shifted(board: &Board, from: Square, to: Square) -> Board {
    with_piece(&with_piece(board, from, None), to, board.piece_at(from))
}
