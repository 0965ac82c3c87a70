//! Searching one ply deeper at a time, until a limit is reached.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use shakmaty::{Move, Position};

use super::node::{INFINITE, MATE, MAX_PLIES, Node, to_score};
use super::ordering::{Picker, Setting};
use super::search::{Search, Window};
use super::{Limits, Report, Variant};

const DEEPEST: u32 = MAX_PLIES as u32 - 28;
/// No limit stops the first depth, and on a board full of queens its captures would take minutes.
const FIRST_DEPTH_NODES: u64 = 50_000;
/// From this depth on, a search expects to end within so many centipawns of the one before.
const SETTLED_DEPTH: i32 = 4;
const EXPECTED_CHANGE: i32 = 20;
/// A mate is final once the search has gone so many plies beyond it, for all its short cuts.
const BEYOND_MATE: i32 = 8;

/// A move of the root, with the line and the value that it had when it was last the best.
struct Candidate {
    line: Vec<Move>,
    value: i32,
}

impl<'a> Search<'a> {
    pub fn deepen(
        &mut self,
        root: &Node,
        limits: &Limits,
        stop: &'a AtomicBool,
        on_depth: &mut dyn FnMut(&Report),
    ) -> Report {
        let began = Instant::now();
        let mut candidates = self.candidates(root, &limits.among);
        let wanted = limits.lines.max(1).min(candidates.len());
        let mut report = Report::default();
        self.most_for_captures = FIRST_DEPTH_NODES;
        for depth in 1..=limits
            .depth
            .map_or(DEEPEST, |depth| depth.clamp(1, DEEPEST))
        {
            if wanted == 0 {
                break;
            }
            for rank in 0..wanted {
                self.find_best(root, &mut candidates[rank..], depth.cast_signed());
            }
            // One line may take a better move from a depth that was cut short; several must agree.
            if !self.is_stopped || wanted == 1 {
                candidates[..wanted].sort_by_key(|candidate| Reverse(candidate.value));
                let variant = |candidate: &Candidate| Variant {
                    score: to_score(root.position.turn(), candidate.value),
                    moves: candidate.line.clone(),
                };
                report.lines = candidates[..wanted].iter().map(variant).collect();
            }
            (report.nodes, report.elapsed) = (self.nodes, began.elapsed());
            if self.is_stopped {
                break;
            }
            report.depth = depth;
            on_depth(&report);

            let to_mate = MATE - candidates[wanted - 1].value.abs();
            let is_forced = limits.enough.is_some() && candidates.len() == 1;
            if stop.load(Ordering::Relaxed)
                || is_forced
                || to_mate + BEYOND_MATE <= depth.cast_signed()
                || limits.enough.is_some_and(|time| report.elapsed >= time)
            {
                break;
            }
            // The first depth is always finished, so that there is a move to play.
            (self.stop, self.most_for_captures) = (Some(stop), u64::MAX);
            self.most_nodes = limits.nodes.unwrap_or(u64::MAX);
            self.deadline = limits.time.and_then(|time| began.checked_add(time));
        }
        report
    }

    fn candidates(&self, root: &Node, among: &[Move]) -> Vec<Candidate> {
        let mut moves = root.position.legal_moves();
        if moves.iter().any(|step| among.contains(step)) {
            moves.retain(|step| among.contains(step));
        }
        let setting = Setting {
            mover: root.position.turn(),
            ply: 0,
            previous: None,
        };
        let hashed = self
            .engine
            .table
            .find(root.key, 0)
            .map_or(0, |entry| entry.best);
        let mut picker = Picker::new(moves, &root.position, &self.engine.history, setting, hashed);
        let candidate = |(step, _)| Candidate {
            line: vec![step],
            value: 0,
        };
        (std::iter::from_fn(|| picker.pick()).map(candidate)).collect()
    }

    /// Brings the best candidate to the front, widening the window until its value lies within.
    fn find_best(&mut self, root: &Node, candidates: &mut [Candidate], depth: i32) {
        let mut reach = if depth >= SETTLED_DEPTH {
            EXPECTED_CHANGE
        } else {
            2 * INFINITE
        };
        let (mut low, mut high) = (candidates[0].value - reach, candidates[0].value + reach);
        while !self.is_stopped {
            let window = (low.max(-INFINITE), high.min(INFINITE));
            let value = self.try_candidates(root, candidates, depth, window);
            reach *= 2;
            match value {
                value if value <= low => low = value - reach,
                value if value >= high => high = value + reach,
                _ => break,
            }
        }
    }

    fn try_candidates(
        &mut self,
        root: &Node,
        candidates: &mut [Candidate],
        depth: i32,
        (mut alpha, beta): Window,
    ) -> i32 {
        let mut best = -INFINITE;
        for place in 0..candidates.len() {
            let step = candidates[place].line[0];
            let child = root.after(step);
            let made = (Some(step), &child);
            // At depth 1 each move gets the very score that its position has on its own.
            let value = if depth == 1 {
                self.value_of(made, 0, 0, (-INFINITE, INFINITE))
            } else {
                let is_late = depth >= 3 && place >= 3 && !child.is_check && !step.is_capture();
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
                self.extend_line(0, step);
                let line = self.lines[0].clone();
                candidates[place] = Candidate { line, value };
                candidates[..=place].rotate_right(1);
            }
            if value >= beta {
                break;
            }
        }
        best
    }
}
