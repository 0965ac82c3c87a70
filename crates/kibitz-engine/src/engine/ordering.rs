//! Move ordering.

use shakmaty::{Chess, Color, Move, MoveList, Role};

use super::exchange::{material_gain, see_at_least};
use super::node::{MAX_PLIES, code, is_quiet};

/// The ordering scores of each kind of move. Other quiet moves use their history score, around 0.
const HASH_MOVE: i32 = 1 << 24;
const GOOD_CAPTURE: i32 = 1 << 20;
const KILLER: i32 = 1 << 18;
pub(super) const BAD_CAPTURE: i32 = -(1 << 20);
/// History scores stay within plus or minus this.
pub(super) const MAX_HISTORY: i32 = 1 << 13;
/// More than a `MoveList` holds.
const MAX_MOVES: usize = 288;
/// The number of pairs of a piece and a destination square.
const PIECE_SQUARES: usize = 12 * 64;

/// Killer moves and history scores: which quiet moves have caused beta cut-offs.
pub(super) struct History {
    killers: [[u16; 2]; MAX_PLIES],
    by_squares: Vec<[i16; 64 * 64]>,
    /// Continuation history, indexed by the previous move and then the reply.
    continuation: Vec<[i16; PIECE_SQUARES]>,
}

/// Where in the search a move is tried.
#[derive(Clone, Copy)]
pub(super) struct MoveContext {
    pub mover: Color,
    pub ply: usize,
    pub previous: Option<Move>,
}

fn piece_square(mv: Move, mover: Color) -> usize {
    (mover as usize * 6 + mv.role() as usize - 1) * 64 + usize::from(mv.to())
}

impl MoveContext {
    fn places(self, mv: Move) -> [(usize, usize); 2] {
        let previous = self
            .previous
            .map_or(PIECE_SQUARES, |mv| piece_square(mv, !self.mover));
        [
            (self.mover as usize, usize::from(code(mv)) % (64 * 64)),
            (previous, piece_square(mv, self.mover)),
        ]
    }
}

impl History {
    pub fn new() -> Self {
        Self {
            killers: [[0; 2]; MAX_PLIES],
            by_squares: vec![[0; 64 * 64]; 2],
            continuation: vec![[0; PIECE_SQUARES]; PIECE_SQUARES + 1],
        }
    }

    pub fn of(&self, context: MoveContext, mv: Move) -> i32 {
        let [(a, b), (c, d)] = context.places(mv);
        i32::from(self.by_squares[a][b]) + i32::from(self.continuation[c][d])
    }

    /// Rewards a quiet move that caused a cut-off, and penalises those tried before it.
    pub fn reward(&mut self, context: MoveContext, mv: Move, failed: &[Move], depth: i32) {
        let killers = &mut self.killers[context.ply];
        if killers[0] != code(mv) {
            *killers = [code(mv), killers[0]];
        }
        let bonus = (150 * depth - 50).min(1500);
        let changes = failed.iter().map(|mv| (*mv, -bonus));
        for (mv, change) in changes.chain([(mv, bonus)]) {
            let [(a, b), (c, d)] = context.places(mv);
            for count in [&mut self.by_squares[a][b], &mut self.continuation[c][d]] {
                // History gravity: the nearer a score is to its limit, the less it changes.
                *count += (change - i32::from(*count) * bonus / MAX_HISTORY) as i16;
            }
        }
    }

    fn rank(&self, position: &Chess, context: MoveContext, mv: Move) -> i32 {
        if is_quiet(mv) {
            let killer = (self.killers[context.ply].iter()).position(|k| *k == code(mv));
            return killer.map_or_else(|| self.of(context, mv), |age| KILLER - age as i32);
        }
        let is_good = mv.promotion().is_none_or(|role| role == Role::Queen);
        let kind = if is_good && see_at_least(position, mv, 0) {
            GOOD_CAPTURE
        } else {
            2 * BAD_CAPTURE
        };
        kind + 8 * material_gain(mv) - mv.role() as i32
    }
}

/// Yields moves in order, the best first. It does not sort, since most nodes need only a few.
pub(super) struct MovePicker {
    moves: MoveList,
    ranks: [i32; MAX_MOVES],
}

impl MovePicker {
    pub fn new(
        moves: MoveList,
        position: &Chess,
        history: &History,
        context: MoveContext,
        hash_move: u16,
    ) -> Self {
        let mut ranks = [0; MAX_MOVES];
        for (rank, mv) in ranks.iter_mut().zip(&moves) {
            *rank = if code(*mv) == hash_move {
                HASH_MOVE
            } else {
                history.rank(position, context, *mv)
            };
        }
        Self { moves, ranks }
    }

    pub fn drop_quiet_moves(&mut self) {
        for place in (0..self.moves.len()).rev() {
            if is_quiet(self.moves[place]) {
                self.take(place);
            }
        }
    }

    fn take(&mut self, place: usize) -> (Move, i32) {
        let taken = (self.moves.swap_remove(place), self.ranks[place]);
        self.ranks[place] = self.ranks[self.moves.len()];
        taken
    }

    pub fn pick(&mut self) -> Option<(Move, i32)> {
        let place = (0..self.moves.len()).max_by_key(|place| self.ranks[*place])?;
        Some(self.take(place))
    }
}
