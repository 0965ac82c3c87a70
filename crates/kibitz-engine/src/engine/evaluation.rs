//! Static evaluation.

use shakmaty::{Bitboard, Board, Color, Position, Square};

use super::exchange::material;
use super::node::SearchNode;
use crate::network::NetworkRunner;

const CACHED_SCORES: usize = 1 << 16;
/// A score falls to zero over this many plies without a capture or a pawn move, so that the side
/// that is ahead makes progress.
const FADING_PLIES: i32 = 200;
/// The bonus in centipawns for a won ending against a lone king.
const KNOWN_WIN: i32 = 2000;
/// Centipawns for each step by which the lone king is nearer the edge, and the kings nearer each
/// other.
const EDGE_BONUS: i32 = 20;
const KING_DISTANCE_BONUS: i32 = 10;

pub(super) struct Evaluator {
    pub judge: NetworkRunner,
    /// Counts material instead of using the network, as a baseline to measure it against.
    pub counts_material: bool,
    /// Each holds the top 48 bits of a key, and a score.
    cache: Vec<u64>,
}

impl Evaluator {
    pub fn new(judge: NetworkRunner) -> Self {
        Self {
            judge,
            counts_material: false,
            cache: vec![0; CACHED_SCORES],
        }
    }

    /// The score in centipawns for the side to move.
    pub fn score(&mut self, node: &SearchNode) -> i32 {
        let (board, mover) = (node.position.board(), node.position.turn());
        let score = match known_ending(board, mover) {
            Some(score) => score,
            None if self.counts_material => material(board, mover),
            None => {
                let cached = &mut self.cache[node.key as usize % CACHED_SCORES];
                if *cached >> 16 != node.key >> 16 {
                    let score = self.judge.score(board, mover) as u16;
                    *cached = node.key & !0xffff | u64::from(score);
                }
                i32::from(*cached as i16)
            }
        };
        score * (FADING_PLIES - node.position.halfmoves().min(100) as i32) / FADING_PLIES
    }
}

/// The score against a lone king, unless the win depends on pawns. The network scores all such
/// positions alike, so it cannot guide the search to mate.
pub(super) fn known_ending(board: &Board, mover: Color) -> Option<i32> {
    let loser = (Color::ALL.into_iter()).find(|side| !board.by_color(*side).more_than_one())?;
    let has_bishop_on = |squares: Bitboard| (board.bishops() & squares).any();
    let (light, dark) = (Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES);
    let (lone, other) = (board.king_of(loser)?, board.king_of(!loser)?);
    let steps = |a: Square, b: Square| {
        (a.file().distance(b.file()) + a.rank().distance(b.rank())).cast_signed()
    };
    let nearest = |targets: Bitboard| targets.into_iter().map(|t| steps(lone, t)).min();
    let driven_back =
        if board.rooks_and_queens().any() || has_bishop_on(light) && has_bishop_on(dark) {
            nearest(Bitboard::CENTER)?
        } else if board.pawns().any() {
            return None;
        } else if board.bishops().any() && board.knights().any() || board.knights().count() > 2 {
            // Bishop and knight mate only in a corner that the bishop reaches.
            14 - 2 * nearest(Bitboard::CORNERS & if has_bishop_on(light) { light } else { dark })?
        } else {
            return Some(0);
        };
    let chase = EDGE_BONUS * driven_back - KING_DISTANCE_BONUS * steps(lone, other);
    let score = KNOWN_WIN + material(board, !loser) + chase;
    Some(if mover == loser { -score } else { score })
}
