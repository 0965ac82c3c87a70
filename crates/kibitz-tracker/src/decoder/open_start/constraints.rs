//! What a line of moves says about the squares of its start.

use shakmaty::{Bitboard, Color, Piece, Role, attacks};

use super::assignment::Allowed;
use crate::decoder::trace::{Origins, Trace};

/// What each square may have held at the start, if these moves follow and this side makes the first.
pub(super) fn allowed_by(traces: &[Trace], mut turn: Color) -> Option<Allowed> {
    let (mut allowed, mut origins) = (Allowed::ALL, Origins::after(&[]));
    let mut may_have_promoted = Bitboard::EMPTY;
    for &trace in traces {
        let mover = origins.of(trace.from)?;
        let is_free = |piece: Piece| piece.role == Role::Pawn && may_have_promoted.contains(mover);
        allowed.retain(mover, |piece| {
            piece.is_some_and(|it| it.color == turn && (trace.suits(it) || is_free(it)))
        });
        if trace.to.rank() == (!turn).backrank() {
            may_have_promoted.add(mover);
        }
        let end = trace.rook().map_or(trace.to, |(from, _)| from);
        for passed in attacks::between(trace.from, end) {
            origins
                .of(passed)
                .inspect(|at| allowed.retain(*at, |it| it.is_none()));
        }
        if let Some(target) = origins.of(trace.to) {
            let can_be_taken = |it: Piece| it.color != turn && it.role != Role::King;
            allowed.retain(target, |piece| piece.is_none_or(can_be_taken));
        }
        if let Some(square) = trace.also_left {
            let other = trace.rook().map_or((!turn).pawn(), |_| turn.rook());
            allowed.retain(origins.of(square)?, |piece| piece == Some(other));
        }
        origins.play(trace);
        turn = !turn;
    }
    Some(allowed)
}
