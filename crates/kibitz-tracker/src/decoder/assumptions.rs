//! The events that a proposal has to assume.

use shakmaty::{Bitboard, Move, Position, Role, Square, attacks};

use super::costs::{Event, Tally};
use super::hypothesis::{Activity, Hypothesis};
use super::line::{Line, Origin};
use super::observation::Facts;
use super::proposals::{
    Kind, Proposal, events_of_move, halves, is_half_of_castling, swapped_by_castling,
};
use super::scorer::Scorer;
use crate::placement::{PlacementScorer, differing, differing_sides};

/// The share of a piece's outline that changes when another takes its place, at the least.
const MIN_CHANGED_FRACTION: f32 = 0.08;
/// Tidying more pieces between two pictures is no less likely.
const MAX_TIDIED: usize = 2;

/// The events that a proposal assumes.
pub(super) fn events<S: PlacementScorer>(
    from: &Hypothesis,
    proposal: &Proposal,
    scorer: &Scorer<S>,
    facts: &Facts,
) -> Tally {
    let mut tally = Tally::default();
    let is_brief = matches!(from.activity, Activity::MidMove { .. } | Activity::Clearing)
        && !from.is_cleared();
    // Photos do not tell how long anything stood.
    let is_hurried = is_brief || (from.is_cleared() && !from.is_at_rest() && facts.at.is_some());
    tally.count(
        Event::Pause,
        is_hurried && facts.follows_pause && !facts.is_repeat,
    );
    let is_set_up = proposal.kept == 0 && from.line.len() > 1 && proposal.moves.is_empty();
    let begins_clearing = (proposal.kind == Kind::Cleared || is_set_up)
        && !matches!(from.activity, Activity::Clearing);
    tally.count(
        Event::Haste,
        begins_clearing
            && !from.has_paused
            && !facts.follows_pause
            && !proposal.is_misread
            && from.played.is_none(),
    );
    let finishes = finishes_move(from, proposal) || (is_set_up && !begins_clearing);
    for (index, last) in proposal.moves.iter().enumerate() {
        let events = events_of_move(&proposal.moves[..index], *last);
        events
            .filter(|event| !(finishes && *event == Event::Move))
            .for_each(|event| tally.count(event, true));
    }
    let takeback = if finishes {
        Some(Event::Finish)
    } else {
        takeback(from, proposal)
    };
    for event in takeback
        .into_iter()
        .chain(event_of_kind(from, proposal, facts))
    {
        tally.count(event, true);
    }

    let altered = differing(scorer.earlier(), &proposal.board);
    let is_untouched = |square: &Square| {
        scorer
            .changed_fraction(*square)
            .is_some_and(|share| share < MIN_CHANGED_FRACTION)
    };
    let mut claimed: Bitboard = proposal
        .moves
        .iter()
        .flat_map(|legal| legal.from().into_iter().chain([legal.to()]))
        .collect();
    let mut replaced: Bitboard = proposal
        .moves
        .iter()
        .filter(|legal| legal.is_capture())
        .map(|legal| legal.to())
        .collect();
    replaced &= !differing_sides(scorer.earlier(), &proposal.board);
    match proposal.kind {
        Kind::Position => tally.count(
            Event::Analysis,
            proposal.moves.len() * usize::from(from.played.is_some() && !from.has_restarted),
        ),
        Kind::PlayOn => tally.count(Event::PlayOn, proposal.moves.len()),
        Kind::Stay | Kind::Jump => {}
        Kind::Cleared => {
            let tidied = differing_sides(&from.board, &proposal.board);
            tally.count(
                Event::Homed,
                (tidied & proposal.board.occupied()).count().min(MAX_TIDIED),
            );
            tally.count(
                Event::Removed,
                (tidied & !proposal.board.occupied())
                    .count()
                    .min(MAX_TIDIED),
            );
        }
        Kind::HalfMove | Kind::Lifted => claimed |= altered,
        Kind::KingsInCentre(_) => {
            claimed |= altered;
            replaced |= proposal.board.kings() & altered;
            let is_step = |(last, origin): (Move, Origin)| {
                let is_on_its_way = Bitboard::CENTER.contains(last.to()) || !origin.is_certain();
                last.role() == Role::King && !last.is_capture() && is_on_its_way
            };
            let mut struck = from.line.after(proposal.kept).into_iter();
            tally.count(
                Event::KingsStep,
                from.line.cut(proposal.kept).last().is_some_and(is_step),
            );
            tally.count(
                Event::KingsSquareCleared,
                struck.any(|(last, _)| last.is_capture()),
            );
        }
        Kind::Step(step) => {
            claimed |= altered;
            tally.count(
                Event::IllegalInHand,
                !facts.is_clear() && from.excursion().is_none(),
            );
            // A promoted piece that moves as no queen does is likelier to be no queen.
            tally.count(
                Event::Underpromotion,
                from.line.promoted().contains(step.from),
            );
        }
    }
    replaced &= scorer.earlier().occupied() & !scorer.hidden;
    tally.count(Event::HiddenEnd, (claimed & scorer.hidden).count());
    tally.count(
        Event::UntouchedSquare,
        replaced.into_iter().filter(is_untouched).count(),
    );
    tally.count(
        Event::TracelessMove,
        proposal.moves.len().saturating_sub(altered.count()),
    );
    tally
}

fn takeback(from: &Hypothesis, proposal: &Proposal) -> Option<Event> {
    let undone = from.line.len() - proposal.kept;
    let slides_on = || {
        from.line
            .last()
            .zip(proposal.moves.first())
            .is_some_and(|((stop, _), further)| {
                let way = further
                    .from()
                    .map_or(Bitboard::EMPTY, |from| attacks::between(from, further.to()));
                stop.from() == further.from() && way.contains(stop.to()) && !further.is_castle()
            })
    };
    Some(match undone {
        0 => return None,
        _ if matches!(proposal.kind, Kind::KingsInCentre(_)) => return None,
        1 if from.played.is_none() && slides_on() => Event::Slide,
        _ if proposal.is_misread => Event::Misread,
        1 if from.rewound_from.is_some() || from.played.is_some() => Event::FurtherTakeback,
        1 => Event::Takeback,
        _ => Event::WindBack,
    })
}

fn event_of_kind(from: &Hypothesis, proposal: &Proposal, facts: &Facts) -> Option<Event> {
    Some(match (proposal.kind, &from.activity) {
        (Kind::Position, Activity::MidMove { .. })
            if !differing(&proposal.board, &from.line.placement()).intersects(from.disorder()) =>
        {
            Event::PutBack
        }
        (Kind::Position, Activity::KingsInCentre) => Event::KingsPutBack,
        (Kind::Stay, Activity::MidMove { has_hand: true }) if !facts.has_hand() => Event::LetGo,
        (Kind::Position | Kind::Stay | Kind::PlayOn, _) | (Kind::Cleared, Activity::Clearing) => {
            return None;
        }
        (Kind::HalfMove | Kind::Lifted, _) if facts.has_hand() => Event::InHand,
        (Kind::HalfMove, _) => Event::HalfMove,
        (Kind::Lifted, _) => Event::Lifted,
        (Kind::KingsInCentre(_), Activity::OffRules(_))
            if (from.disorder() & from.board.occupied()).is_subset(from.board.kings()) =>
        {
            Event::Finish
        }
        (Kind::KingsInCentre(_), _) => Event::KingsInCentre,
        (Kind::Step(step), Activity::OffRules(excursion)) => {
            let is_in_turn =
                step.piece.color == excursion.turn() && step.is_pseudo_legal(&excursion.board());
            if is_in_turn {
                Event::StepInTurn
            } else {
                Event::StrayStep
            }
        }
        (Kind::Step(_), _) => Event::IllegalMove,
        (Kind::Cleared, _) => Event::BeginClearing,
        (Kind::Jump, Activity::OffRules(excursion)) if !excursion.is_followed => Event::Rearranged,
        (Kind::Jump, _) => Event::Jump,
    })
}

/// Whether a proposal is the second half of a move, or of taking one back.
fn finishes_move(from: &Hypothesis, proposal: &Proposal) -> bool {
    let (line, is_mid_move) = (
        &from.line,
        matches!(from.activity, Activity::MidMove { .. }),
    );
    let is_half = |before: &Line, legal: Move| {
        // From above, a lifted king or rook may be all that shows of their swap.
        let is_swap = swapped_by_castling(legal)
            .is_some_and(|squares| from.disorder().intersects(Bitboard::from_iter(squares)));
        is_mid_move && (is_swap || halves(before, legal).contains(&from.board))
    };
    proposal.kind == Kind::Position
        && match (
            line.len() - proposal.kept,
            proposal.moves.first(),
            line.parent().zip(line.last()),
        ) {
            (0, Some(first), _) => {
                is_half(line, *first)
                    || (is_mid_move && first.from() == from.disorder().single_square())
            }
            (1, Some(first), Some((_, (last, _)))) => is_half_of_castling(last, *first),
            (1, None, Some((before, (last, _)))) => is_half(before, last),
            _ => false,
        }
}

/// The castling that would only swap a king and a rook, if both squares have changed more than the
/// other pieces have. Their outlines hardly show it.
pub(super) fn swap_seen<S: PlacementScorer>(from: &Hypothesis, scorer: &Scorer<S>) -> Option<Move> {
    let position =
        Some(from.line.position()).filter(|position| position.castles().mode().is_chess960())?;
    let changed = |square| scorer.changed_fraction(square).unwrap_or(0.0);
    position.legal_moves().into_iter().find(|legal| {
        swapped_by_castling(*legal).is_some_and(|[king, rook]| {
            let others = scorer.earlier().occupied().without(king).without(rook);
            let usual = others.into_iter().map(changed).sum::<f32>() / others.count().max(1) as f32;
            changed(king).min(changed(rook)) > MIN_CHANGED_FRACTION + 2.0 * usual
        })
    })
}
