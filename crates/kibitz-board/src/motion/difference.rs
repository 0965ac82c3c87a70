//! What the pieces must do to turn one placement into another.

use shakmaty::{Piece, Rank, Role};

use super::spot::{Placed, Spot};

/// What one piece does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PieceChange {
    /// It goes to another spot.
    Moves { from: Spot, to: Spot },
    /// It goes there and becomes another piece: a promotion, or one taken back.
    Turns { from: Spot, to: Spot, into: Piece },
    /// It shrinks to nothing.
    Leaves(Spot),
    /// It grows from nothing.
    Arrives(Spot, Piece),
}

/// The changes from `old` to `new`. It knows no moves, so any two placements will do.
pub(super) fn difference(old: &[Placed], new: &[Placed]) -> Vec<PieceChange> {
    let only_in = |these: &[Placed], others: &[Placed]| -> Vec<Placed> {
        let differs = |placed: &Placed| !others.contains(placed);
        these.iter().copied().filter(differs).collect()
    };
    let (mut gone, mut come) = (only_in(old, new), only_in(new, old));

    let mut changes = Vec::new();
    while let Some((from, to, _)) = take_nearest(&mut gone, &mut come, |a, b| a.1 == b.1) {
        changes.push(PieceChange::Moves { from, to });
    }
    let either_way = |a, b| promotes(a, b) || promotes(b, a);
    while let Some((from, to, into)) = take_nearest(&mut gone, &mut come, either_way) {
        changes.push(PieceChange::Turns { from, to, into });
    }
    changes.extend(gone.into_iter().map(|(from, _)| PieceChange::Leaves(from)));
    changes.extend(
        come.into_iter()
            .map(|(to, piece)| PieceChange::Arrives(to, piece)),
    );
    changes
}

/// Removes the closest pair that `fits`, and returns both spots and the new piece.
fn take_nearest(
    gone: &mut Vec<Placed>,
    come: &mut Vec<Placed>,
    fits: impl Fn(Placed, Placed) -> bool,
) -> Option<(Spot, Spot, Piece)> {
    let way = |&(i, j): &(usize, usize)| gone[i].0.place().distance_squared(come[j].0.place());
    let (i, j) = (0..gone.len())
        .flat_map(|i| (0..come.len()).map(move |j| (i, j)))
        .filter(|&(i, j)| fits(gone[i], come[j]))
        .min_by(|a, b| way(a).total_cmp(&way(b)))?;
    let ((from, _), (to, piece)) = (gone.remove(i), come.remove(j));
    Some((from, to, piece))
}

fn promotes((from, pawn): Placed, (to, piece): Placed) -> bool {
    let (Spot::On(from), Spot::On(to)) = (from, to) else {
        return false;
    };
    pawn == piece.color.pawn()
        && piece.role != Role::King
        && to.rank() == piece.color.relative_rank(Rank::Eighth)
        && from.distance(to) == 1
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::*;

    use super::super::spot::placement;
    use super::PieceChange::*;
    use super::Spot::*;
    use super::*;
    use crate::shown::Shown;

    /// A placement is a FEN's first field, and then the letters of the captured pieces.
    fn between(old: &str, new: &str) -> Vec<PieceChange> {
        let [old, new] = [old, new].map(|text| {
            let (board, captured) = text.split_once(' ').unwrap_or((text, ""));
            let mut shown = Shown::default();
            shown.diagram.board = board.parse().unwrap();
            shown.captured = captured.chars().filter_map(Piece::from_char).collect();
            placement(&shown)
        });
        difference(&old, &new)
    }

    fn moves(from: Spot, to: Spot) -> PieceChange {
        Moves { from, to }
    }

    #[test]
    fn the_same_placement_needs_no_change() {
        assert_eq!(
            between("8/8/8/8/8/8/8/R3K2R qp", "8/8/8/8/8/8/8/R3K2R qp"),
            []
        );
    }

    #[test]
    fn castling_moves_the_king_and_the_nearer_rook() {
        assert_eq!(
            between("8/8/8/8/8/8/8/R3K2R", "8/8/8/8/8/8/8/R4RK1"),
            [moves(On(E1), On(G1)), moves(On(H1), On(F1))]
        );
    }

    #[test]
    fn en_passant_sets_aside_the_pawn_that_was_passed() {
        assert_eq!(
            between("8/8/8/3pP3/8/8/8/8 n", "8/8/3P4/8/8/8/8/8 np"),
            [moves(On(E5), On(D6)), moves(On(D5), Beside(Black, 1))]
        );
    }

    #[test]
    fn a_promoting_pawn_turns_into_its_piece() {
        let (from, to, into) = (On(B7), On(A8), White.knight());
        assert_eq!(
            between("r7/1P6/8/8/8/8/8/8", "N7/8/8/8/8/8/8/8 r"),
            [moves(to, Beside(Black, 0)), Turns { from, to, into }]
        );
    }

    #[test]
    fn taking_a_capture_back_returns_the_captured_piece() {
        assert_eq!(
            between("8/8/8/3B4/8/8/8/8 q", "8/8/8/3q4/8/8/6B1/8"),
            [moves(On(D5), On(G2)), moves(Beside(Black, 0), On(D5))]
        );
    }
}
