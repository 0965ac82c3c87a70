//! A weak player that needs a few microseconds for a move. It takes hanging pieces, avoids leaving
//! its own hanging, and prefers the centre.

use std::cmp::Reverse;

use fastrand::Rng;
use shakmaty::{Chess, Move, Position, Role, Square};

use crate::engine::exchange::{can_win_material, material_gain, see_at_least};

/// Moves are scored in steps towards the centre, with random noise of up to this much.
const NOISE: i32 = 8;
const CASTLING: i32 = 8;
const TRADE: i32 = 2;
const PAWN_MOVE: i32 = 1;
/// For moving the king or its pawns while the opponent has a queen.
const EXPOSURE: i32 = -3;
/// Ranks a gain of material above everything else.
const GAIN: i32 = 100;
/// How many of the best-scored moves are checked for leaving a piece hanging.
const CHECKED: usize = 12;

/// Plays so many plies, unless the game ends first.
pub(super) fn play(position: &mut Chess, plies: usize, rng: &mut Rng) {
    for _ in 0..plies {
        let mut moves = position.legal_moves();
        moves.sort_by_cached_key(|step| Reverse(move_score(position, *step) + rng.i32(0..=NOISE)));
        let is_sound = |step: &&Move| {
            let mut after = position.clone();
            after.play_unchecked(**step);
            material_gain(**step) > 0 && see_at_least(position, **step, 0)
                || !can_win_material(&after)
        };
        match moves.iter().take(CHECKED).find(is_sound).or(moves.first()) {
            Some(step) => position.play_unchecked(*step),
            None => return,
        }
    }
}

fn move_score(position: &Chess, step: Move) -> i32 {
    let Move::Normal { role, from, to, .. } = step else {
        return if step.is_castle() { CASTLING } else { TRADE };
    };
    let is_beside = |king: Square| king.distance(from) <= 1;
    let is_exposing = position.their(Role::Queen).any()
        && position.our(Role::King).first().is_some_and(is_beside);
    match role {
        _ if material_gain(step) > 0 && see_at_least(position, step, 1) => {
            GAIN + material_gain(step)
        }
        _ if !see_at_least(position, step, 0) => -GAIN,
        _ if step.is_capture() => TRADE,
        Role::King | Role::Pawn if is_exposing => EXPOSURE,
        Role::Pawn => PAWN_MOVE,
        Role::Queen | Role::Rook => 0,
        _ => from_centre(from) - from_centre(to),
    }
}

fn from_centre(square: Square) -> i32 {
    let steps = |line: i32| (3 - line).max(line - 4);
    steps(square.file().into()) + steps(square.rank().into())
}
