//! The successors of the hypotheses that are compared with one earlier picture.

use shakmaty::{Board, ByColor, Color, Move, Position, Role, attacks};

use super::assumptions::{events, swap_seen};
use super::costs::{CLEAN, CONCEIVABLE, Event, HOPELESS, REFUTED, STRAINED, Tally};
use super::hypothesis::Hypothesis;
use super::line::{MAX_ROUTINE_GAP, Origin};
use super::naming::{Traffic, named_move};
use super::observation::{Limits, Observation};
use super::proposals::{Kind, Proposal, Reach, cleared, goes_home, propose, rearranged};
use super::scorer::Scorer;
use super::transition::successor;
use crate::placement::{Fault, PlacementScorer, differing_sides, with_piece};

/// How many hypotheses get the deep search.
const LEADERS: usize = 3;
/// How many proposals of several steps are scored exactly, for a leader and for any other.
const LEADER_FINALISTS: usize = 40;
const FINALISTS: usize = 8;
/// The most moves between two pictures that are looked for when nothing shorter fits.
const MAX_GAP: usize = 6;
const MAX_SUCCESSORS: usize = 64;
/// A picture that disagrees with its best reading on this many squares is not to be trusted.
const MURKY_SQUARES: usize = 3;
/// What something that looks like a new piece counts for while none of its side is missing, and the
/// most that all such count for. It is glare, a finger or a shadow.
const APPARITION_WEIGHT: f32 = 0.3;
const MAX_APPARITIONS: f32 = 6.0;
/// With so many squares altered between two pictures, the pieces may have been set up meanwhile.
const SET_UP_AT_ONCE: usize = 8;

struct Candidate {
    /// The index of its hypothesis.
    parent: usize,
    proposal: Proposal,
    tally: Tally,
    score: f32,
    /// The score, less the cost of the hypothesis and of the events.
    merit: f32,
}

struct Expansion<'a, O: Observation> {
    now: &'a O,
    parents: &'a [&'a Hypothesis],
    scorers: Vec<Scorer<O::Scorer>>,
    /// For each parent, the index of its scorer, and a move that the picture names.
    roles: Vec<(usize, Option<(Move, Event)>)>,
    candidates: Vec<Candidate>,
}

/// The successors of `parents`, which share their last picture and come cheapest first.
pub(super) fn expand(
    parents: &[&Hypothesis],
    now: &impl Observation,
    limits: Limits,
) -> Option<Vec<Hypothesis>> {
    let mut expansion = Expansion {
        now,
        parents,
        scorers: Vec::new(),
        roles: Vec::new(),
        candidates: Vec::new(),
    };
    for parent in 0..parents.len() {
        expansion.prepare(parent)?;
        let reach = expansion.reach(parent, limits);
        expansion.search(parent, reach, |_| true);
    }
    // Scores are comparable only against one earlier picture, so each is counted from the best that
    // any placement could get, legal or not.
    let (mut ideal, mut faults) = expansion.best_possible()?;
    let best = &expansion.candidates[0];
    // The long searches are for clear pictures, and for the first after a cut.
    let is_clear =
        now.facts().is_clear() || (!now.facts().has_hand() && parents[best.parent].is_followed());
    let is_astray = ideal - best.score > STRAINED || !parents[best.parent].is_followed();
    if is_astray && is_clear && expansion.is_within_a_gap(&faults) {
        let reach = Reach {
            plies: MAX_GAP,
            is_wide: false,
            finalists: LEADER_FINALISTS,
            limits,
        };
        expansion.search(0, reach, |proposal| proposal.moves.len() > MAX_ROUTINE_GAP);
        (ideal, faults) = expansion.best_possible()?;
    }
    let misfit = ideal - expansion.candidates[0].score;
    expansion.add_next_lift(&faults);
    expansion.add_rearrangements(&faults, ideal, is_clear, misfit);
    Some(expansion.successors(ideal, faults.len() >= MURKY_SQUARES))
}

impl<O: Observation> Expansion<'_, O> {
    fn prepare(&mut self, parent: usize) -> Option<()> {
        let from = self.parents[parent];
        let orientation = from.setup.orientation;
        let known = self
            .scorers
            .iter()
            .position(|it| it.orientation == orientation && *it.earlier() == from.shown);
        if known.is_none() {
            let mut scorer = Scorer::new(self.now, orientation, from.picture, &from.shown)?;
            for other in self
                .scorers
                .first()
                .into_iter()
                .chain(self.scorers.iter().skip(1).last())
            {
                scorer.reuse_cache_from(other);
            }
            self.scorers.push(scorer);
        }
        let index = known.unwrap_or(self.scorers.len() - 1);
        let swap =
            swap_seen(from, &self.scorers[index]).map(|swap| (swap, Event::UnexplainedTouch));
        let named = || {
            let traffic = self
                .now
                .traffic(from.picture, &orientation.board(&from.shown))?;
            Some((
                named_move(
                    from.line.position(),
                    Traffic::oriented(traffic, orientation),
                )?,
                Event::UnnamedMove,
            ))
        };
        self.roles.push((index, swap.or_else(named)));
        Some(())
    }

    /// Whether a hypothesis may yet cast doubt on the best, and so must have the same choices.
    fn is_close(&self, parent: usize) -> bool {
        self.parents[parent].cost < self.parents[0].cost + CONCEIVABLE
    }

    fn reach(&self, parent: usize, limits: Limits) -> Reach {
        let from = self.parents[parent];
        if parent < LEADERS && self.is_close(parent) {
            // A game's first picture must show a position: a stray piece there is a wrong start.
            let is_wide = from.picture != self.now.facts().number;
            return Reach {
                plies: MAX_ROUTINE_GAP,
                is_wide,
                finalists: LEADER_FINALISTS,
                limits,
            };
        }
        // One that is far behind cannot catch up by more moves than the leaders need.
        let best = self
            .candidates
            .iter()
            .max_by(|a, b| a.merit.total_cmp(&b.merit));
        let needed = best.filter(|_| from.cost > self.parents[0].cost + CONCEIVABLE);
        let plies = needed.map_or(2, |best| best.proposal.moves.len().clamp(1, 2));
        Reach {
            plies,
            is_wide: self.is_close(parent),
            finalists: FINALISTS,
            limits,
        }
    }

    fn search(&mut self, parent: usize, reach: Reach, is_wanted: impl Fn(&Proposal) -> bool) {
        let proposals = propose(
            self.parents[parent],
            &mut self.scorers[self.roles[parent].0],
            reach,
        );
        for proposal in proposals.into_iter().filter(is_wanted) {
            self.add(parent, proposal, |_| f32::INFINITY);
        }
    }

    /// Adds a candidate, whose score is at most the `limit` for the cost of its events.
    fn add(&mut self, parent: usize, proposal: Proposal, limit: impl Fn(f32) -> f32) {
        let (from, (index, named)) = (self.parents[parent], self.roles[parent]);
        let mut tally = events(from, &proposal, &self.scorers[index], self.now.facts());
        if let Some((named, event)) = named {
            let ends = |legal: &Move| (legal.from(), legal.to());
            let has_it = proposal
                .moves
                .iter()
                .any(|legal| ends(legal) == ends(&named));
            tally.count(
                event,
                !has_it && (event != Event::UnnamedMove || !proposal.moves.is_empty()),
            );
        }
        let cost = tally.cost();
        let score = self.scorers[index].score(&proposal.board).min(limit(cost));
        self.candidates.push(Candidate {
            parent,
            proposal,
            tally,
            score,
            merit: score - cost - from.cost,
        });
    }

    /// Sorts the candidates, and gives the faults of the best and its score without them.
    fn best_possible(&mut self) -> Option<(f32, Vec<Fault>)> {
        self.candidates.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let best = self.candidates.first()?;
        let scorer = &mut self.scorers[self.roles[best.parent].0];
        let faults = scorer.faults(&best.proposal.board);
        Some((
            best.score + weight_of(&faults, &best.proposal.board, scorer.earlier()),
            faults,
        ))
    }

    /// The best candidate's placement without its faults.
    fn mended(&self, faults: &[Fault]) -> Board {
        let mend =
            |board, fault: &Fault| with_piece(&board, fault.square, fault.seen.map(Color::pawn));
        faults
            .iter()
            .fold(self.candidates[0].proposal.board.clone(), mend)
    }

    fn is_within_a_gap(&self, faults: &[Fault]) -> bool {
        // A move alters two squares, but for castling and en passant.
        differing_sides(&self.mended(faults), &self.parents[0].line.placement()).count()
            <= 2 * MAX_GAP + 2
    }

    /// In quick play the next piece is lifted before a picture has shown the last move.
    fn add_next_lift(&mut self, faults: &[Fault]) {
        let (best, lifted) = (
            &self.candidates[0],
            faults.first().filter(|fault| fault.seen.is_none()),
        );
        let follows_move = best.proposal.kind == Kind::Position && !best.proposal.moves.is_empty();
        let is_other = |fault: &&Fault| {
            best.proposal
                .moves
                .iter()
                .all(|legal| legal.to() != fault.square)
        };
        if let Some(lifted) = lifted
            .filter(is_other)
            .filter(|_| follows_move && self.now.facts().has_hand())
        {
            let board = with_piece(&best.proposal.board, lifted.square, None);
            self.add(
                best.parent,
                Proposal {
                    kind: Kind::Lifted,
                    board,
                    ..best.proposal.clone()
                },
                |_| f32::INFINITY,
            );
        }
    }

    /// Adds the placements that no rule limits: pieces that are put away, and pieces anywhere.
    fn add_rearrangements(&mut self, faults: &[Fault], ideal: f32, is_clear: bool, misfit: f32) {
        let (best, mended) = (self.candidates[0].proposal.clone(), self.mended(faults));
        let setup = &self.parents[self.candidates[0].parent].setup;
        let set = setup.start.position().board();
        let is_tidy = |from: &Hypothesis| {
            let mut arrivals = (differing_sides(&from.board, &best.board) & best.board.occupied())
                .into_iter()
                .peekable();
            (arrivals.peek().is_some() || !self.now.facts().has_hand() || !from.is_followed())
                && arrivals.all(|square| {
                    best.board
                        .piece_at(square)
                        .is_some_and(|piece| goes_home(piece, square, set))
                })
        };
        let is_loose = !self.parents[self.candidates[0].parent].is_followed();
        let searched = (is_clear && (misfit > STRAINED || is_loose)).then(|| {
            let (from, last) = (
                self.parents[self.candidates[0].parent],
                &mut self.scorers[self.roles[self.candidates[0].parent].0],
            );
            let (hidden, (picture, shown)) = (last.hidden, &from.settled);
            let understood = (*picture != from.picture)
                .then(|| Scorer::new(self.now, setup.orientation, *picture, shown));
            rearranged(
                &mut understood
                    .flatten()
                    .iter_mut()
                    .chain([last])
                    .collect::<Vec<_>>(),
                set,
                hidden,
            )
        });
        let mut proposals = Vec::new();
        for (parent, from) in self.parents.iter().enumerate() {
            if !from.setup.is(setup)
                || (from.is_followed() && !self.is_close(parent))
                || from.picture == self.now.facts().number
            {
                continue;
            }
            let is_needed = misfit > CLEAN || is_loose || !from.is_followed();
            let seen: Option<Board> =
                is_needed.then(|| searched.clone().flatten().unwrap_or_else(|| mended.clone()));
            let tidied = seen
                .iter()
                .map(|seen| {
                    cleared(
                        &from.board,
                        seen,
                        set,
                        differing_sides(seen, &from.line.placement()).count() >= SET_UP_AT_ONCE,
                    )
                })
                .chain(is_tidy(from).then(|| best.board.clone()));
            let boards = tidied
                .map(|board| (Kind::Cleared, board))
                .chain(seen.iter().map(|seen| (Kind::Jump, seen.clone())));
            let is_new = |(_, board): &(Kind, Board)| {
                differing_sides(board, &from.board).any()
                    && differing_sides(board, &from.line.placement()).any()
            };
            for (kind, board) in boards.filter(is_new) {
                // Pieces do not come from nowhere in the middle of a game.
                if kind == Kind::Cleared
                    && from.is_followed()
                    && board.occupied().count() > from.line.position().board().occupied().count()
                    && differing_sides(&board, &from.board).count() < SET_UP_AT_ONCE
                {
                    continue;
                }
                let mut proposal = Proposal::new(from, kind, board);
                let held = from.line.last().filter(|(_, origin)| {
                    origin.is_held && kind == Kind::Cleared && from.is_followed()
                });
                if held.is_some_and(|(last, _)| !proposal.board.occupied().contains(last.to())) {
                    (proposal.kept, proposal.is_misread) = (proposal.kept - 1, true);
                }
                proposals.push((parent, proposal));
            }
        }
        // Being free to fit the noise must not make a placement better than one that keeps track of
        // the pieces. Where none does, it may pay for most of a small step.
        let is_alone = !self.parents[self.candidates[0].parent].is_followed();
        for (parent, proposal) in proposals {
            self.add(parent, proposal, |cost| {
                if is_alone {
                    ideal + cost.min(Event::Rearranged.cost()) - Event::Removed.cost()
                } else {
                    ideal
                }
            });
        }
    }

    fn successors(mut self, ideal: f32, is_murky: bool) -> Vec<Hypothesis> {
        self.candidates.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        let (facts, best_merit) = (self.now.facts(), self.candidates[0].merit);
        let is_viable =
            |it: &&Candidate| it.merit > best_merit - HOPELESS && ideal - it.score < REFUTED;
        let mut next = Vec::new();
        for Candidate {
            parent,
            proposal,
            tally,
            score,
            merit,
        } in self
            .candidates
            .iter()
            .filter(is_viable)
            .take(MAX_SUCCESSORS)
        {
            let (from, scorer) = (
                self.parents[*parent],
                &mut self.scorers[self.roles[*parent].0],
            );
            let (misfit, made) = (ideal - score, proposal.moves.last());
            let held = from
                .line
                .last()
                .filter(|(_, origin)| origin.is_held && proposal.kept == from.line.len());
            let last = made.copied().or(held.map(|(last, _)| last));
            let origin = Origin {
                before: from.settled.0,
                picture: facts.number,
                at: facts.at,
                together: proposal.moves.len(),
                // Among several things that only look like pieces, a move may be one more.
                misfit: if is_murky && made.is_some() {
                    misfit.max(STRAINED)
                } else {
                    misfit
                },
                askew: last
                    .filter(|_| *merit > best_merit - CONCEIVABLE)
                    .and_then(|last| askew(scorer, &proposal.board, last)),
                is_held: !facts.is_clear()
                    || made.is_some_and(|last| scorer.hidden.contains(last.to()))
                    || (facts.has_hand() && misfit > CLEAN),
                vouched: false,
            };
            let mut hypothesis = successor(from, proposal, scorer, facts, origin);
            hypothesis.cost += tally.cost() + misfit;
            hypothesis.tally = hypothesis.tally + *tally;
            next.push(hypothesis);
        }
        next
    }
}

/// How much better a move's piece fits one square away, or as a taller piece than the pawn that it
/// should be. Either way an illegal move may be passing for this one.
fn askew(scorer: &mut impl PlacementScorer, board: &Board, last: Move) -> Option<f32> {
    let piece = board.piece_at(last.to()).filter(|_| !last.is_castle())?;
    let (lifted, unshifted) = (with_piece(board, last.to(), None), scorer.gain(board));
    let taller = (piece.role == Role::Pawn)
        .then(|| scorer.gain_of_swap(board, last.to(), Some(piece.color.queen())));
    let beside = (attacks::king_attacks(last.to()) & !board.occupied()).into_iter();
    let shifted =
        beside.map(|square| scorer.gain(&with_piece(&lifted, square, Some(piece))) - unshifted);
    // Outlines tell kinds only roughly, so a taller piece has to fit plainly better.
    shifted
        .chain(taller.filter(|gain| *gain > CLEAN))
        .reduce(f32::max)
}

/// How much some faults count against a placement.
fn weight_of(faults: &[Fault], board: &Board, before: &Board) -> f32 {
    let mut missing = ByColor::new_with(|side| {
        faults
            .iter()
            .filter(|fault| board.color_at(fault.square) == Some(side))
            .count()
    });
    let (mut real, mut apparent) = (0.0, 0.0);
    for fault in faults {
        let was_empty = !(board.occupied() | before.occupied()).contains(fault.square);
        match fault.seen.filter(|_| was_empty) {
            Some(side) if missing[side] == 0 => apparent += fault.weight,
            Some(side) => {
                missing[side] -= 1;
                real += fault.weight;
            }
            None => real += fault.weight,
        }
    }
    real + (APPARITION_WEIGHT * apparent).min(MAX_APPARITIONS)
}
