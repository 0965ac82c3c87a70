//! Proposals of legal moves and takebacks.

use shakmaty::{Chess, Move, Position, Role};

use super::{Kind, Proposal, Reach};
use crate::decoder::costs::Event;
use crate::decoder::hypothesis::Hypothesis;
use crate::decoder::line::{Line, MAX_ROUTINE_GAP};
use crate::decoder::scorer::Scorer;
use crate::placement::PlacementScorer;

/// How many sequences of each length are taken further.
const SEQUENCES_KEPT: usize = 48;
/// The share of a sequence's estimate that counts towards extending it. A piece may move again, so
/// what the sequence gets right counts for more than what it gets wrong.
const ESTIMATE_WEIGHT: f32 = 0.2;

/// Moves from the end of a line, with their estimated gain less their cost.
struct Sequence<'a> {
    from: &'a Line,
    moves: Vec<Move>,
    position: Chess,
    merit: f32,
}

pub(super) fn propose<S: PlacementScorer>(
    from: &Hypothesis,
    scorer: &mut Scorer<S>,
    reach: Reach,
) -> Vec<Proposal> {
    let line = &from.line;
    let mut found = sequences(line, scorer, 0.0, reach.plies);
    if reach.is_wide {
        for earlier in line
            .ancestry()
            .skip(1)
            .take_while(|earlier| earlier.len() >= reach.limits.floor)
        {
            let (takeback, plies) = match line.len() - earlier.len() {
                1 => (Event::FurtherTakeback, reach.plies),
                2 => (Event::WindBack, reach.plies - 1),
                _ => (Event::WindBack, 0),
            };
            found.extend(sequences(earlier, scorer, takeback.cost(), plies));
        }
    }
    let is_denied = |it: &Sequence| {
        it.from.len() == reach.limits.floor
            && reach
                .limits
                .denied
                .is_some_and(|denied| it.moves.first() == Some(&denied))
    };
    let repeats_line = |it: &Sequence| {
        it.from.len() < line.len()
            && it.moves.first()
                == line
                    .cut(it.from.len() + 1)
                    .last()
                    .map(|last| last.0)
                    .as_ref()
    };
    found.retain(|it| !is_denied(it) && !repeats_line(it));
    let is_plain = |it: &Sequence| it.from.len() == line.len() && it.moves.len() <= 1;
    let (mut finalists, mut others): (Vec<_>, Vec<_>) = found.into_iter().partition(is_plain);
    keep_best(&mut others, reach.finalists, |other| other.merit);
    finalists.append(&mut others);

    let mut proposals: Vec<Proposal> = finalists
        .into_iter()
        .map(|it| it.proposal(it.from.len(), Kind::Position))
        .collect();
    let certain = line.certain_part().len();
    for index in 0..proposals.len() {
        if (certain..line.len()).contains(&proposals[index].kept) {
            // It may also be the first step of winding back.
            let undone = proposals[index]
                .moves
                .is_empty()
                .then(|| proposals[index].clone());
            proposals[index].is_misread = true;
            proposals.extend(undone);
        }
    }
    if let Some(resumed) = from
        .excursion()
        .and_then(|excursion| excursion.resumed.as_ref())
    {
        let mut found = sequences(resumed, scorer, 0.0, reach.plies.min(2));
        found.retain(|it| !it.moves.is_empty());
        keep_best(&mut found, reach.finalists, |it| it.merit);
        proposals.extend(found.iter().map(|it| it.proposal(line.len(), Kind::PlayOn)));
    }
    proposals
}

impl Sequence<'_> {
    fn proposal(&self, kept: usize, kind: Kind) -> Proposal {
        Proposal {
            kept,
            is_misread: false,
            moves: self.moves.clone(),
            kind,
            board: self
                .from
                .placement_after(&self.moves, self.position.board()),
        }
    }
}

/// The likeliest sequences of up to `plies` moves from the end of a line, with the empty one.
fn sequences<'a, S: PlacementScorer>(
    line: &'a Line,
    scorer: &mut Scorer<S>,
    cost: f32,
    plies: usize,
) -> Vec<Sequence<'a>> {
    struct Extension {
        parent: usize,
        last: Move,
        cost: f32,
        merit: f32,
        promise: f32,
    }
    let sequence = |moves, position, merit| Sequence {
        from: line,
        moves,
        position,
        merit,
    };
    let merit = scorer.estimate(line.position().board()).0 - cost;
    let mut found = vec![sequence(Vec::new(), line.position().clone(), merit)];
    if plies == 0 || line.ending().is_some() {
        return found;
    }
    let mut open = vec![(Vec::<Move>::new(), line.position().clone(), cost)];
    for ply in 0..plies {
        let mut extensions = Vec::new();
        for (parent, (moves, position, cost)) in open.iter().enumerate() {
            let so_far = scorer.estimate(position.board());
            for last in position.legal_moves() {
                let cost = cost + events_of_move(moves, last).map(Event::cost).sum::<f32>();
                let added = estimate_of_move(scorer, position, last);
                let (gain, positive) = (so_far.0 + added.0, so_far.1 + added.1);
                let (merit, promise) = (gain - cost, positive + ESTIMATE_WEIGHT * gain - cost);
                extensions.push(Extension {
                    parent,
                    last,
                    cost,
                    merit,
                    promise,
                });
            }
        }
        let extended = |it: &Extension| {
            let (moves, position, _) = &open[it.parent];
            let mut position = position.clone();
            position.play_unchecked(it.last);
            ([&moves[..], &[it.last]].concat(), position)
        };
        let mut finished: Vec<&Extension> = extensions.iter().collect();
        if ply > 0 {
            keep_best(&mut finished, SEQUENCES_KEPT, |it| it.merit);
        }
        for it in finished {
            let (moves, position) = extended(it);
            found.push(sequence(moves, position, it.merit));
        }
        if ply + 1 < plies {
            let width = if plies > MAX_ROUTINE_GAP { 4 } else { 1 } * SEQUENCES_KEPT;
            keep_best(&mut extensions, width, |it| it.promise);
            let longer = extensions.iter().map(|it| (extended(it), it.cost));
            open = longer
                .map(|((moves, position), cost)| (moves, position, cost))
                .collect();
        }
    }
    found
}

/// What a move adds to the estimate of a position's placement.
fn estimate_of_move<S: PlacementScorer>(
    scorer: &mut Scorer<S>,
    position: &Chess,
    legal: Move,
) -> (f32, f32) {
    let turn = position.turn();
    let Move::Normal {
        role,
        from,
        capture,
        to,
        promotion,
    } = legal
    else {
        let mut after = position.clone();
        after.play_unchecked(legal);
        let (old, new) = (
            scorer.estimate(position.board()),
            scorer.estimate(after.board()),
        );
        return (new.0 - old.0, new.1 - old.1);
    };
    let left = scorer.gain_of(from, None);
    let stood = scorer.gain_of(from, Some(role.of(turn)));
    let came = scorer.gain_of(to, Some(promotion.unwrap_or(role).of(turn)));
    let taken = scorer.gain_of(to, capture.map(|role| role.of(!turn)));
    (
        left - stood + came - taken,
        left.max(0.0) - stood.max(0.0) + came.max(0.0) - taken.max(0.0),
    )
}

/// The events of one more move, after `earlier` ones since the last picture.
#[inline]
pub(crate) fn events_of_move(earlier: &[Move], last: Move) -> impl Iterator<Item = Event> {
    let arrival = earlier
        .iter()
        .rfind(|earlier| last.from() == Some(earlier.to()));
    let again = arrival
        .filter(|arrival| !arrival.is_capture() && !last.is_capture())
        .map(|arrival| {
            if arrival.from() == Some(last.to()) {
                Event::UnseenReturn
            } else {
                Event::UnseenStop
            }
        });
    let itself = if earlier.is_empty() {
        Event::Move
    } else {
        Event::UnseenMove
    };
    let is_under = last.promotion().is_some_and(|role| role != Role::Queen);
    [
        Some(itself),
        again,
        is_under.then_some(Event::Underpromotion),
    ]
    .into_iter()
    .flatten()
}

fn keep_best<T>(items: &mut Vec<T>, count: usize, merit: impl Fn(&T) -> f32) {
    if items.len() > count {
        items.select_nth_unstable_by(count, |a, b| merit(b).total_cmp(&merit(a)));
        items.truncate(count);
    }
}
