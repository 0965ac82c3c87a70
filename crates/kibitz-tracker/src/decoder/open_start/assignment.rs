//! The cheapest placement for some evidence: each piece of the earlier placement is taken, or gets
//! a square of its own. That is an assignment problem, and is solved exactly.

use shakmaty::{Board, Piece, Role, Square};

use super::prior::Prior;
use crate::placement::{PIECES, SquareCosts, index_of};

/// The cost of what is ruled out. It is finite, so that sums can be compared.
const RULED_OUT: f32 = 1000.0;

/// For each square, a bit for each of [`PIECES`] that may stand there.
#[derive(Clone)]
pub(super) struct Allowed([u16; 64]);

impl Allowed {
    pub const ALL: Self = Self([u16::MAX; 64]);

    pub fn only(board: &Board) -> Self {
        Self(Square::ALL.map(|square| 1 << index_of(board.piece_at(square))))
    }

    pub fn retain(&mut self, square: Square, is_allowed: impl Fn(Option<Piece>) -> bool) {
        for (index, piece) in PIECES.into_iter().enumerate() {
            self.0[usize::from(square)] &= !(u16::from(!is_allowed(piece)) << index);
        }
    }

    fn has(&self, square: Square, piece: Option<Piece>) -> bool {
        self.0[usize::from(square)] >> index_of(piece) & 1 == 1
    }
}

/// The placement and its cost. It has both kings, but may be illegal in other ways.
pub(super) fn assign(
    evidence: &[SquareCosts; 64],
    prior: &Prior,
    allowed: &Allowed,
) -> Option<(Board, f32)> {
    let cost_of = |square: Square, piece| {
        if allowed.has(square, piece) {
            evidence[usize::from(square)][index_of(piece)]
        } else {
            RULED_OUT
        }
    };
    let best_on = |(from, was): (Square, Piece), to: Square| {
        let as_kind = |role: Role| {
            let piece = role.of(was.color);
            Some((
                prior.cost((from, was), to, role)? + cost_of(to, Some(piece)),
                piece,
            ))
        };
        let kinds = Role::ALL.into_iter().filter_map(as_kind);
        kinds.min_by(|a, b| a.0.total_cmp(&b.0))
    };
    // A row for each piece. A column for each square, and then one for each capture.
    let pieces = Vec::from_iter(prior.earlier.iter());
    let columns = 64 + pieces.len();
    let mut matrix = Vec::with_capacity(pieces.len() * columns);
    for &(from, was) in &pieces {
        let placed = |to| best_on((from, was), to).map_or(RULED_OUT, |best| best.0);
        matrix.extend(Square::ALL.map(|to| f64::from(placed(to) - cost_of(to, None))));
        let taken = match was.role {
            Role::King => RULED_OUT,
            _ => prior.cost_of_capture(),
        };
        matrix.resize(matrix.len() + pieces.len(), f64::from(taken));
    }
    let (rows, chosen) = lsap::solve(pieces.len(), columns, &matrix, false).ok()?;
    let empty_board = Square::ALL.map(|square| f64::from(cost_of(square, None)));
    let mut board = Board::empty();
    let mut total = empty_board.iter().sum::<f64>();
    for (row, column) in rows.into_iter().zip(chosen) {
        total += matrix[row * columns + column];
        if let Some(&to) = Square::ALL.get(column) {
            board.set_piece_at(to, best_on(pieces[row], to)?.1);
        }
    }
    (total < f64::from(RULED_OUT) * 0.9).then_some((board, total as f32))
}
