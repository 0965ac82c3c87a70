//! The alpha-beta search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use shakmaty::{Move, MoveList, Position};

use super::Engine;
use super::exchange::gains;
use super::node::{INFINITE, MATING, MAX_PLIES, Node, code, is_quiet, mated_in};
use super::ordering::{BAD_CAPTURE, FULL_HISTORY, Picker, Setting};
use super::table::Bound;

/// The clock is read once in so many nodes, which is well under a millisecond.
const NODES_PER_LOOK: u64 = 128;
/// Moves are passed over on a margin only this many plies from the horizon.
const PRUNING_DEPTH: i32 = 7;
/// For each ply left, the centipawns that a lead may shrink, that a quiet move may gain, and that a
/// quiet move and a capture may give away.
const SAFE_LEAD: i32 = 65;
const QUIET_GAIN: i32 = 70;
const QUIET_LOSS: i32 = 50;
const CAPTURE_LOSS: i32 = 100;
/// Plies without a capture or a pawn's move after which a draw can be claimed.
const FIFTY_MOVES: u32 = 100;

/// One search of one position.
pub(super) struct Search<'a> {
    pub engine: &'a mut Engine,
    /// The keys of the game's positions, and of those on the way to the node. A pass leaves 0.
    keys: Vec<u64>,
    /// The best line from each ply.
    pub lines: Vec<Vec<Move>>,
    /// The score of the position as it stood at each ply.
    standing: [i32; MAX_PLIES],
    pub nodes: u64,
    pub most_nodes: u64,
    /// After so many nodes a position is scored as it stands, whatever can be taken.
    pub most_for_captures: u64,
    pub deadline: Option<Instant>,
    pub stop: Option<&'a AtomicBool>,
    /// Once it is set, every value that comes back is void.
    pub is_stopped: bool,
}

/// The scores between which a search must be exact.
pub(super) type Window = (i32, i32);

impl<'a> Search<'a> {
    /// A search with no limit, after a game whose positions had these keys.
    pub fn new(engine: &'a mut Engine, keys: Vec<u64>) -> Self {
        Self {
            engine,
            keys,
            lines: vec![Vec::new(); MAX_PLIES + 1],
            standing: [0; MAX_PLIES],
            nodes: 0,
            most_nodes: u64::MAX,
            most_for_captures: u64::MAX,
            deadline: None,
            stop: None,
            is_stopped: false,
        }
    }

    /// Counts a node, and tells whether the search must end.
    pub fn visit(&mut self, ply: usize) -> bool {
        self.lines[ply].clear();
        self.nodes += 1;
        self.is_stopped |= self.nodes >= self.most_nodes
            || self.nodes.is_multiple_of(NODES_PER_LOOK)
                && (self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
                    || self.deadline.is_some_and(|end| Instant::now() >= end));
        self.is_stopped
    }

    pub fn extend_line(&mut self, ply: usize, step: Move) {
        let (line, onward) = self.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(step);
        line[0].extend_from_slice(&onward[0]);
    }

    /// A position that recurs in the search is a draw, since it could recur again. One from the
    /// game before the search must have stood twice.
    fn is_drawn(&self, node: &Node, ply: usize) -> bool {
        let clock = node.position.halfmoves();
        let earlier = self.keys.iter().rev().take(clock as usize);
        let mut same = earlier
            .take_while(|key| **key != 0)
            .enumerate()
            .filter(|(_, key)| **key == node.key);
        same.next()
            .is_some_and(|(back, _)| back < ply || same.next().is_some())
            || clock >= FIFTY_MOVES && !node.position.is_checkmate()
    }

    /// The value of a move to its player, so many plies deep after it.
    pub fn value_of(
        &mut self,
        (step, child): (Option<Move>, &Node),
        depth: i32,
        ply: usize,
        (alpha, beta): Window,
    ) -> i32 {
        if self.is_drawn(child, ply + 1) {
            self.lines[ply + 1].clear();
            return 0;
        }
        self.keys.push(step.map_or(0, |_| child.key));
        let value = if depth > 0 && ply + 2 < MAX_PLIES {
            self.search(child, step, depth, ply + 1, (-beta, -alpha))
        } else {
            self.resolve(child, ply + 1, (-beta, -alpha))
        };
        self.keys.pop();
        -value
    }

    fn search(
        &mut self,
        node: &Node,
        previous: Option<Move>,
        mut depth: i32,
        ply: usize,
        (alpha, beta): Window,
    ) -> i32 {
        if self.visit(ply) {
            return 0;
        }
        let is_main_line = beta - alpha > 1;
        // No line from here can beat a mate that is already nearer.
        let (alpha, beta) = (alpha.max(mated_in(ply)), beta.min(-mated_in(ply + 1)));
        if alpha >= beta {
            return alpha;
        }
        let entry = self.engine.table.find(node.key, ply);
        if let Some(entry) = entry
            && !is_main_line
            && i32::from(entry.depth) >= depth
            && entry.settles(alpha, beta)
        {
            return entry.value.into();
        }
        let hashed = entry.map_or(0, |entry| entry.best);
        // With no move to try first, a shallower search finds one more cheaply.
        depth -= i32::from(hashed == 0 && depth >= 4);

        let standing = if node.is_check {
            -INFINITE
        } else {
            self.engine.evaluator.score(node)
        };
        self.standing[ply] = standing;
        let is_improving = !node.is_check && (ply < 3 || standing > self.standing[ply - 2]);
        if !is_main_line && standing >= beta && beta.abs() < MATING {
            let margin = SAFE_LEAD * depth - SAFE_LEAD / 2 * i32::from(is_improving);
            if depth <= PRUNING_DEPTH && standing - margin >= beta {
                return (standing + beta) / 2;
            }
            // A side that stays ahead even if it passes needs no move.
            if depth >= 2
                && previous.is_some()
                && node.has_pieces()
                && let Some(passed) = node.passed()
            {
                let depth = depth - 4 - depth / 4 - ((standing - beta) / 200).min(2);
                let value = self.value_of((None, &passed), depth, ply, (beta - 1, beta));
                if value >= beta {
                    return value.min(MATING - 1);
                }
            }
        }

        let moves = node.position.legal_moves();
        if moves.is_empty() {
            return if node.is_check { mated_in(ply) } else { 0 };
        }
        let setting = Setting {
            mover: node.position.turn(),
            ply,
            previous,
        };
        let mut picker = Picker::new(moves, &node.position, &self.engine.history, setting, hashed);
        let window = (alpha, beta);
        self.try_moves(node, setting, &mut picker, depth, window, is_improving)
    }

    fn try_moves(
        &mut self,
        node: &Node,
        setting: Setting,
        picker: &mut Picker,
        depth: i32,
        (mut alpha, beta): Window,
        is_improving: bool,
    ) -> i32 {
        let (ply, is_main_line) = (setting.ply, beta - alpha > 1);
        let (mut best, mut best_move, mut bound) = (-INFINITE, 0, Bound::AtMost);
        let (mut tried, mut failed) = (0, MoveList::new());
        while let Some((step, rank)) = picker.pick() {
            let is_quiet = is_quiet(step);
            if best > -MATING && depth <= PRUNING_DEPTH && !node.is_check && node.has_pieces() {
                let is_late = tried > (4 + depth * depth) / (2 - i32::from(is_improving));
                if is_quiet && is_late && !is_main_line {
                    picker.drop_quiet_moves();
                    continue;
                }
                let loss = depth * if is_quiet { QUIET_LOSS } else { CAPTURE_LOSS };
                if (is_quiet || rank < BAD_CAPTURE) && !gains(&node.position, step, -loss) {
                    continue;
                }
            }
            let child = node.after(step);
            let is_calm = is_quiet && !node.is_check && !child.is_check;
            let hope = self.standing[ply] + QUIET_GAIN * (depth + 1);
            if is_calm && best > -MATING && depth <= PRUNING_DEPTH && hope <= alpha {
                continue;
            }
            tried += 1;

            let is_sound_check = child.is_check && gains(&node.position, step, 0);
            let (made, onward) = ((Some(step), &child), depth - i32::from(!is_sound_check));
            let mut value = INFINITE;
            if tried > 1 {
                // A late move is searched less deeply, unless it turns out well.
                let mut saved = 0;
                if depth >= 3 && (is_quiet || rank < BAD_CAPTURE) {
                    saved = (0.8 + (depth as f32).ln() * (tried as f32).ln() / 2.3) as i32;
                    saved += i32::from(!is_improving) - i32::from(is_main_line);
                    saved -= i32::from(!is_calm);
                    saved -= self.engine.history.of(setting, step) * 2 / FULL_HISTORY;
                    saved = saved.clamp(0, onward - 1);
                }
                value = self.value_of(made, onward - saved, ply, (alpha, alpha + 1));
                if value > alpha && saved > 0 {
                    value = self.value_of(made, onward, ply, (alpha, alpha + 1));
                }
            }
            if tried == 1 || is_main_line && value > alpha {
                value = self.value_of(made, onward, ply, (alpha, beta));
            }
            if self.is_stopped {
                return 0;
            }

            best = best.max(value);
            if value > alpha {
                (alpha, best_move, bound) = (value, code(step), Bound::Exact);
                if is_main_line {
                    self.extend_line(ply, step);
                }
            }
            if value >= beta {
                bound = Bound::AtLeast;
                if is_quiet {
                    self.engine.history.reward(setting, step, &failed, depth);
                }
                break;
            }
            failed.extend(is_quiet.then_some(step));
        }
        self.engine
            .table
            .store(node.key, ply, depth, (best, bound, best_move));
        best
    }
}
