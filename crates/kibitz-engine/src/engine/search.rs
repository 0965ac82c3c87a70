//! The alpha-beta search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use shakmaty::{Move, MoveList, Position};

use super::Engine;
use super::exchange::see_at_least;
use super::node::{INFINITE, MATE_THRESHOLD, MAX_PLIES, SearchNode, code, is_quiet, mated_in};
use super::ordering::{BAD_CAPTURE, MAX_HISTORY, MoveContext, MovePicker};
use super::transposition::Bound;

/// The clock is read once in this many nodes, which is well under a millisecond.
const NODES_PER_TIME_CHECK: u64 = 128;
/// Pruning by margins applies only this many plies from the horizon.
const PRUNING_DEPTH: i32 = 7;
/// Margins in centipawns for each ply of remaining depth: for reverse futility pruning, for
/// futility pruning, and for pruning quiet moves and captures by static exchange evaluation.
const REVERSE_FUTILITY_MARGIN: i32 = 65;
const FUTILITY_MARGIN: i32 = 70;
const QUIET_SEE_MARGIN: i32 = 50;
const CAPTURE_SEE_MARGIN: i32 = 100;
/// Plies without a capture or a pawn's move after which a draw can be claimed.
const FIFTY_MOVES: u32 = 100;

/// One search of one position.
pub(super) struct Searcher<'a> {
    pub engine: &'a mut Engine,
    /// The keys of the game's positions, and of those on the way to the node. A null move adds 0.
    keys: Vec<u64>,
    /// The principal variation from each ply.
    pub lines: Vec<Vec<Move>>,
    /// The static evaluation at each ply.
    static_eval: [i32; MAX_PLIES],
    pub nodes: u64,
    pub max_nodes: u64,
    /// After this many nodes, quiescence search returns the static evaluation.
    pub max_quiescence_nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: Option<&'a AtomicBool>,
    /// Once this is set, returned values are meaningless.
    pub is_stopped: bool,
}

/// Alpha and beta.
pub(super) type AlphaBeta = (i32, i32);

impl<'a> Searcher<'a> {
    /// A search with no limit, after a game whose positions had these keys.
    pub fn new(engine: &'a mut Engine, keys: Vec<u64>) -> Self {
        Self {
            engine,
            keys,
            lines: vec![Vec::new(); MAX_PLIES + 1],
            static_eval: [0; MAX_PLIES],
            nodes: 0,
            max_nodes: u64::MAX,
            max_quiescence_nodes: u64::MAX,
            deadline: None,
            stop: None,
            is_stopped: false,
        }
    }

    /// Counts a node, and returns whether the search must stop.
    pub fn visit(&mut self, ply: usize) -> bool {
        self.lines[ply].clear();
        self.nodes += 1;
        self.is_stopped |= self.nodes >= self.max_nodes
            || self.nodes.is_multiple_of(NODES_PER_TIME_CHECK)
                && (self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
                    || self.deadline.is_some_and(|end| Instant::now() >= end));
        self.is_stopped
    }

    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (line, onward) = self.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(mv);
        line[0].extend_from_slice(&onward[0]);
    }

    /// One repetition within the search is a draw, since it could be repeated again. A position
    /// from before the search must have occurred twice.
    fn is_drawn(&self, node: &SearchNode, ply: usize) -> bool {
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

    /// The value of a move for the side that makes it, searched to `depth`.
    pub fn value_of(
        &mut self,
        (mv, child): (Option<Move>, &SearchNode),
        depth: i32,
        ply: usize,
        (alpha, beta): AlphaBeta,
    ) -> i32 {
        if self.is_drawn(child, ply + 1) {
            self.lines[ply + 1].clear();
            return 0;
        }
        self.keys.push(mv.map_or(0, |_| child.key));
        let value = if depth > 0 && ply + 2 < MAX_PLIES {
            self.search(child, mv, depth, ply + 1, (-beta, -alpha))
        } else {
            self.quiesce(child, ply + 1, (-beta, -alpha))
        };
        self.keys.pop();
        -value
    }

    fn search(
        &mut self,
        node: &SearchNode,
        previous: Option<Move>,
        mut depth: i32,
        ply: usize,
        (alpha, beta): AlphaBeta,
    ) -> i32 {
        if self.visit(ply) {
            return 0;
        }
        let is_pv = beta - alpha > 1;
        // Mate distance pruning: no line from here can beat a shorter mate.
        let (alpha, beta) = (alpha.max(mated_in(ply)), beta.min(-mated_in(ply + 1)));
        if alpha >= beta {
            return alpha;
        }
        let entry = self.engine.table.find(node.key, ply);
        if let Some(entry) = entry
            && !is_pv
            && i32::from(entry.depth) >= depth
            && entry.allows_cut_off(alpha, beta)
        {
            return entry.value.into();
        }
        let hash_move = entry.map_or(0, |entry| entry.best);
        // Internal iterative reduction: without a hash move, search less deeply.
        depth -= i32::from(hash_move == 0 && depth >= 4);

        let static_eval = if node.is_check {
            -INFINITE
        } else {
            self.engine.evaluator.score(node)
        };
        self.static_eval[ply] = static_eval;
        let is_improving = !node.is_check && (ply < 3 || static_eval > self.static_eval[ply - 2]);
        if !is_pv && static_eval >= beta && beta.abs() < MATE_THRESHOLD {
            let margin = REVERSE_FUTILITY_MARGIN * depth
                - REVERSE_FUTILITY_MARGIN / 2 * i32::from(is_improving);
            if depth <= PRUNING_DEPTH && static_eval - margin >= beta {
                return (static_eval + beta) / 2;
            }
            // Null-move pruning: if passing still fails high, a real move would too.
            if depth >= 2
                && previous.is_some()
                && node.has_pieces()
                && let Some(after_null_move) = node.after_null_move()
            {
                let depth = depth - 4 - depth / 4 - ((static_eval - beta) / 200).min(2);
                let value = self.value_of((None, &after_null_move), depth, ply, (beta - 1, beta));
                if value >= beta {
                    return value.min(MATE_THRESHOLD - 1);
                }
            }
        }

        let moves = node.position.legal_moves();
        if moves.is_empty() {
            return if node.is_check { mated_in(ply) } else { 0 };
        }
        let context = MoveContext {
            mover: node.position.turn(),
            ply,
            previous,
        };
        let mut picker = MovePicker::new(
            moves,
            &node.position,
            &self.engine.history,
            context,
            hash_move,
        );
        let window = (alpha, beta);
        self.try_moves(node, context, &mut picker, depth, window, is_improving)
    }

    fn try_moves(
        &mut self,
        node: &SearchNode,
        context: MoveContext,
        picker: &mut MovePicker,
        depth: i32,
        (mut alpha, beta): AlphaBeta,
        is_improving: bool,
    ) -> i32 {
        let (ply, is_pv) = (context.ply, beta - alpha > 1);
        let (mut best, mut best_move, mut bound) = (-INFINITE, 0, Bound::Upper);
        let (mut tried, mut failed) = (0, MoveList::new());
        while let Some((mv, rank)) = picker.pick() {
            let is_quiet = is_quiet(mv);
            if best > -MATE_THRESHOLD
                && depth <= PRUNING_DEPTH
                && !node.is_check
                && node.has_pieces()
            {
                let is_late = tried > (4 + depth * depth) / (2 - i32::from(is_improving));
                if is_quiet && is_late && !is_pv {
                    picker.drop_quiet_moves();
                    continue;
                }
                let loss = depth
                    * if is_quiet {
                        QUIET_SEE_MARGIN
                    } else {
                        CAPTURE_SEE_MARGIN
                    };
                if (is_quiet || rank < BAD_CAPTURE) && !see_at_least(&node.position, mv, -loss) {
                    continue;
                }
            }
            let child = node.after(mv);
            let is_calm = is_quiet && !node.is_check && !child.is_check;
            let hope = self.static_eval[ply] + FUTILITY_MARGIN * (depth + 1);
            if is_calm && best > -MATE_THRESHOLD && depth <= PRUNING_DEPTH && hope <= alpha {
                continue;
            }
            tried += 1;

            let is_sound_check = child.is_check && see_at_least(&node.position, mv, 0);
            let (made, onward) = ((Some(mv), &child), depth - i32::from(!is_sound_check));
            let mut value = INFINITE;
            if tried > 1 {
                // Late move reduction: search less deeply, and again in full if the move turns out
                // well.
                let mut reduction = 0;
                if depth >= 3 && (is_quiet || rank < BAD_CAPTURE) {
                    reduction = (0.8 + (depth as f32).ln() * (tried as f32).ln() / 2.3) as i32;
                    reduction += i32::from(!is_improving) - i32::from(is_pv);
                    reduction -= i32::from(!is_calm);
                    reduction -= self.engine.history.of(context, mv) * 2 / MAX_HISTORY;
                    reduction = reduction.clamp(0, onward - 1);
                }
                value = self.value_of(made, onward - reduction, ply, (alpha, alpha + 1));
                if value > alpha && reduction > 0 {
                    value = self.value_of(made, onward, ply, (alpha, alpha + 1));
                }
            }
            if tried == 1 || is_pv && value > alpha {
                value = self.value_of(made, onward, ply, (alpha, beta));
            }
            if self.is_stopped {
                return 0;
            }

            best = best.max(value);
            if value > alpha {
                (alpha, best_move, bound) = (value, code(mv), Bound::Exact);
                if is_pv {
                    self.extend_line(ply, mv);
                }
            }
            if value >= beta {
                bound = Bound::Lower;
                if is_quiet {
                    self.engine.history.reward(context, mv, &failed, depth);
                }
                break;
            }
            failed.extend(is_quiet.then_some(mv));
        }
        self.engine
            .table
            .store(node.key, ply, depth, (best, bound, best_move));
        best
    }
}
