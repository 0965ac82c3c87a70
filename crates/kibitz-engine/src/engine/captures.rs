//! Playing out the captures that are pending, since the network knows only quiet positions.

use shakmaty::{Position, Role};

use super::exchange::spoils;
use super::node::{MATING, MAX_PLIES, Node, code, is_quiet, mated_in};
use super::ordering::{BAD_CAPTURE, Picker, Setting};
use super::search::{Search, Window};
use super::table::Bound;

/// The centipawns that a capture may gain beyond its victim.
const WINDFALL: i32 = 200;

impl Search<'_> {
    /// The mover's score after the captures, promotions and escapes from check that pay.
    pub fn resolve(&mut self, node: &Node, ply: usize, (mut alpha, beta): Window) -> i32 {
        if self.visit(ply) {
            return 0;
        }
        let is_main_line = beta - alpha > 1;
        let entry = self.engine.table.find(node.key, ply);
        if let Some(entry) = entry.filter(|entry| !is_main_line && entry.settles(alpha, beta)) {
            return entry.value.into();
        }
        let is_last = ply + 1 >= MAX_PLIES || self.nodes > self.most_for_captures;
        let standing = if node.is_check && !is_last {
            mated_in(ply)
        } else {
            self.engine.evaluator.score(node)
        };
        // Only the main line is worth the moves that it takes to rule out a stalemate.
        if is_last || standing >= beta && !is_main_line {
            return standing;
        }
        let mut moves = node.position.legal_moves();
        if moves.is_empty() && !node.is_check {
            return 0;
        }
        if standing >= beta {
            return standing;
        }
        if !node.is_check {
            moves.retain(|step| step.is_capture() || step.promotion() == Some(Role::Queen));
        }
        alpha = alpha.max(standing);

        let setting = Setting {
            mover: node.position.turn(),
            ply,
            previous: None,
        };
        let hashed = entry.map_or(0, |entry| entry.best);
        let mut picker = Picker::new(moves, &node.position, &self.engine.history, setting, hashed);
        let (mut best, mut best_move) = (standing, 0);
        while let Some((step, rank)) = picker.pick() {
            // One quiet escape shows that a check is no mate.
            if best > -MATING && (rank < BAD_CAPTURE || is_quiet(step) && !is_main_line) {
                break;
            }
            let child = node.after(step);
            let hope = standing + spoils(step) + WINDFALL;
            if hope <= alpha && !node.is_check && !child.is_check && child.has_pieces() {
                best = best.max(hope);
                continue;
            }
            let value = -self.resolve(&child, ply + 1, (-beta, -alpha));
            if self.is_stopped {
                return 0;
            }
            best = best.max(value);
            if value > alpha {
                (alpha, best_move) = (value, code(step));
                self.extend_line(ply, step);
            }
            if value >= beta {
                break;
            }
        }
        let bound = if best >= beta {
            Bound::AtLeast
        } else {
            Bound::AtMost
        };
        self.engine
            .table
            .store(node.key, ply, 0, (best, bound, best_move));
        best
    }
}
