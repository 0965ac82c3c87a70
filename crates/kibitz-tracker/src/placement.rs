//! Placements of pieces, and the scoring of them against a picture.

use shakmaty::{Bitboard, Board, ByColor, Color, Piece, Role, Square};

/// What a square may gain by being otherwise and still agree with a placement. Shadows, pieces off
/// centre and rough outlines account for that much.
const TOLERANCE: f32 = 5.0;

/// All that can be on a square.
pub(crate) const PIECES: [Option<Piece>; 13] = {
    let (mut pieces, mut index) = ([None; 13], 0);
    while index < 12 {
        let color = if index < 6 {
            Color::White
        } else {
            Color::Black
        };
        pieces[index + 1] = Some(Piece {
            color,
            role: Role::ALL[index % 6],
        });
        index += 1;
    }
    pieces
};

pub(crate) fn index_of(piece: Option<Piece>) -> usize {
    piece.map_or(0, |piece| {
        usize::from(piece.role) + piece.color.fold_wb(0, 6)
    })
}

/// How unlikely a picture makes each of [`PIECES`] on one square, as negative log odds.
pub(crate) type SquareCosts = [f32; PIECES.len()];

/// A square on which a picture disagrees with a placement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fault {
    pub square: Square,
    /// The side whose piece seems to stand there, if any.
    pub seen: Option<Color>,
    /// How much better that fits, beyond the tolerance.
    pub weight: f32,
}

/// The log likelihood of placements in one picture, given the placement in an earlier one. A pawn
/// in plain sight is worth about 20, and a hidden square nothing.
pub(crate) trait PlacementScorer {
    /// The placement in the earlier picture.
    fn earlier(&self) -> &Board;

    /// The score of nothing having moved.
    fn unmoved(&self) -> f32;

    /// How much better a placement fits than nothing having moved.
    fn gain(&mut self, board: &Board) -> f32;

    /// The same for one square alone being otherwise.
    fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32;

    /// How much better a placement fits with one square otherwise.
    fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32;

    /// The share of a piece's outline on this square that has changed, if there is an earlier picture.
    fn changed_fraction(&self, square: Square) -> Option<f32>;

    /// Takes over the work of another scorer of the same two pictures.
    fn reuse_cache_from(&mut self, _other: &Self) {}

    /// Where the picture disagrees with a placement, whatever the rules allow. Strongest first.
    fn faults(&mut self, board: &Board) -> Vec<Fault> {
        let mut suspects = Vec::new();
        for square in Square::ALL {
            let known = board.role_at(square).or(self.earlier().role_at(square));
            // A pawn's outline is most of any piece's, so it finds them all.
            let role = known.unwrap_or(Role::Pawn);
            for seen in [None, Some(Color::White), Some(Color::Black)] {
                let piece = seen.map(|color| role.of(color));
                if seen != board.color_at(square) {
                    suspects.push((self.gain_of_swap(board, square, piece), square, piece));
                }
            }
        }
        suspects.retain(|suspect| suspect.0 > TOLERANCE);
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Squares that hide each other explain the same cells, so the strongest goes first.
        let mut mended = board.clone();
        let mut faults: Vec<Fault> = Vec::new();
        for (_, square, piece) in suspects {
            let weight = self.gain_of_swap(&mended, square, piece) - TOLERANCE;
            if weight > 0.0 && faults.iter().all(|fault| fault.square != square) {
                mended = with_piece(&mended, square, piece);
                let seen = piece.map(|piece| piece.color);
                faults.push(Fault {
                    square,
                    seen,
                    weight,
                });
            }
        }
        faults
    }
}

/// The squares on which two placements differ.
pub(crate) fn differing(first: &Board, second: &Board) -> Bitboard {
    let by_role = Role::ALL.map(|role| first.by_role(role) ^ second.by_role(role));
    by_role
        .into_iter()
        .fold(differing_sides(first, second), |all, one| all | one)
}

/// The squares on which two placements have pieces of different sides, or only one has a piece.
pub(crate) fn differing_sides(first: &Board, second: &Board) -> Bitboard {
    (first.white() ^ second.white()) | (first.black() ^ second.black())
}

/// The squares that each side's pieces stand on.
pub(crate) fn sides(board: &Board) -> ByColor<Bitboard> {
    ByColor::new_with(|side| board.by_color(side))
}

/// A placement with one square otherwise.
pub(crate) fn with_piece(board: &Board, square: Square, piece: Option<Piece>) -> Board {
    let mut board = board.clone();
    match piece {
        Some(piece) => board.set_piece_at(square, piece),
        None => board.discard_piece_at(square),
    }
    board
}

/// A placement with some squares as they are in another.
pub(crate) fn with_squares_of(board: &Board, other: &Board, squares: Bitboard) -> Board {
    let copy = |board, square| with_piece(&board, square, other.piece_at(square));
    squares.into_iter().fold(board.clone(), copy)
}

/// A placement with one piece carried to another square.
pub(crate) fn shifted(board: &Board, from: Square, to: Square) -> Board {
    with_piece(&with_piece(board, from, None), to, board.piece_at(from))
}
