//! Colour mode's rule: the difference of each side's squares, before and after, names the move.

use shakmaty::{Bitboard, Board, ByColor, Chess, Move, Position};

use crate::vision::Evidence;

/// The squares that one side has left and entered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// It stood there before, and does not now.
    pub left: Bitboard,
    /// It stands there now, and did not before.
    pub entered: Bitboard,
}

impl Traffic {
    fn between(before: Bitboard, after: Bitboard) -> Self {
        Self {
            left: before & !after,
            entered: after & !before,
        }
    }

    pub(super) fn of_boards(before: &Board, after: &Board) -> ByColor<Self> {
        ByColor::new_with(|side| Self::between(before.by_color(side), after.by_color(side)))
    }

    /// By the blobs of two pictures, if both have colour masks. What a hand hides in the first is
    /// taken from `board`, and what it hides in the second has not changed.
    pub(super) fn of_pictures(
        board: &Board,
        before: &Evidence,
        after: &Evidence,
    ) -> Option<ByColor<Self>> {
        let (old, new) = (before.blobs()?, after.blobs()?);
        let mend = |seen: Bitboard, hidden: Bitboard, known| (seen & !hidden) | (hidden & known);
        Some(ByColor::new_with(|side| {
            let old = mend(old[side].squares, before.hidden, board.by_color(side));
            Self::between(old, mend(new[side].squares, after.hidden, old))
        }))
    }
}

/// The legal move that makes exactly this difference. Colours cannot tell what a pawn became.
pub(super) fn named_move(position: &Chess, traffic: ByColor<Traffic>) -> Option<Move> {
    position.legal_moves().into_iter().find(|legal| {
        let mut after = position.clone();
        after.play_unchecked(*legal);
        Traffic::of_boards(position.board(), after.board()) == traffic
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::{self, *};

    use super::*;
    use kibitz_game::Start;

    fn named(left: &[Square], entered: &[Square], taken: &[Square]) -> Option<String> {
        let start: Start = "4k3/8/8/3pP3/7p/8/8/R3K2R w KQ d6 0 2".parse().unwrap();
        let traffic = |left: &[Square], entered: &[Square]| Traffic {
            left: left.iter().copied().collect(),
            entered: entered.iter().copied().collect(),
        };
        let sides = ByColor {
            white: traffic(left, entered),
            black: traffic(taken, &[]),
        };
        let legal = named_move(start.position(), sides)?;
        Some(legal.to_uci(shakmaty::CastlingMode::Standard).to_string())
    }

    #[test]
    fn two_squares_name_a_move_three_a_capture_and_four_castling() {
        assert_eq!(named(&[H1], &[F1], &[]).unwrap(), "h1f1");
        assert_eq!(named(&[H1], &[H4], &[H4]).unwrap(), "h1h4");
        assert_eq!(named(&[E5], &[D6], &[D5]).unwrap(), "e5d6");
        assert_eq!(named(&[E1, H1], &[F1, G1], &[]).unwrap(), "e1g1");
        assert_eq!(named(&[E1, A1], &[C1, D1], &[]).unwrap(), "e1c1");
    }

    #[test]
    fn a_difference_that_is_no_legal_move_names_none() {
        assert_eq!(named(&[], &[], &[]), None);
        assert_eq!(named(&[H1], &[G2], &[]), None);
        assert_eq!(named(&[E5], &[D6], &[]), None);
        assert_eq!(named(&[H1], &[F1, B5], &[]), None);
    }
}
