//! Quiescence search. The network is trained only on quiet positions.

use shakmaty::{Position, Role};

use super::exchange::material_gain;
use super::node::{MATE_THRESHOLD, MAX_PLIES, SearchNode, code, is_quiet, mated_in};
use super::ordering::{BAD_CAPTURE, MoveContext, MovePicker};
use super::search::{AlphaBeta, Searcher};
use super::transposition::Bound;

/// The margin of delta pruning: the centipawns that a capture may gain beyond its victim.
const DELTA_MARGIN: i32 = 200;

impl Searcher<'_> {
    /// The score for the side to move, after the good captures, promotions and check evasions.
    pub fn quiesce(&mut self, node: &SearchNode, ply: usize, (mut alpha, beta): AlphaBeta) -> i32 {
        if self.visit(ply) {
            return 0;
        }
        let is_pv = beta - alpha > 1;
        let entry = self.engine.table.find(node.key, ply);
        if let Some(entry) = entry.filter(|entry| !is_pv && entry.allows_cut_off(alpha, beta)) {
            return entry.value.into();
        }
        let is_last = ply + 1 >= MAX_PLIES || self.nodes > self.max_quiescence_nodes;
        let static_eval = if node.is_check && !is_last {
            mated_in(ply)
        } else {
            self.engine.evaluator.score(node)
        };
        // Ruling out stalemate needs move generation, so it is only done on the principal
        // variation.
        if is_last || static_eval >= beta && !is_pv {
            return static_eval;
        }
        let mut moves = node.position.legal_moves();
        if moves.is_empty() && !node.is_check {
            return 0;
        }
        if static_eval >= beta {
            return static_eval;
        }
        if !node.is_check {
            moves.retain(|mv| mv.is_capture() || mv.promotion() == Some(Role::Queen));
        }
        alpha = alpha.max(static_eval);

        let context = MoveContext {
            mover: node.position.turn(),
            ply,
            previous: None,
        };
        let hash_move = entry.map_or(0, |entry| entry.best);
        let mut picker = MovePicker::new(
            moves,
            &node.position,
            &self.engine.history,
            context,
            hash_move,
        );
        let (mut best, mut best_move) = (static_eval, 0);
        while let Some((mv, rank)) = picker.pick() {
            // One quiet evasion is enough to show that a check is not mate.
            if best > -MATE_THRESHOLD && (rank < BAD_CAPTURE || is_quiet(mv) && !is_pv) {
                break;
            }
            let child = node.after(mv);
            let hope = static_eval + material_gain(mv) + DELTA_MARGIN;
            if hope <= alpha && !node.is_check && !child.is_check && child.has_pieces() {
                best = best.max(hope);
                continue;
            }
            let value = -self.quiesce(&child, ply + 1, (-beta, -alpha));
            if self.is_stopped {
                return 0;
            }
            best = best.max(value);
            if value > alpha {
                (alpha, best_move) = (value, code(mv));
                self.extend_line(ply, mv);
            }
            if value >= beta {
                break;
            }
        }
        let bound = if best >= beta {
            Bound::Lower
        } else {
            Bound::Upper
        };
        self.engine
            .table
            .store(node.key, ply, 0, (best, bound, best_move));
        best
    }
}
