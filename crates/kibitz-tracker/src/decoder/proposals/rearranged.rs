//! The placement that a picture shows when no rule of chess limits it.
//!
//! Squares cannot be judged one by one: a king's head lies over the square behind it, and passes for
//! a pawn there or hides one. So a local search lifts, carries and puts down whole pieces, each with
//! its own outline. Its penalties only steer that search, and are no part of a hypothesis's cost.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use crate::placement::{PlacementScorer, differing_sides, with_piece, with_squares_of};

/// Each square that is otherwise than in the last picture.
const TOUCHED: f32 = 0.5;
/// On top of that, each of them on which nothing is seen to have changed.
const UNCHANGED: f32 = 4.0;
/// Each piece that has come or gone since the last picture understood, so that no misreading lasts.
const DISTURBED: f32 = 2.0;
/// Each piece that has left the board or come onto it, rather than gone to another square.
const OFF_OR_ON: f32 = 3.0;
/// On top of that, each that has come onto it anywhere but at home.
const STRAY: f32 = 3.0;
/// Each piece that the set does not have.
const SURPLUS: f32 = 12.0;
/// The share of a piece's outline that changes when it comes or goes behind a queen.
const MIN_CHANGED_FRACTION: f32 = 0.1;
/// A square that loses more than this by any change is not looked at again.
const SETTLED: f32 = 5.0;
/// A step that gains less may be a rounding error.
const MIN_MERIT: f32 = 0.1;
/// Enough to clear a board and set it up again.
const MAX_STEPS: usize = 64;

/// The likeliest placement. The first scorer compares with the last picture that was understood, and
/// cannot drift. The last compares with the last picture of all, and sees half-hidden pieces. `set`
/// has all the pieces at home, and a `hidden` square stays as it was.
pub(crate) fn rearranged<S: PlacementScorer>(
    scorers: &mut [&mut S],
    set: &Board,
    hidden: Bitboard,
) -> Option<Board> {
    let (shown, last) = (
        scorers.first()?.earlier().clone(),
        scorers.last()?.earlier().clone(),
    );
    let mut search = Search {
        scorers,
        shown,
        last,
        set,
    };
    let suspects: Bitboard = (!hidden)
        .into_iter()
        .filter(|square| search.is_suspect(*square))
        .collect();
    let newest = search.scorers.last()?;
    let has_changed =
        |square: &Square| newest.changed_fraction(*square) > Some(MIN_CHANGED_FRACTION);
    let changed = suspects.into_iter().filter(has_changed).collect();
    let mut board = search.last.clone();
    for _ in 0..MAX_STEPS {
        let penalty = search.penalty(&board, changed);
        let steps = search.steps(&board, suspects).into_iter();
        let merits =
            steps.map(|(gain, next)| (gain + penalty - search.penalty(&next, changed), next));
        match merits.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((merit, next)) if merit > MIN_MERIT => board = next,
            _ => break,
        }
    }
    Some(board)
}

/// The nearest to `seen` that `before` can come if pieces only leave the board or go home.
pub(crate) fn cleared(before: &Board, seen: &Board, set: &Board, may_change_ends: bool) -> Board {
    let arrivals = differing_sides(before, seen) & seen.occupied();
    let strays = homes(set)
        .take(2 + usize::from(may_change_ends))
        .map(|home| arrivals & differing_sides(seen, &home));
    let fewest = strays.into_iter().min_by_key(|strays| strays.count());
    with_squares_of(seen, before, fewest.unwrap_or(arrivals))
}

/// Whether a piece stands on that square at the start.
pub(crate) fn goes_home(piece: Piece, square: Square, set: &Board) -> bool {
    [set, &Board::default()]
        .into_iter()
        .any(|home| home.piece_at(square) == Some(piece))
}

/// The game's own start, and the usual one with White at either end.
fn homes(set: &Board) -> impl Iterator<Item = Board> {
    let mut turned = Board::default();
    turned.rotate_180();
    [set.clone(), Board::default(), turned].into_iter()
}

struct Search<'a, 'b, S> {
    scorers: &'a mut [&'b mut S],
    /// What the picture that was understood showed.
    shown: Board,
    /// What the last picture showed.
    last: Board,
    set: &'a Board,
}

impl<S: PlacementScorer> Search<'_, '_, S> {
    /// How much better a placement fits the picture with one square otherwise.
    fn gain(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        let gains = self
            .scorers
            .iter_mut()
            .map(|scorer| scorer.gain_of_swap(board, square, piece));
        gains.sum::<f32>() / self.scorers.len() as f32
    }

    fn is_suspect(&mut self, square: Square) -> bool {
        let last = self.last.clone();
        // A pawn's outline is most of any piece's, so it finds them all.
        [None, Some(Color::White), Some(Color::Black)]
            .into_iter()
            .filter(|side| *side != last.color_at(square))
            .any(|side| self.gain(&last, square, side.map(Color::pawn)) > -SETTLED)
    }

    /// The placements that one hand's work leads to, each with how much better it fits the picture.
    /// A piece is taken off, put on, or carried from the likeliest square for its kind.
    fn steps(&mut self, board: &Board, suspects: Bitboard) -> Vec<(f32, Board)> {
        let lifts: Vec<(f32, Square)> = (suspects & board.occupied())
            .into_iter()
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

    fn penalty(&self, board: &Board, changed: Bitboard) -> f32 {
        let (mut traffic, mut strays, mut surplus) = (0, 0, 0);
        let moved = |side| (board.by_color(side) ^ self.shown.by_color(side)).count();
        let disturbed = moved(Color::White) + moved(Color::Black);
        for piece in pieces() {
            let [now, last, shown, home] =
                [board, &self.last, &self.shown, self.set].map(|board| board.by_piece(piece));
            traffic += now.count().abs_diff(last.count());
            strays += now
                .count()
                .saturating_sub(last.count())
                .min((now & !(last | shown | home)).count());
            surplus += now.count().saturating_sub(home.count().max(shown.count()));
        }
        let touched = differing_sides(board, &self.last);
        let charges = [
            (TOUCHED, touched.count()),
            (UNCHANGED, (touched & !changed).count()),
            (DISTURBED, disturbed),
            (OFF_OR_ON, traffic),
            (STRAY, strays),
            (SURPLUS, surplus),
        ];
        charges.iter().map(|(cost, n)| cost * *n as f32).sum()
    }
}

fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL
        .into_iter()
        .flat_map(|side| Role::ALL.map(|role| role.of(side)))
}
