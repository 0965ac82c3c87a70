//! A line of moves with its positions, from which queries are made.

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

use super::{Limit, Query};
use kibitz_game::{Game, advance};

/// A position's hash with its move counters, because a repeated position may score differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PositionKey(Zobrist64, u32, u32, bool);

impl PositionKey {
    pub fn of(position: &Chess) -> Self {
        Self(
            position.zobrist_hash(EnPassantMode::Legal),
            position.fullmoves().get(),
            position.halfmoves(),
            position.castles().mode().is_chess960(),
        )
    }
}

/// The start and the position after each move.
#[derive(Debug, Clone, PartialEq)]
pub struct GameLine {
    pub positions: Vec<Chess>,
    pub keys: Vec<PositionKey>,
    moves: Vec<UciMove>,
}

impl GameLine {
    /// Stops at the first illegal move.
    pub fn new(start: &Chess, line: impl IntoIterator<Item = UciMove>) -> Self {
        let mut position = start.clone();
        let (mut positions, mut moves) = (vec![start.clone()], Vec::new());
        for uci in line {
            if advance(&mut position, uci).is_none() {
                break;
            }
            positions.push(position.clone());
            moves.push(uci);
        }
        Self {
            keys: positions.iter().map(PositionKey::of).collect(),
            positions,
            moves,
        }
    }

    pub fn of(game: &Game) -> Self {
        Self::new(game.start.position(), game.plies.iter().map(|ply| ply.uci))
    }

    /// How many moves it has.
    pub fn end(&self) -> usize {
        self.moves.len()
    }

    /// The query for the position after `ply` moves.
    pub fn query(&self, ply: usize, limit: Limit) -> Query {
        // Nothing before the last capture or pawn move can be repeated.
        let first = ply.saturating_sub(self.positions[ply].halfmoves() as usize);
        Query {
            moves: self.moves[first..ply].to_vec(),
            ..Query::new(self.positions[first].clone(), limit)
        }
    }
}

impl Default for GameLine {
    fn default() -> Self {
        Self::new(&Chess::default(), [])
    }
}
