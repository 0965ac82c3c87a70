//! The placement that a picture shows when no rule of chess limits it.
//!
//! Squares cannot be judged one by one: a king's head lies over the square behind it, and passes for
//! a pawn there or hides one. So whole pieces are lifted, carried and put down, each with its own
//! outline. Costs are on the scale of [`costs`](crate::tracking::costs).

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::{sides, unlike};
use crate::vision::{Judge, with_piece};

/// Each square that is otherwise than in the last picture.
const TOUCHED: f32 = 0.5;
/// On top of that, each of them on which nothing is seen to have changed.
const UNSTIRRED: f32 = 4.0;
/// Each piece that has come or gone since the last picture understood, so that no misreading lasts.
const DISTURBED: f32 = 2.0;
/// Each piece that has left the board or come onto it, rather than gone to another square.
const OFF_OR_ON: f32 = 3.0;
/// On top of that, each that has come onto it anywhere but at home.
const STRAY: f32 = 3.0;
/// Each piece that the set does not have.
const SURPLUS: f32 = 12.0;
/// The share of a piece's outline that changes when it comes or goes behind a queen.
const LEAST_STIR: f32 = 0.1;
/// A square that loses more than this by any change is not looked at again.
const SETTLED: f32 = 5.0;
/// A step that gains less may be a rounding error.
const LEAST_MERIT: f32 = 0.1;
/// Enough to clear a board and set it up again.
const MOST_STEPS: usize = 64;

pub(super) struct Search<'a> {
    /// By what has changed since the last picture that was understood, and since the last one of
    /// all, if that is another; at least one. The first cannot drift, and the second sees half-hidden pieces.
    pub judges: Vec<Judge<'a>>,
    /// What the picture that was understood showed.
    pub shown: &'a Board,
    /// What the last picture showed.
    pub last: &'a Board,
    /// All the pieces that there are, at home.
    pub set: &'a Board,
}

impl Search<'_> {
    /// Goes from the last placement to a better one for as long as there is any. A `hidden` square
    /// stays as it was.
    pub fn likeliest(mut self, hidden: Bitboard) -> Board {
        let suspects = Bitboard::from_iter((!hidden).into_iter().filter(|&s| self.is_suspect(s)));
        let stir = |square| self.judges.last()?.stir(square);
        let stirred = suspects.into_iter().filter(|&s| stir(s) > Some(LEAST_STIR));
        let (mut board, stirred) = (self.last.clone(), stirred.collect());
        for _ in 0..MOST_STEPS {
            let cost = self.cost(&board, stirred);
            let steps = self.steps(&board, suspects).into_iter();
            let merits = steps.map(|(gain, next)| (gain + cost - self.cost(&next, stirred), next));
            match merits.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((merit, next)) if merit > LEAST_MERIT => board = next,
                _ => break,
            }
        }
        board
    }

    /// How much better a placement fits the picture with one square otherwise.
    fn gain(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        let judges = self.judges.iter_mut();
        let gains = judges.map(|judge| judge.gain_of_swap(board, square, piece));
        gains.sum::<f32>() / self.judges.len() as f32
    }

    fn is_suspect(&mut self, square: Square) -> bool {
        // A pawn's outline is most of any piece's, so it finds them all.
        [None, Some(Color::White), Some(Color::Black)]
            .into_iter()
            .filter(|side| *side != self.last.color_at(square))
            .any(|side| self.gain(self.last, square, side.map(Color::pawn)) > -SETTLED)
    }

    /// The placements that one hand's work leads to, each with how much better it fits the picture.
    /// A piece is taken off, put on, or carried from the likeliest square for its kind.
    fn steps(&mut self, board: &Board, suspects: Bitboard) -> Vec<(f32, Board)> {
        let lifts: Vec<(f32, Square)> = ((suspects & board.occupied()).into_iter())
            .map(|from| (self.gain(board, from, None), from))
            .collect();
        let lifted = |&(gain, from): &(f32, Square)| (gain, with_piece(board, from, None));
        let mut steps: Vec<(f32, Board)> = lifts.iter().map(lifted).collect();
        for piece in pieces() {
            let own = lifts.iter().filter(|l| board.piece_at(l.1) == Some(piece));
            let likeliest = own.max_by(|a, b| a.0.total_cmp(&b.0)).map(lifted);
            for (gain, rest) in likeliest.into_iter().chain([(0.0, board.clone())]) {
                for to in suspects & !board.by_color(piece.color) {
                    let gain = gain + self.gain(&rest, to, Some(piece));
                    steps.push((gain, with_piece(&rest, to, Some(piece))));
                }
            }
        }
        steps
    }

    fn cost(&self, board: &Board, stirred: Bitboard) -> f32 {
        let (mut traffic, mut strays, mut surplus) = (0, 0, 0);
        let moved = |side| (board.by_color(side) ^ self.shown.by_color(side)).count();
        let disturbed = moved(Color::White) + moved(Color::Black);
        for piece in pieces() {
            let [now, last, shown, home] =
                [board, self.last, self.shown, self.set].map(|board| board.by_piece(piece));
            traffic += now.count().abs_diff(last.count());
            strays += (now.count().saturating_sub(last.count()))
                .min((now & !(last | shown | home)).count());
            surplus += now.count().saturating_sub(home.count().max(shown.count()));
        }
        let touched = unlike(sides(board), self.last);
        let charges = [
            (TOUCHED, touched.count()),
            (UNSTIRRED, (touched & !stirred).count()),
            (DISTURBED, disturbed),
            (OFF_OR_ON, traffic),
            (STRAY, strays),
            (SURPLUS, surplus),
        ];
        charges.iter().map(|(cost, n)| cost * *n as f32).sum()
    }
}

fn pieces() -> impl Iterator<Item = Piece> {
    (Color::ALL.into_iter()).flat_map(|side| Role::ALL.map(|role| role.of(side)))
}
