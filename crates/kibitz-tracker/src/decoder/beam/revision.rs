//! Other setups than that of the best hypothesis: trying them when a move calls for one, and going
//! over to one when the evidence on a joined game's start has changed.

use std::sync::Arc;

use shakmaty::{Bitboard, Board, Position, Rank, Role, Square, attacks};

use super::checkpoint::Checkpoint;
use super::{Beam, CLOSE};
use crate::decoder::costs::{CLEAN, CONCEIVABLE, Event};
use crate::decoder::expansion::expand;
use crate::decoder::hypothesis::{Activity, Alternative, Hypothesis};
use crate::decoder::observation::{Limits, Observation};
use crate::decoder::open_start::OpenStart;
use crate::decoder::scorer::Scorer;
use crate::decoder::setup::Setup;
use crate::decoder::trace::{Origins, Trace};
use crate::placement::{PlacementScorer, differing_sides, with_piece, with_squares_of};

/// How many squares that may have been left, and how many moves from them, are tried.
const MAX_LIFTS: usize = 3;
const MAX_TRACES: usize = 3;
/// An empty square that has changed this much may have had a piece that was overlooked.
const MIN_CHANGED_FRACTION: f32 = 0.15;
/// A misjudged piece is likelier than an illegal move, however sure the recogniser was.
const MAX_REVISION: f32 = Event::IllegalMove.cost() - Event::Move.cost() - 0.5;
/// A start that costs this much more takes several such pieces, and is not tried.
const HOPELESS_REVISION: f32 = 30.0;

impl Beam {
    /// The beam of a game that was joined in progress.
    pub fn joined(hypothesis: Hypothesis, open: OpenStart) -> Self {
        Self {
            open: Some(Arc::new(open)),
            ..Self::new(hypothesis, [])
        }
    }

    pub fn open_start(&self) -> Option<&OpenStart> {
        self.open.as_deref()
    }

    /// The setups that the best game may also have.
    pub(super) fn rival_setups(&self) -> Vec<Setup> {
        let best = self.best();
        let mut setups = self.setups.to_vec();
        if let Some(open) = &self.open {
            let traces = best.setup.traces(best.game());
            let others = open
                .orientations()
                .filter(|it| *it != best.setup.orientation);
            setups.extend(others.filter_map(|other| open.solve(&traces, other)));
        }
        setups.retain(|setup| !setup.is(&best.setup));
        setups
    }

    /// The successors that are legal only in another setup. `is_explained` says that there is a
    /// good one in the same setup.
    pub(super) fn in_other_setups(
        &self,
        now: &impl Observation,
        limits: Limits,
        is_explained: bool,
    ) -> Vec<Hypothesis> {
        let is_playing = |it: &&Hypothesis| {
            it.played.is_none()
                && matches!(it.activity, Activity::AtRest | Activity::MidMove { .. })
        };
        let mut close = self.hypotheses.iter().take_while(|it| it.cost < CLOSE);
        let Some(from) = close.find(is_playing) else {
            return Vec::new();
        };
        let (setups, max_cost) = match &self.open {
            Some(open) if !is_explained => (revisions(open, from, now), MAX_REVISION),
            Some(open) if now.facts().is_clear() => (revisions(open, from, now), f32::INFINITY),
            None if !is_explained => (self.setups.to_vec(), f32::INFINITY),
            _ => return Vec::new(),
        };
        let others = setups.iter().filter(|setup| !setup.is(&from.setup));
        let mut twins = Vec::from_iter(others.filter_map(|setup| twin(from, setup)));
        for twin in &mut twins {
            twin.cost = twin.cost.min(from.cost + max_cost);
        }
        twins.retain(|twin| !is_explained || twin.cost < from.cost + CONCEIVABLE);
        twins.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut next = expand(&twins.iter().collect::<Vec<_>>(), now, limits).unwrap_or_default();
        // One side's swap is told by its queen. Any other illegal move is likelier to be just that.
        let is_told = |it: &Hypothesis| {
            let last = it.line.last();
            it.setup.swapped_royals.is_none()
                || last.is_some_and(|(last, _)| last.role() == Role::Queen)
        };
        next.retain(|it| {
            matches!(it.activity, Activity::AtRest)
                && is_told(it)
                && from.setup.replay(&it.line, &it.setup).is_none()
        });
        next
    }

    /// Changes the evidence on a joined game's start, and goes over to the start that now fits best.
    pub fn revise(&mut self, change: impl FnOnce(&mut OpenStart)) -> Option<()> {
        let open = Arc::make_mut(self.open.as_mut()?);
        change(open);
        let mut hypotheses = std::mem::take(&mut self.hypotheses);
        let old = hypotheses[0].setup.clone();
        let own_cost = open.cost_of(&old);
        for it in &mut hypotheses {
            let cost = if it.setup.is(&old) {
                own_cost
            } else {
                open.cost_of(&it.setup)
            };
            let cost = cost.unwrap_or(it.setup.cost);
            it.cost += cost - std::mem::replace(&mut it.setup.cost, cost);
        }
        let traces = old.traces(&hypotheses[0].line);
        let solutions = open.orientations().filter_map(|it| open.solve(&traces, it));
        let is_playing = |it: &Hypothesis| it.played.is_none() && it.is_at_rest();
        let better = solutions
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
            .filter(|new| new.cost + f32::EPSILON.sqrt() < hypotheses[0].setup.cost)
            .filter(|new| is_playing(&hypotheses[0]) && twin(&hypotheses[0], new).is_some());
        if let Some(new) = better {
            for it in hypotheses
                .iter_mut()
                .filter(|it| it.setup.is(&old) && is_playing(it))
            {
                if let Some(twin) = twin(it, &new) {
                    *it = twin;
                }
            }
            (self.checkpoint, self.last_played) = (Checkpoint::Here, None);
        }
        *self = self.pruned(hypotheses);
        Some(())
    }
}

/// The same moves in another setup, if they are legal there.
fn twin(from: &Hypothesis, setup: &Setup) -> Option<Hypothesis> {
    let mut twin = Hypothesis::new(setup, setup.replay(&from.line, &from.setup)?, from.picture);
    let turned = |board: &Board| {
        setup
            .orientation
            .board(&from.setup.orientation.board(board))
    };
    let (shown, own) = (turned(&from.shown), turned(&from.line.placement()));
    let unseen = differing_sides(&own, &shown);
    twin.anchor(from.picture, with_squares_of(&twin.board, &shown, unseen));
    twin.cost = from.cost + setup.cost - from.setup.cost;
    twin.tally = from.tally + setup.tally - from.setup.tally;
    // An alternative that needs other pieces still casts its doubt.
    let is_alike = setup.is_open && setup.orientation == from.setup.orientation;
    let replayed = from.alternatives.iter().filter_map(|it| {
        let line = setup.replay(&it.line, &from.setup);
        Some(Alternative {
            line: line.or_else(|| is_alike.then(|| it.line.clone()))?,
            ..it.clone()
        })
    });
    twin.alternatives = Arc::new(replayed.collect());
    Some(twin)
}

/// The starts in which a move that the picture seems to show is legal, where now it is not.
fn revisions(open: &OpenStart, from: &Hypothesis, now: &impl Observation) -> Vec<Setup> {
    let orientation = from.setup.orientation;
    let Some(mut scorer) = Scorer::new(now, orientation, from.picture, &from.shown) else {
        return Vec::new();
    };
    let (mut setups, mut traces) = (Vec::<Setup>::new(), from.setup.traces(&from.line));
    for seen in seen_traces(from, &mut scorer) {
        if seen.to_move(from.line.position()).is_none() {
            traces.push(seen.oriented(orientation));
            for setup in open.orientations().filter_map(|it| open.solve(&traces, it)) {
                let is_new = setups.iter().all(|other| !other.is(&setup));
                if is_new && setup.cost < from.setup.cost + HOPELESS_REVISION {
                    setups.push(setup);
                }
            }
            traces.pop();
        }
    }
    setups
}

/// The moves that fit a picture best, whatever the kinds of the pieces and the side to move.
fn seen_traces(from: &Hypothesis, scorer: &mut impl PlacementScorer) -> Vec<Trace> {
    let (board, origins) = (
        from.line.placement(),
        Origins::after(&Trace::all_of(&from.line)),
    );
    let mut lifts = Vec::from_iter(
        board
            .occupied()
            .into_iter()
            .map(|at| (scorer.gain_of_swap(&board, at, None), at)),
    );
    lifts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let lifts = lifts.into_iter().take(MAX_LIFTS);
    let mut movers = Vec::from_iter(lifts.filter_map(|(_, at)| Some((at, board.piece_at(at)?))));
    let change = |at: Square| Some((scorer.changed_fraction(at)?, origins.of(at)?));
    let mut overlooked = Vec::from_iter((!board.occupied()).into_iter().filter_map(change));
    overlooked.retain(|it| it.0 > MIN_CHANGED_FRACTION);
    overlooked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let pawn = from.line.position().turn().pawn();
    movers.extend(
        overlooked
            .into_iter()
            .take(MAX_LIFTS)
            .map(|(_, at)| (at, pawn)),
    );

    let mut seen = Vec::new();
    for (left, piece) in movers {
        let reach = attacks::queen_attacks(left, Bitboard::EMPTY) | attacks::knight_attacks(left);
        for to in reach & !board.by_color(piece.color) {
            if scorer.gain_of(to, Some(piece)) <= 0.0 {
                continue;
            }
            let moved = with_piece(&with_piece(&board, left, None), to, Some(piece));
            seen.push((scorer.gain(&moved), Trace::new(left, to, None)));
            if let Some((other, lands)) = second_piece(left, to) {
                let mut both = with_piece(&moved, other, None);
                lands.inspect(|at| both.set_piece_at(*at, piece.color.rook()));
                seen.push((scorer.gain(&both), Trace::new(left, to, Some(other))));
            }
        }
    }
    seen.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = seen.first().map_or(0.0, |first| first.0);
    let least = (best - CONCEIVABLE).max(scorer.gain(&board) + CLEAN);
    let likely = seen.into_iter().take_while(|it| it.0 > least);
    likely.take(MAX_TRACES).map(|it| it.1).collect()
}

/// Where a step would be castling or en passant: the other square that is left, and the rook's goal.
fn second_piece(from: Square, to: Square) -> Option<(Square, Option<Square>)> {
    let files = to.file() - from.file();
    match (from.rank(), to.rank(), files.abs()) {
        (Rank::First, Rank::First, 2) | (Rank::Eighth, Rank::Eighth, 2) => {
            let corners = Bitboard::CORNERS & Bitboard::from(from.rank());
            let corner = if files > 0 {
                corners.last()
            } else {
                corners.first()
            };
            Some((corner?, attacks::between(from, to).first()))
        }
        (Rank::Fifth, Rank::Sixth, 1) | (Rank::Fourth, Rank::Third, 1) => {
            Some((Square::from_coords(to.file(), from.rank()), None))
        }
        _ => None,
    }
}
