//! Iterative deepening, and the search at the root.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use shakmaty::{Move, Position};

use super::node::{INFINITE, MATE, MAX_PLIES, SearchNode, to_score};
use super::ordering::{MoveContext, MovePicker};
use super::search::{AlphaBeta, Searcher};
use super::{Limits, Report, Variant};

const MAX_DEPTH: u32 = MAX_PLIES as u32 - 28;
/// No limit stops the first depth, so its quiescence search has its own node limit. On a board full
/// of queens it would otherwise take minutes.
const FIRST_DEPTH_NODES: u64 = 50_000;
/// Aspiration windows: the first depth that uses one, and its half-width in centipawns.
const MIN_ASPIRATION_DEPTH: i32 = 4;
const ASPIRATION_WINDOW: i32 = 20;
/// A mate is final once the search is this many plies deeper, since pruning may hide a shorter one.
const BEYOND_MATE: i32 = 8;

/// A move of the root, with the line and the value that it had when it was last the best.
struct RootMove {
    line: Vec<Move>,
    value: i32,
}

impl<'a> Searcher<'a> {
    pub fn deepen(
        &mut self,
        root: &SearchNode,
        limits: &Limits,
        stop: &'a AtomicBool,
        on_depth: &mut dyn FnMut(&Report),
    ) -> Report {
        let began = Instant::now();
        let mut root_moves = self.root_moves(root, &limits.among);
        let wanted = limits.lines.max(1).min(root_moves.len());
        let mut report = Report::default();
        self.max_quiescence_nodes = FIRST_DEPTH_NODES;
        for depth in 1..=limits
            .depth
            .map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH))
        {
            if wanted == 0 {
                break;
            }
            for rank in 0..wanted {
                self.find_best(root, &mut root_moves[rank..], depth.cast_signed());
            }
            // With one line, an unfinished depth may still give a better move. Several lines must
            // all come from the same depth.
            if !self.is_stopped || wanted == 1 {
                root_moves[..wanted].sort_by_key(|root_move| Reverse(root_move.value));
                let variant = |root_move: &RootMove| Variant {
                    score: to_score(root.position.turn(), root_move.value),
                    moves: root_move.line.clone(),
                };
                report.lines = root_moves[..wanted].iter().map(variant).collect();
            }
            (report.nodes, report.elapsed) = (self.nodes, began.elapsed());
            if self.is_stopped {
                break;
            }
            report.depth = depth;
            on_depth(&report);

            let to_mate = MATE - root_moves[wanted - 1].value.abs();
            let is_forced = limits.enough.is_some() && root_moves.len() == 1;
            if stop.load(Ordering::Relaxed)
                || is_forced
                || to_mate + BEYOND_MATE <= depth.cast_signed()
                || limits.enough.is_some_and(|time| report.elapsed >= time)
            {
                break;
            }
            // The first depth is always finished, so that there is a move to play.
            (self.stop, self.max_quiescence_nodes) = (Some(stop), u64::MAX);
            self.max_nodes = limits.nodes.unwrap_or(u64::MAX);
            self.deadline = limits.time.and_then(|time| began.checked_add(time));
        }
        report
    }

    fn root_moves(&self, root: &SearchNode, among: &[Move]) -> Vec<RootMove> {
        let mut moves = root.position.legal_moves();
        if moves.iter().any(|mv| among.contains(mv)) {
            moves.retain(|mv| among.contains(mv));
        }
        let context = MoveContext {
            mover: root.position.turn(),
            ply: 0,
            previous: None,
        };
        let hash_move = self
            .engine
            .table
            .find(root.key, 0)
            .map_or(0, |entry| entry.best);
        let mut picker = MovePicker::new(
            moves,
            &root.position,
            &self.engine.history,
            context,
            hash_move,
        );
        let root_move = |(mv, _)| RootMove {
            line: vec![mv],
            value: 0,
        };
        (std::iter::from_fn(|| picker.pick()).map(root_move)).collect()
    }

    /// Brings the best candidate to the front, widening the window until its value lies within.
    fn find_best(&mut self, root: &SearchNode, root_moves: &mut [RootMove], depth: i32) {
        let mut reach = if depth >= MIN_ASPIRATION_DEPTH {
            ASPIRATION_WINDOW
        } else {
            2 * INFINITE
        };
        let (mut low, mut high) = (root_moves[0].value - reach, root_moves[0].value + reach);
        while !self.is_stopped {
            let window = (low.max(-INFINITE), high.min(INFINITE));
            let value = self.search_root_moves(root, root_moves, depth, window);
            reach *= 2;
            match value {
                value if value <= low => low = value - reach,
                value if value >= high => high = value + reach,
                _ => break,
            }
        }
    }

    fn search_root_moves(
        &mut self,
        root: &SearchNode,
        root_moves: &mut [RootMove],
        depth: i32,
        (mut alpha, beta): AlphaBeta,
    ) -> i32 {
        let mut best = -INFINITE;
        for place in 0..root_moves.len() {
            let mv = root_moves[place].line[0];
            let child = root.after(mv);
            let made = (Some(mv), &child);
            // At depth 1 each move gets a full window, so its score equals that of its position
            // alone.
            let value = if depth == 1 {
                self.value_of(made, 0, 0, (-INFINITE, INFINITE))
            } else {
                let is_late = depth >= 3 && place >= 3 && !child.is_check && !mv.is_capture();
                let glance = depth - 1 - i32::from(is_late);
                match (place > 0).then(|| self.value_of(made, glance, 0, (alpha, alpha + 1))) {
                    Some(value) if value <= alpha => value,
                    _ => self.value_of(made, depth - 1, 0, (alpha, beta)),
                }
            };
            if self.is_stopped {
                break;
            }
            best = best.max(value);
            if value > alpha {
                alpha = value;
                self.extend_line(0, mv);
                let line = self.lines[0].clone();
                root_moves[place] = RootMove { line, value };
                root_moves[..=place].rotate_right(1);
            }
            if value >= beta {
                break;
            }
        }
        best
    }
}
