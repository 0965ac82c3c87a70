//! What a visitor has to do for the board to show a placement.

use shakmaty::{Bitboard, Board, Color, Piece, Square};

use kibitz_tracker::tracking::Standing;

/// One thing to do with one piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoreStep {
    /// Carry a piece from where it stands to where it belongs.
    Carry {
        /// The piece.
        piece: Piece,
        /// Where it stands.
        from: Square,
        /// Where it belongs.
        to: Square,
    },
    /// Find such a piece, and put it on this square.
    Place(Piece, Square),
    /// Pick up this side's piece, of a kind that is not known or not wanted.
    Lift(Color, Square),
}

/// All that separates a board from the placement that it should show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RestorePlan {
    /// What the board should show.
    pub target: Board,
    /// What to do.
    pub list: Vec<RestoreStep>,
}

impl RestorePlan {
    /// The way back to the position of a game.
    pub fn to_restore(standing: &Standing, target: &Board) -> Self {
        let list = Color::ALL.map(|side| steps_of(side, standing, target));
        Self {
            target: target.clone(),
            list: list.concat(),
        }
    }

    /// The way to a starting position, with White at whichever end asks for less work.
    pub fn to_set_up(standing: &Standing, start: &Board) -> Self {
        let mut turned = standing.clone();
        turned.sides = turned.sides.map(Bitboard::rotate_180);
        turned.named.rotate_180();
        let at_home = |standing: &Standing| {
            let counts =
                Color::ALL.map(|side| (standing.sides[side] & start.by_color(side)).count());
            counts[0] + counts[1]
        };
        // A few pieces that have strayed far are no sign that the sides are being swapped.
        let is_swapped = at_home(&turned) > at_home(standing).max(start.occupied().count() / 2);
        Self::to_restore(if is_swapped { &turned } else { standing }, start)
    }

    /// The pieces that are not where they belong, each with its own square.
    pub fn wanted(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.list.iter().filter_map(|step| match *step {
            RestoreStep::Carry { piece, to, .. } | RestoreStep::Place(piece, to) => {
                Some((piece, to))
            }
            RestoreStep::Lift(..) => None,
        })
    }
}

fn steps_of(side: Color, standing: &Standing, target: &Board) -> Vec<RestoreStep> {
    let (seen, wanted) = (standing.sides[side], target.by_color(side));
    let known = &standing.named;
    let (mut astray, mut empty) = (seen & !wanted, wanted & !seen);
    let mut list = Vec::new();
    loop {
        // A piece on another's square is only believed to be there while its own is empty. A swap
        // by hand cannot be seen, and must not leave a step that nobody can finish.
        let misplaced = (seen & wanted & !empty).into_iter().filter(|&square| {
            let is_done =
                |step: &RestoreStep| matches!(*step, RestoreStep::Carry { from, .. } if from == square);
            known.role_at(square) != target.role_at(square) && !list.iter().any(is_done)
        });
        let ways = astray.into_iter().chain(misplaced).flat_map(|from| {
            let homes = known
                .piece_at(from)
                .map(|piece| (piece, target.by_piece(piece) & empty));
            homes
                .into_iter()
                .flat_map(move |(piece, homes)| homes.into_iter().map(move |to| (piece, from, to)))
        });
        let Some((piece, from, to)) = ways.min_by_key(|&(_, from, to)| length(from, to)) else {
            break;
        };
        list.push(RestoreStep::Carry { piece, from, to });
        astray.discard(from);
        empty.discard(to);
        empty.set(from, wanted.contains(from));
    }
    list.extend(
        astray
            .into_iter()
            .map(|square| RestoreStep::Lift(side, square)),
    );
    let place = |square| Some(RestoreStep::Place(target.piece_at(square)?, square));
    list.extend(empty.into_iter().filter_map(place));
    list
}

/// Files count for more, so that a pawn goes straight back.
fn length(from: Square, to: Square) -> u32 {
    8 * from.file().distance(to.file()) + from.rank().distance(to.rank())
}
