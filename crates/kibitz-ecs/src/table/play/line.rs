//! The moves of a match, with the position before each.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Move, Position};

use kibitz_game::{Game, IllegalMove, Ply, Start};

/// Legal moves from a start. Castling is the same move however it was written.
#[derive(Debug, Clone, PartialEq)]
pub struct MatchLine {
    /// One more than there are moves.
    positions: Vec<Chess>,
    moves: Vec<Move>,
}

impl MatchLine {
    pub fn new(start: &Chess) -> Self {
        Self {
            positions: vec![start.clone()],
            moves: Vec::new(),
        }
    }

    pub fn of(game: &Game) -> Self {
        Self::new(game.start.position()).followed_by(game)
    }

    pub fn push(&mut self, uci: UciMove) -> Result<(), IllegalMove> {
        let mut position = self.end().clone();
        let legal = uci.to_move(&position).map_err(|_| IllegalMove(uci))?;
        position.play_unchecked(legal);
        self.positions.push(position);
        self.moves.push(legal);
        Ok(())
    }

    /// With a game's moves added, as far as they are legal.
    pub(super) fn followed_by(mut self, game: &Game) -> Self {
        let mut plies = game.plies.iter();
        while plies.next().is_some_and(|ply| self.push(ply.uci).is_ok()) {}
        self
    }

    /// Its first plies, at most so many.
    pub(super) fn cut(&self, plies: usize) -> Self {
        let plies = plies.min(self.plies());
        Self {
            positions: self.positions[..=plies].to_vec(),
            moves: self.moves[..plies].to_vec(),
        }
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    pub fn positions(&self) -> &[Chess] {
        &self.positions
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.plies()]
    }

    /// The move at an index, from 0.
    pub(super) fn get(&self, index: usize) -> Option<Move> {
        self.moves.get(index).copied()
    }

    /// Who moves at an index, also past the end.
    pub(super) fn mover(&self, index: usize) -> Color {
        self.positions[0].turn() ^ (index % 2 == 1)
    }

    pub(super) fn uci(&self, legal: Move) -> UciMove {
        legal.to_uci(self.positions[0].castles().mode())
    }

    /// The moves from an index on.
    pub fn ucis_from(&self, index: usize) -> Vec<UciMove> {
        let moves = self.moves.iter().skip(index);
        moves.map(|legal| self.uci(*legal)).collect()
    }

    /// How many plies two lines from one start have in common.
    pub fn shared_with(&self, other: &Self) -> usize {
        let pairs = self.moves.iter().zip(&other.moves);
        pairs.take_while(|(own, other)| own == other).count()
    }

    /// After how many plies a record from this start would begin, if the line passes through it.
    pub(super) fn offset_of(&self, start: &Start) -> Option<usize> {
        let start = start.position();
        let is_it = |it: &Chess| it == start && it.fullmoves() == start.fullmoves();
        self.positions.iter().position(is_it)
    }

    pub(super) fn to_game(&self) -> Game {
        let mut game = Game::new(Start::new(self.positions[0].clone()));
        game.plies = self.ucis_from(0).into_iter().map(Ply::new).collect();
        game
    }
}
