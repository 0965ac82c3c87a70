//! Colour mode's rule: the difference of each side's squares, before and after, names the move.

use shakmaty::{Bitboard, Board, ByColor, Chess, Move, Position};

use crate::orientation::Orientation;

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
    pub(crate) fn between(before: Bitboard, after: Bitboard) -> Self {
        Self {
            left: before & !after,
            entered: after & !before,
        }
    }

    pub(crate) fn oriented(sides: ByColor<Self>, orientation: Orientation) -> ByColor<Self> {
        let turn = |it: Self| Self {
            left: orientation.squares(it.left),
            entered: orientation.squares(it.entered),
        };
        orientation.by_side(sides.map(turn))
    }

    pub(crate) fn of_boards(before: &Board, after: &Board) -> ByColor<Self> {
        ByColor::new_with(|side| Self::between(before.by_color(side), after.by_color(side)))
    }
}

/// The legal move that makes exactly this difference. Colours cannot tell what a pawn became.
pub(crate) fn named_move(position: &Chess, traffic: ByColor<Traffic>) -> Option<Move> {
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
