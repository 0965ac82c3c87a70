//! The hypotheses that are kept alive, and how a picture moves them on.

mod checkpoint;
mod conclusion;
mod revision;

use std::sync::Arc;

use shakmaty::Bitboard;

use self::checkpoint::Checkpoint;
use super::costs::{CLEAN, CONCEIVABLE, DOUBTFUL, Event, HOPELESS, Tally};
use super::expansion::expand;
use super::hypothesis::{Activity, Alternative, Hypothesis};
use super::line::Line;
use super::observation::{Facts, Limits, Observation};
use super::open_start::OpenStart;
use super::setup::Setup;
use crate::placement::differing_sides;

const BEAM_WIDTH: usize = 20;
/// Each earlier picture that hypotheses are compared with costs a pass over all of its cells.
const MAX_EARLIER_PICTURES: usize = 3;
/// A hypothesis that is dropped for want of room is remembered only if it is this close, or has
/// pieces on the same squares. The next pictures would have refuted most of the others.
const CLOSE: f32 = 4.0;

/// Hypotheses, cheapest first. Never empty.
#[derive(Clone)]
pub(crate) struct Beam {
    hypotheses: Vec<Hypothesis>,
    setups: Arc<[Setup]>,
    /// In their place, for a game that was joined in progress.
    open: Option<Arc<OpenStart>>,
    checkpoint: Checkpoint,
    /// The hypotheses as they were when the game was last surely being played.
    last_played: Option<Arc<[Hypothesis]>>,
}

impl Beam {
    /// A beam with one hypothesis, whose game may also be one of these other setups.
    pub fn new(hypothesis: Hypothesis, setups: impl Into<Arc<[Setup]>>) -> Self {
        Self {
            hypotheses: vec![hypothesis],
            setups: setups.into(),
            open: None,
            checkpoint: Checkpoint::Here,
            last_played: None,
        }
    }

    /// Goes on with only this hypothesis.
    pub fn reset(&mut self, hypothesis: Hypothesis) {
        self.hypotheses = vec![Hypothesis {
            cost: 0.0,
            ..hypothesis
        }];
        (self.checkpoint, self.last_played) = (Checkpoint::Here, None);
    }

    /// A beam with the same setups, and another hypothesis.
    pub fn with(&self, hypothesis: Hypothesis) -> Self {
        let mut beam = self.clone();
        beam.reset(hypothesis);
        beam
    }

    pub fn best(&self) -> &Hypothesis {
        &self.hypotheses[0]
    }

    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    /// Notes that the board was learnt as a mirror image.
    pub fn note_mirror(&mut self) {
        let own = self.hypotheses.iter_mut().map(|it| &mut it.setup);
        own.chain(Arc::make_mut(&mut self.setups))
            .for_each(|setup| setup.is_learnt_mirrored = true);
    }

    /// Notes why the game's record cannot go on.
    pub fn note_loss(&mut self, reason: &str) {
        self.hypotheses[0].loss.get_or_insert_with(|| reason.into());
    }

    pub fn setups(&self) -> &[Setup] {
        &self.setups
    }

    /// The best hypothesis that does not pass over the newest picture that any has read.
    pub fn most_recent(&self) -> &Hypothesis {
        let newest = self.hypotheses.iter().map(|it| it.picture).max();
        self.hypotheses
            .iter()
            .find(|it| Some(it.picture) == newest)
            .unwrap_or(self.best())
    }

    /// The games of the other hypotheses.
    pub fn alternatives(&self) -> impl Iterator<Item = Alternative> {
        let best = self.best();
        self.hypotheses
            .iter()
            .filter(|it| best.is_contested_by(it))
            .flat_map(|it| best.alternatives_in(it))
    }

    /// The best game as each other setup has it, where it is legal.
    pub fn other_setups(&self) -> impl Iterator<Item = Alternative> {
        let best = self.best();
        self.rival_setups().into_iter().filter_map(|setup| {
            Some(Alternative {
                line: setup.replay(best.game(), &best.setup)?,
                declared: best.declared,
                rejoins_at: best.game().len(),
                gap: setup.cost - best.setup.cost,
                tally: setup.tally - best.setup.tally,
                hidden: Bitboard::EMPTY,
            })
        })
    }

    /// Adds a hypothesis that costs that much more than the best.
    pub fn admit(&mut self, hypothesis: Hypothesis, gap: f32) {
        self.hypotheses.push(Hypothesis {
            cost: self.best().cost + gap,
            ..hypothesis
        });
        self.hypotheses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        (self.checkpoint, self.last_played) = (Checkpoint::Here, None);
    }

    /// Adds evidence that bears on whole lines to each hypothesis and each alternative. A line on
    /// which it does not bear, and so has no cost, stays as far behind as it was.
    pub fn charge(&mut self, cost_of: impl Fn(&Line) -> Option<f32>) {
        let of_best = cost_of(self.best().game()).unwrap_or(0.0);
        for hypothesis in &mut self.hypotheses {
            let own = cost_of(hypothesis.game()).unwrap_or(of_best);
            hypothesis.cost += own;
            for alternative in Arc::make_mut(&mut hypothesis.alternatives) {
                alternative.gap += cost_of(&alternative.line).map_or(0.0, |cost| cost - own);
            }
        }
        let hypotheses = std::mem::take(&mut self.hypotheses);
        *self = self.pruned(hypotheses);
    }

    /// Whether a hypothesis may yet be compared with this picture.
    pub fn needs(&self, picture: usize) -> bool {
        self.hypotheses
            .iter()
            .any(|it| it.picture == picture || it.settled.0 == picture)
            || matches!(&self.checkpoint, Checkpoint::Earlier(earlier, _) if earlier.needs(picture))
    }

    /// The beam after one more picture.
    pub fn advanced(&self, now: &impl Observation, limits: Limits) -> Self {
        let last_played = if self.is_surely_played(now.facts()) {
            Some(self.hypotheses.as_slice().into())
        } else {
            self.last_played.clone()
        };
        Self {
            last_played,
            ..self.advanced_from_checkpoint(now, limits)
        }
    }

    /// The beam that comparing a picture with the one before it gives.
    fn stepped(&self, now: &impl Observation, limits: Limits) -> Self {
        let facts = now.facts();
        let pass_over = if facts.has_hand() {
            Event::PassOverHand
        } else {
            Event::PassOver
        };
        let mut next: Vec<Hypothesis> = Vec::new();
        // What the hypotheses that are up to date pay shows how much of a repeat the picture is.
        let mut news = Event::PassOverAgain.cost();
        let mut cheapest = pass_over.cost();
        let mut done = Vec::new();
        for first in &self.hypotheses {
            // Two hypotheses that are far apart stay so, unless the leading one stumbles.
            let reach = if cheapest <= Event::Move.cost() + 1.0 {
                CLOSE
            } else {
                CONCEIVABLE + Event::Move.cost()
            };
            let is_newest = first.picture == facts.previous;
            if done.contains(&first.picture)
                || (first.cost > cheapest + reach && !(is_newest && next.is_empty()))
            {
                continue;
            }
            done.push(first.picture);
            let parents: Vec<&Hypothesis> = self
                .hypotheses
                .iter()
                .filter(|it| it.picture == first.picture)
                .collect();
            let successors = expand(&parents, now, limits).unwrap_or_default();
            let least = successors
                .iter()
                .map(|it| it.cost)
                .fold(f32::INFINITY, f32::min);
            if is_newest {
                news = news.max((least - first.cost).min(pass_over.cost()));
            }
            cheapest = cheapest.min(least);
            next.extend(successors);
        }
        let is_clean =
            |it: &Hypothesis| it.excursion().is_none() && it.cost <= Event::Move.cost() + CLEAN;
        next.extend(self.in_other_setups(now, limits, next.iter().any(is_clean)));
        next.extend(self.hypotheses.iter().map(|old| {
            let is_again = facts.is_repeat && old.picture != facts.previous;
            let (event, cost) = if is_again {
                (Event::PassOverAgain, news)
            } else {
                (pass_over, pass_over.cost())
            };
            Hypothesis {
                cost: old.cost + cost,
                tally: old.tally + Tally::from(event),
                ..old.clone()
            }
        }));
        next.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        if let Some((best, others)) = next.split_first_mut() {
            let limit = best.cost + DOUBTFUL;
            for other in others.iter().take_while(|it| it.cost < limit) {
                best.remember_hidden(other, facts);
            }
        }
        let mut beam = self.pruned(next);
        beam.remember_replaced(self.best(), facts);
        beam.remember_result();
        beam.commit_to_ending();
        beam
    }

    /// The beam that a game's first picture gives when it is judged by colour alone.
    pub fn caught_up(&self, first: &impl Observation) -> Self {
        match expand(&[self.best()], first, Limits::default()) {
            Some(next) if !next.is_empty() => self.pruned(next),
            _ => self.clone(),
        }
    }

    /// A move that has stood is not forgotten if it is replaced on the word of a poor picture: one
    /// that no legal line fits well, or in which a hand seems to alter the move.
    fn remember_replaced(&mut self, was: &Hypothesis, facts: &Facts) {
        let best = self.best();
        let (old, new) = (was.game().certain_part(), best.game().clone());
        let fork = old.shared_len(&new);
        let has_stood = fork + 1 < old.len() || was.has_paused || facts.follows_pause;
        if fork == old.len().min(new.len()) || !has_stood || !was.setup.is(&best.setup) {
            return;
        }
        let replacement = new.cut(fork + 1);
        let is_new = replacement
            .last()
            .is_some_and(|(_, origin)| origin.picture == facts.number);
        let fits = best.picture == facts.number && best.is_at_rest() && best.misfit <= CLEAN;
        if fits && (facts.is_clear() || !is_new) {
            return;
        }
        let replaced = Alternative::once_read(old, None, new.cut(old.len()));
        for other in self
            .hypotheses
            .iter_mut()
            .filter(|it| replacement.leads_to(it.game()))
        {
            other.remember(replaced.clone());
        }
    }

    /// Kings that were seen in the centre are not forgotten if another account takes the lead.
    fn remember_result(&mut self) {
        let best = self.best();
        if !matches!(best.activity, Activity::KingsInCentre) {
            return;
        }
        let seen = Alternative::once_read(best.game(), best.declared, best.game());
        let has_no_result =
            |it: &&mut Hypothesis| it.declared.is_none() && it.game().has_same_moves(&seen.line);
        for other in self.hypotheses.iter_mut().filter(has_no_result) {
            other.remember(seen.clone());
        }
    }

    /// What is done with the pieces after the end must not bring another game into the lead.
    fn commit_to_ending(&mut self) {
        let best = self.best();
        let (game, ending) = (best.game().clone(), best.ending());
        let is_seen = game.ending().is_some() || matches!(best.activity, Activity::KingsInCentre);
        let is_held = game.last().is_some_and(|(_, origin)| origin.is_held);
        let is_contested = |it: &Hypothesis| it.cost < DOUBTFUL && it.ending() != ending;
        if is_seen && !is_held && !self.hypotheses.iter().any(is_contested) {
            let others = self.hypotheses.extract_if(.., |it| {
                it.ending() != ending || !it.game().has_same_moves(&game)
            });
            for other in others.collect::<Vec<_>>() {
                self.hypotheses[0].absorb(&other);
            }
        }
    }

    fn pruned(&self, mut hypotheses: Vec<Hypothesis>) -> Self {
        hypotheses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let least = hypotheses.first().map_or(0.0, |best| best.cost);
        let newest = hypotheses.iter().map(|it| it.picture).max();
        let mut kept: Vec<Hypothesis> = Vec::new();
        let mut pictures: Vec<usize> = Vec::new();
        for mut next in hypotheses {
            next.cost -= least;
            let is_known = pictures.contains(&next.picture);
            // However unlikely, one hypothesis accounts for the board as it was last seen.
            let is_needed = !is_known && Some(next.picture) == newest;
            let has_room = next.cost <= HOPELESS
                && kept.len() < BEAM_WIDTH
                && (is_known || pictures.len() < MAX_EARLIER_PICTURES);
            if let Some(twin) = kept.iter_mut().find(|other| other.has_same_future(&next)) {
                twin.absorb(&next);
            } else if has_room || is_needed {
                pictures.extend((!is_known).then_some(next.picture));
                kept.push(next);
            } else if next.cost < CLOSE
                || (next.cost < DOUBTFUL && differing_sides(&next.board, &kept[0].board).is_empty())
            {
                kept[0].absorb(&next);
            }
        }
        Self {
            hypotheses: kept,
            setups: self.setups.clone(),
            open: self.open.clone(),
            checkpoint: self.checkpoint.clone(),
            last_played: self.last_played.clone(),
        }
    }
}
