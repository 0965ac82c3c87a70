//! Comparing one picture of a still board with the next.
//!
//! Pictures of a hand at work are read as they come, and in quick play there are no others. But
//! fingers, shadows and pieces in the air pass for pieces. So if one step leads from the last still
//! picture to the next, the two are compared directly, and the pictures in between only settle ties.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Beam;
use crate::decoder::costs::{CLEAN, DOUBTFUL, ONCE_READ, STRAINED};
use crate::decoder::hypothesis::{Alternative, Hypothesis};
use crate::decoder::line::{Line, Origin};
use crate::decoder::observation::{Facts, Limits, Observation, Skipping};
use crate::placement::differing_sides;

/// With more plies since the last still picture, the play is too quick for it to matter.
const MAX_PLIES_SINCE_CHECKPOINT: usize = 4;

/// The beam as it was at the last clear picture of a still board.
#[derive(Clone)]
pub(super) enum Checkpoint {
    /// That is the newest picture.
    Here,
    /// With the facts of the picture after it.
    Earlier(Arc<Beam>, Facts),
    /// Too much has happened since.
    Gone,
}

impl Beam {
    /// Whether the next still picture may yet set aside what the last few have shown.
    pub fn is_provisional(&self) -> bool {
        matches!(self.checkpoint, Checkpoint::Earlier(..))
    }

    pub(super) fn advanced_from_checkpoint(&self, now: &impl Observation, limits: Limits) -> Self {
        let facts = *now.facts();
        let begun = || Checkpoint::Earlier(Arc::new(self.clone()), facts);
        if !facts.is_clear() || facts.is_moving {
            let next = self.stepped(now, limits);
            let is_near = |earlier: &Self| {
                let line = &next.best().line;
                line.len() <= line.shared_len(&earlier.best().line) + MAX_PLIES_SINCE_CHECKPOINT
            };
            let checkpoint = match &self.checkpoint {
                Checkpoint::Here => begun(),
                Checkpoint::Earlier(earlier, _) if !is_near(earlier) => Checkpoint::Gone,
                checkpoint => checkpoint.clone(),
            };
            return Self { checkpoint, ..next };
        }
        let stepped = LazyCell::new(|| self.stepped(now, limits));
        let direct = match &self.checkpoint {
            Checkpoint::Earlier(earlier, first) => {
                let facts = Facts {
                    previous: first.previous,
                    follows_pause: first.follows_pause,
                    is_repeat: false,
                    ..facts
                };
                let mut direct = earlier.stepped(&Skipping(now, facts), limits);
                direct.keep_time_of_last_move(&self.best().line);
                self.reconciled(direct, || &stepped, facts.number)
            }
            _ => None,
        };
        let is_direct = direct.is_some();
        let next = direct.unwrap_or_else(|| stepped.clone());
        // Half of a move, or a stray piece, is a poor start for the next comparison.
        let is_poor = !next.best().is_at_rest() && next.best().is_followed();
        let checkpoint = match &self.checkpoint {
            Checkpoint::Here if is_poor && self.best().is_at_rest() => begun(),
            earlier if is_poor && is_direct => earlier.clone(),
            _ => Checkpoint::Here,
        };
        Self { checkpoint, ..next }
    }

    /// A move was made when it was first seen with no hand at it, and not when all was still.
    fn keep_time_of_last_move(&mut self, seen: &Line) {
        let Some((made, first)) = seen.last().filter(|(_, origin)| !origin.is_held) else {
            return;
        };
        for Hypothesis { line, .. } in &mut self.hypotheses {
            if let Some((before, (last, origin))) = line.parent().zip(line.last())
                && (line.len(), last.from(), last.to()) == (seen.len(), made.from(), made.to())
                && origin.picture > first.picture
            {
                *line = before.then(
                    last,
                    Origin {
                        at: first.at,
                        ..origin
                    },
                );
            }
        }
    }

    /// Whether the comparison with the checkpoint misses none of the steps that this beam has seen.
    fn is_one_step<'a>(
        &self,
        best: &Hypothesis,
        stepped: impl Fn() -> &'a Self,
        picture: usize,
    ) -> bool {
        let last = best
            .line
            .last()
            .filter(|(_, origin)| origin.picture == picture);
        let is_short = match last.map_or(0, |(_, origin)| origin.together) {
            0 | 1 => true,
            // The pictures in between give two plies their times, unless they lead elsewhere.
            2 => {
                best.misfit <= CLEAN && differing_sides(&stepped().best().board, &best.board).any()
            }
            _ => false,
        };
        let turns = |it: &Hypothesis| it.excursion().map_or(0, |it| it.turns);
        // Off the rules a picture is explained by one step at most, and a second may show only faintly.
        let has_missed_a_step = best.excursion().is_some()
            && best.misfit > CLEAN / 2.0
            && self.best().excursion().is_some_and(|it| it.is_followed)
            && (self.best().disorder() & !best.disorder()).any();
        best.picture == picture
            && best.misfit < STRAINED
            && is_short
            && turns(self.best()) <= turns(best) + 2
            && !has_missed_a_step
            && (best.is_followed() || best.is_cleared())
    }

    /// Weighs `direct`, which compares a picture with the checkpoint, against `stepped`, which has
    /// read the pictures in between. `None` if only those can explain it.
    fn reconciled<'a>(
        &self,
        mut direct: Self,
        stepped: impl Fn() -> &'a Self,
        picture: usize,
    ) -> Option<Self> {
        let best = direct.best().clone();
        if !self.is_one_step(&best, &stepped, picture) {
            return None;
        }
        let last_squares =
            |it: &Hypothesis| it.line.last().map(|(last, _)| (last.from(), last.to()));
        let is_close = |it: &Hypothesis| {
            it.cost < DOUBTFUL && it.picture == picture && last_squares(it) != last_squares(&best)
        };
        let is_left = best.is_cleared() || best.has_restarted;
        let mut seen = self.best().game().certain_part().clone();
        if !is_left && (!seen.leads_to(best.game()) || direct.hypotheses.iter().any(is_close)) {
            let stepped = stepped();
            let fits =
                |it: &Hypothesis| it.picture == picture && it.is_at_rest() && it.misfit <= CLEAN;
            seen = stepped.best().game().clone();
            if fits(stepped.best())
                && !seen.leads_to(best.game())
                && (!fits(&best) || seen.len() > best.game().len() + 2)
            {
                return Some(stepped.clone());
            }
            let hypotheses = std::mem::take(&mut direct.hypotheses);
            // Only what is new counts: the two share all that came before the checkpoint.
            let objection = |it: &Hypothesis| {
                let is_alike = |other: &&Hypothesis| last_squares(other) == last_squares(it);
                let mut twins = stepped.hypotheses.iter().filter(is_alike);
                let twin = twins.find(|other| other.picture == picture);
                let own = hypotheses
                    .iter()
                    .find(is_alike)
                    .map_or(0.0, |other| other.cost);
                twin.map_or(ONCE_READ, |twin| (twin.cost - own).clamp(0.0, ONCE_READ))
            };
            let charged = |it: &Hypothesis| Hypothesis {
                cost: it.cost + objection(it),
                ..it.clone()
            };
            direct = direct.pruned(hypotheses.iter().map(charged).collect());
            if stepped.best().line.position() != direct.best().line.position()
                || !fits(stepped.best())
            {
                return Some(direct);
            }
        }
        // The board no longer shows whether these moves were made.
        if seen.len() > direct.best().game().len() {
            if seen.ending().is_some() {
                return None;
            }
            let alternative = Alternative::once_read(&seen, best.declared, direct.best().game());
            for hypothesis in &mut direct.hypotheses {
                hypothesis.remember(alternative.clone());
            }
        }
        Some(direct)
    }
}
