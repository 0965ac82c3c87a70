//! Which move to try first.

use shakmaty::{Chess, Color, Move, MoveList, Role};

use super::exchange::{gains, spoils};
use super::node::{MAX_PLIES, code, is_quiet};

/// The ranks of the kinds of move. Other quiet moves rank by their history, around 0.
const HASHED: i32 = 1 << 24;
const GOOD_CAPTURE: i32 = 1 << 20;
const KILLER: i32 = 1 << 18;
pub(super) const BAD_CAPTURE: i32 = -(1 << 20);
/// A history's limit in either direction.
pub(super) const FULL_HISTORY: i32 = 1 << 13;
/// More than a `MoveList` holds.
const MAX_MOVES: usize = 288;
/// A piece of a colour and the square that it goes to.
const ARRIVALS: usize = 12 * 64;

/// Which quiet moves have refuted others.
pub(super) struct History {
    killers: [[u16; 2]; MAX_PLIES],
    by_squares: Vec<[i16; 64 * 64]>,
    /// By the move before, and then the reply.
    by_reply: Vec<[i16; ARRIVALS]>,
}

/// Where in the search a move is tried.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub mover: Color,
    pub ply: usize,
    pub previous: Option<Move>,
}

fn arrival(step: Move, mover: Color) -> usize {
    (mover as usize * 6 + step.role() as usize - 1) * 64 + usize::from(step.to())
}

impl Setting {
    fn places(self, step: Move) -> [(usize, usize); 2] {
        let previous = self
            .previous
            .map_or(ARRIVALS, |step| arrival(step, !self.mover));
        [
            (self.mover as usize, usize::from(code(step)) % (64 * 64)),
            (previous, arrival(step, self.mover)),
        ]
    }
}

impl History {
    pub fn new() -> Self {
        Self {
            killers: [[0; 2]; MAX_PLIES],
            by_squares: vec![[0; 64 * 64]; 2],
            by_reply: vec![[0; ARRIVALS]; ARRIVALS + 1],
        }
    }

    pub fn of(&self, setting: Setting, step: Move) -> i32 {
        let [(a, b), (c, d)] = setting.places(step);
        i32::from(self.by_squares[a][b]) + i32::from(self.by_reply[c][d])
    }

    /// Credits a quiet move that caused a cut-off, at the cost of those tried before it.
    pub fn reward(&mut self, setting: Setting, step: Move, failed: &[Move], depth: i32) {
        let killers = &mut self.killers[setting.ply];
        if killers[0] != code(step) {
            *killers = [code(step), killers[0]];
        }
        let bonus = (150 * depth - 50).min(1500);
        let changes = failed.iter().map(|step| (*step, -bonus));
        for (step, change) in changes.chain([(step, bonus)]) {
            let [(a, b), (c, d)] = setting.places(step);
            for count in [&mut self.by_squares[a][b], &mut self.by_reply[c][d]] {
                // The nearer its limit, the less it moves.
                *count += (change - i32::from(*count) * bonus / FULL_HISTORY) as i16;
            }
        }
    }

    fn rank(&self, position: &Chess, setting: Setting, step: Move) -> i32 {
        if is_quiet(step) {
            let killer = (self.killers[setting.ply].iter()).position(|k| *k == code(step));
            return killer.map_or_else(|| self.of(setting, step), |age| KILLER - age as i32);
        }
        let is_good = step.promotion().is_none_or(|role| role == Role::Queen);
        let kind = if is_good && gains(position, step, 0) {
            GOOD_CAPTURE
        } else {
            2 * BAD_CAPTURE
        };
        kind + 8 * spoils(step) - step.role() as i32
    }
}

/// Moves with their ranks, the best first. Most nodes need only the first few, so none are sorted.
pub(super) struct Picker {
    moves: MoveList,
    ranks: [i32; MAX_MOVES],
}

impl Picker {
    pub fn new(
        moves: MoveList,
        position: &Chess,
        history: &History,
        setting: Setting,
        hashed: u16,
    ) -> Self {
        let mut ranks = [0; MAX_MOVES];
        for (rank, step) in ranks.iter_mut().zip(&moves) {
            *rank = if code(*step) == hashed {
                HASHED
            } else {
                history.rank(position, setting, *step)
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
