//! Guesses the moves that lead from one position to another, by beam search.

use std::collections::HashSet;

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Board, Chess, Color, Piece, Position, Role, Square, attacks};

use super::Opening;

/// With more plies, a guess is hardly ever the game.
const MAX_PLIES: usize = 24;
const BEAM_WIDTH: usize = 200;
/// In moves that are still to be made: what a position with no name in the book costs, and a piece
/// that has still to be taken.
const OUT_OF_BOOK: f32 = 0.3;
const CAPTURE: f32 = 0.7;
/// The moves of a piece that can get there only by promoting, or not at all.
const UNREACHABLE: u32 = 30;

struct Node {
    position: Chess,
    moves: Vec<UciMove>,
    cost: f32,
    /// An estimate of what is left.
    distance: f32,
}

/// The likeliest short line from one position to another's pieces and turn, if one is found. Named
/// openings are preferred.
pub fn guess_moves(from: &Chess, to: &Chess) -> Option<Vec<UciMove>> {
    let node = |position: Chess, moves, cost| Node {
        distance: distance(position.board(), to.board()),
        position,
        moves,
        cost,
    };
    let (mut beam, mut seen) = (vec![node(from.clone(), Vec::new(), 0.0)], HashSet::new());
    for plies_left in (0..=MAX_PLIES).rev() {
        let is_there = |it: &&Node| it.distance == 0.0 && it.position.turn() == to.turn();
        if let Some(found) = beam.iter().find(is_there) {
            return Some(found.moves.clone());
        }
        let mut next = Vec::new();
        for parent in beam.iter().filter(|it| it.distance <= plies_left as f32) {
            for legal in parent.position.legal_moves() {
                let mut position = parent.position.clone();
                position.play_unchecked(legal);
                let uci = legal.to_uci(position.castles().mode());
                next.push(node(
                    position,
                    [&parent.moves[..], &[uci]].concat(),
                    parent.cost,
                ));
            }
        }
        let by_promise =
            |a: &Node, b: &Node| (a.cost + a.distance).total_cmp(&(b.cost + b.distance));
        next.sort_by(by_promise);
        let is_new = |it: &Node| seen.insert((it.position.board().clone(), it.position.turn()));
        beam = next.into_iter().filter(is_new).take(BEAM_WIDTH).collect();
        for it in &mut beam {
            let is_named = Opening::of(std::slice::from_ref(&it.position)).is_some();
            it.cost += if is_named { 0.0 } else { OUT_OF_BOOK };
        }
        beam.sort_by(by_promise);
    }
    None
}

/// About how many plies lie between two placements.
fn distance(now: &Board, goal: &Board) -> f32 {
    let mut total = 0.0;
    for piece in Color::ALL
        .into_iter()
        .flat_map(|side| Role::ALL.map(|role| role.of(side)))
    {
        let (have, want) = (now.by_piece(piece), goal.by_piece(piece));
        let mut spare = have & !want;
        for to in want & !have {
            let ways = spare.into_iter().map(|from| (moves(piece, from, to), from));
            let (moves, from) = ways.min().unwrap_or((UNREACHABLE, to));
            spare.discard(from);
            total += moves as f32;
        }
        total += CAPTURE * spare.count() as f32;
    }
    total
}

/// The moves that a piece needs on an empty board. Castling counts as the rook's move.
fn moves(piece: Piece, from: Square, to: Square) -> u32 {
    let files = (to.file() - from.file()).unsigned_abs();
    let advance = (to.rank() - from.rank()) * piece.color.fold_wb(1, -1);
    let reach = |square| attacks::attacks(square, piece, Bitboard::EMPTY);
    match piece.role {
        Role::Pawn if advance < files.max(1) as i32 => UNREACHABLE,
        Role::Pawn => {
            let is_home = piece.color.relative_rank(from.rank()) == shakmaty::Rank::Second;
            advance as u32 - u32::from(is_home && advance as u32 >= files + 2)
        }
        Role::King if files == 2 && advance == 0 && from.rank() == piece.color.backrank() => 1,
        Role::King => from.distance(to),
        Role::Bishop if from.is_light() != to.is_light() => UNREACHABLE,
        _ if reach(from).contains(to) => 1,
        _ if reach(from).intersects(reach(to)) => 2,
        _ => 3,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::Game;

    fn after(moves: &str) -> Chess {
        let mut game = Game::default();
        for uci in moves.split_whitespace() {
            game.play(uci.parse().unwrap()).unwrap();
        }
        game.position()
    }

    fn guessed(from: &Chess, to: &Chess) -> Option<String> {
        let moves = guess_moves(from, to)?;
        Some(Vec::from_iter(moves.iter().map(ToString::to_string)).join(" "))
    }

    #[test]
    fn a_named_opening_is_found_in_its_usual_order() {
        let spanish = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6";
        assert_eq!(
            guessed(&Chess::default(), &after(spanish)).unwrap(),
            spanish
        );
    }

    #[test]
    fn a_guess_reaches_its_position_through_captures_and_castling() {
        let najdorf = "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 f1e2 e7e5 d4b3 f8e7 e1g1";
        let line = guessed(&Chess::default(), &after(najdorf)).unwrap();
        assert_eq!(after(&line).board(), after(najdorf).board());
        assert_eq!(line.split(' ').count(), 15);
    }

    #[test]
    fn there_is_no_way_back() {
        assert_eq!(guessed(&after("e2e4 e7e5"), &Chess::default()), None);
    }
}
