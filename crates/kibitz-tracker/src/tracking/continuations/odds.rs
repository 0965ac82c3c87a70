//! How unlikely a continuation is, beyond the plain costs of its moves.

use shakmaty::{Bitboard, Move, Role, Square, attacks};

use super::{Continuation, Scorer};
use crate::tracking::castling::{finishes_castling, halves_castling};
use crate::tracking::costs;
use crate::tracking::interim::halves;
use crate::tracking::line::Line;
use crate::tracking::story::Story;
use crate::vision::differing;

/// The share of a piece's outline that changes when another takes its place, at the least.
const LEAST_STIR: f32 = 0.08;

/// What a continuation costs more, or less, for how it follows on a story's last steps.
pub(super) fn cost_of_sequel(story: &Story, continuation: &Continuation) -> f32 {
    let line = &story.line;
    if finishes_castling(line, continuation.kept, &continuation.moves) {
        -(costs::TAKEBACK + costs::MOVE)
    } else if halves_castling(line, continuation.kept, &continuation.moves) {
        costs::UNEXPLAINED
    } else if story.played.is_none() && slides_on(line, continuation) {
        costs::SLIDE - (costs::TAKEBACK + costs::MOVE)
    } else if completes_swap(story, continuation) {
        -(costs::MOVE + costs::DOUBTFUL)
    } else if completes_interim(story, continuation) {
        -costs::MOVE
    } else {
        0.0
    }
}

impl Scorer<'_> {
    /// The cost of what a continuation claims and the picture cannot show or does not.
    pub(super) fn cost_of_unseen(&self, continuation: &Continuation) -> f32 {
        let altered = differing(&self.shown, &continuation.board);
        let ends: Bitboard = continuation
            .moves
            .iter()
            .flat_map(|m| m.from().into_iter().chain([m.to()]))
            .collect();
        let claimed = if continuation.signal.is_some() {
            altered
        } else {
            ends
        };
        let untouched = (continuation.moves.iter())
            .filter(|legal| legal.is_capture() && !self.hidden.contains(legal.to()))
            .filter(|legal| {
                self.shown
                    .color_at(legal.to())
                    .is_some_and(|old| Some(old) == continuation.board.color_at(legal.to()))
            })
            .filter(|legal| {
                self.judge
                    .stir(legal.to())
                    .is_some_and(|stir| stir < LEAST_STIR)
            });
        let is_untouched = |square: Square| {
            self.judge
                .stir(square)
                .is_some_and(|stir| stir < LEAST_STIR)
        };
        let usurped = (continuation.board.kings() & altered & self.shown.occupied())
            .into_iter()
            .filter(|square| continuation.signal.is_some() && is_untouched(*square));
        let traceless = continuation.moves.len().saturating_sub(altered.count());
        (claimed & self.hidden).count() as f32 * costs::HIDDEN_END
            + traceless as f32 * costs::TRACELESS_MOVE
            + (untouched.count() + usurped.count()) as f32 * costs::UNTOUCHED_SQUARE
            - (continuation.moves.iter())
                .filter(|legal| self.shows_swap(**legal))
                .count() as f32
                * costs::UNTOUCHED_SQUARE
    }

    /// Whether a move only swaps a king and a rook, and both have been touched. Their outlines hardly
    /// show it.
    fn shows_swap(&self, legal: Move) -> bool {
        let Some([king, rook]) = swapped(legal) else {
            return false;
        };
        let stir = |square| self.judge.stir(square).unwrap_or(0.0);
        let others = self.shown.occupied().without(king).without(rook);
        let usual = others.into_iter().map(stir).sum::<f32>() / others.count().max(1) as f32;
        stir(king).min(stir(rook)) > LEAST_STIR + 2.0 * usual
    }
}

/// The squares of a king and a rook that a move only swaps, as castling can in Chess960.
fn swapped(legal: Move) -> Option<[Square; 2]> {
    let (Move::Castle { king, rook }, Some(side)) = (legal, legal.castling_side()) else {
        return None;
    };
    ((side.king_to_file(), side.rook_to_file()) == (rook.file(), king.file()))
        .then_some([king, rook])
}

/// Whether a continuation is such a swap, and the story's last picture had one of the two lifted.
/// From above, that may be all that shows of it.
fn completes_swap(story: &Story, continuation: &Continuation) -> bool {
    let squares = (continuation.moves.first().copied().and_then(swapped))
        .filter(|_| continuation.kept == story.line.len());
    (story.interim.as_ref().zip(squares)).is_some_and(|(interim, squares)| {
        !Bitboard::from_iter(squares).is_subset(interim.board.occupied())
    })
}

/// Whether a continuation finishes what a story's last picture showed half of.
fn completes_interim(story: &Story, continuation: &Continuation) -> bool {
    let line = &story.line;
    let half_done = if continuation.kept == line.len() {
        continuation.moves.first().map(|first| (line, *first))
    } else {
        let undone = line.parent().zip(line.last().map(|(last, _)| last));
        undone.filter(|_| continuation.moves.is_empty())
    };
    (story.interim.as_ref().zip(half_done))
        .is_some_and(|(interim, (before, legal))| halves(before, legal).contains(&interim.board))
}

/// Whether a continuation takes the piece of a line's last move further along its way.
fn slides_on(line: &Line, continuation: &Continuation) -> bool {
    let passes = |stop: Move, further: &Move| {
        let way = further
            .from()
            .map_or(Bitboard::EMPTY, |from| attacks::between(from, further.to()));
        stop.from() == further.from() && way.contains(stop.to()) && !further.is_castle()
    };
    continuation.kept + 1 == line.len()
        && (line.last().zip(continuation.moves.first()))
            .is_some_and(|((stop, _), further)| passes(stop, further))
}

/// The cost of one more move, after `earlier` ones since the last picture.
pub(super) fn cost_of_move(earlier: &[Move], last: Move) -> f32 {
    let arrival = earlier
        .iter()
        .rfind(|earlier| last.from() == Some(earlier.to()));
    let again = match arrival.filter(|arrival| !arrival.is_capture() && !last.is_capture()) {
        Some(arrival) if arrival.from() == Some(last.to()) => costs::UNSEEN_RETURN,
        Some(_) => costs::UNSEEN_STOP,
        None => 0.0,
    };
    let is_under = last.promotion().is_some_and(|role| role != Role::Queen);
    again
        + if earlier.is_empty() {
            costs::MOVE
        } else {
            costs::UNSEEN_MOVE
        }
        + if is_under { costs::UNDERPROMOTION } else { 0.0 }
}
