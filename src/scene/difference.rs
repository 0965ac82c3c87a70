//! What the pieces must do to turn one placement into another.

use shakmaty::{Board, Piece, Rank, Role, Square};

/// What one piece does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// It goes to another square.
    Moves { from: Square, to: Square },
    /// It dwindles to nothing, on its way to `to` if that is another square.
    Leaves { from: Square, to: Square },
    /// It grows from nothing, on its way from `from` if that is another square.
    Arrives {
        piece: Piece,
        from: Square,
        to: Square,
    },
}

/// The changes from `old` to `new`. It knows no moves, so any two placements will do.
pub(super) fn difference(old: &Board, new: &Board) -> Vec<Change> {
    let only_in = |board: &Board, other: &Board| -> Vec<(Square, Piece)> {
        let differs = |&(square, piece): &(Square, Piece)| other.piece_at(square) != Some(piece);
        board.iter().filter(differs).collect()
    };
    let (mut gone, mut come) = (only_in(old, new), only_in(new, old));

    let mut changes = Vec::new();
    while let Some((from, to, _)) = take_nearest(&mut gone, &mut come, |a, b| a.1 == b.1) {
        changes.push(Change::Moves { from, to });
    }
    let either_way = |a, b| promotes(a, b) || promotes(b, a);
    while let Some((from, to, piece)) = take_nearest(&mut gone, &mut come, either_way) {
        changes.extend([
            Change::Leaves { from, to },
            Change::Arrives { piece, from, to },
        ]);
    }
    changes.extend(
        gone.into_iter()
            .map(|(from, _)| Change::Leaves { from, to: from }),
    );
    changes.extend(come.into_iter().map(|(to, piece)| Change::Arrives {
        piece,
        from: to,
        to,
    }));
    changes
}

type Placed = (Square, Piece);

/// Removes the closest pair that `fits`, and gives its squares and the piece that came.
fn take_nearest(
    gone: &mut Vec<Placed>,
    come: &mut Vec<Placed>,
    fits: impl Fn(Placed, Placed) -> bool,
) -> Option<(Square, Square, Piece)> {
    let (i, j) = (0..gone.len())
        .flat_map(|i| (0..come.len()).map(move |j| (i, j)))
        .filter(|&(i, j)| fits(gone[i], come[j]))
        .min_by_key(|&(i, j)| {
            let (from, to) = (gone[i].0, come[j].0);
            from.file().distance(to.file()).pow(2) + from.rank().distance(to.rank()).pow(2)
        })?;
    let ((from, _), (to, piece)) = (gone.remove(i), come.remove(j));
    Some((from, to, piece))
}

fn promotes((from, pawn): Placed, (to, piece): Placed) -> bool {
    pawn == piece.color.pawn()
        && piece.role != Role::King
        && to.rank() == piece.color.relative_rank(Rank::Eighth)
        && from.distance(to) == 1
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::*;

    use super::Change::*;
    use super::*;

    fn between(old: &str, new: &str) -> Vec<Change> {
        difference(&old.parse().unwrap(), &new.parse().unwrap())
    }

    #[test]
    fn the_same_placement_needs_no_change() {
        assert_eq!(difference(&Board::new(), &Board::new()), []);
    }

    #[test]
    fn castling_moves_the_king_and_the_nearer_rook() {
        assert_eq!(
            between("8/8/8/8/8/8/8/R3K2R", "8/8/8/8/8/8/8/R4RK1"),
            [Moves { from: E1, to: G1 }, Moves { from: H1, to: F1 }]
        );
    }

    #[test]
    fn en_passant_removes_the_pawn_that_was_passed() {
        assert_eq!(
            between("8/8/8/3pP3/8/8/8/8", "8/8/3P4/8/8/8/8/8"),
            [Moves { from: E5, to: D6 }, Leaves { from: D5, to: D5 }]
        );
    }

    #[test]
    fn a_promoting_pawn_turns_into_its_piece_on_the_way() {
        let piece = White.knight();
        assert_eq!(
            between("r7/1P6/8/8/8/8/8/8", "N7/8/8/8/8/8/8/8"),
            [
                Leaves { from: B7, to: A8 },
                Arrives {
                    piece,
                    from: B7,
                    to: A8
                },
                Leaves { from: A8, to: A8 }
            ]
        );
    }

    #[test]
    fn taking_a_capture_back_returns_the_captured_piece() {
        let piece = Black.queen();
        assert_eq!(
            between("8/8/8/3B4/8/8/8/8", "8/8/8/3q4/8/8/6B1/8"),
            [
                Moves { from: D5, to: G2 },
                Arrives {
                    piece,
                    from: D5,
                    to: D5
                }
            ]
        );
    }
}
