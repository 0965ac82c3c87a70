//! The events that a proposal assumes, and the hypothesis that it leads to.

use std::sync::Arc;

use kibitz_game::{Ending, Reason};
use shakmaty::{Bitboard, Move, Position, Role, Square, attacks};

use super::costs::{CLEAN, Event, Tally};
use super::excursion::{Excursion, Step};
use super::hypothesis::{Activity, Alternative, Hypothesis};
use super::line::{Line, Origin};
use super::observation::Facts;
use super::proposals::{
    Kind, Proposal, events_of_move, halves, is_half_of_castling, swapped_by_castling,
};
use super::scorer::Scorer;
use crate::placement::{PlacementScorer, differing, differing_sides, with_squares_of};

/// The share of a piece's outline that changes when another takes its place, at the least.
const MIN_CHANGED_FRACTION: f32 = 0.08;
/// Tidying more pieces between two pictures is no less likely.
const MAX_TIDIED: usize = 2;
/// Pieces that are wound back stand off the rules for a step or two on their way.
const TURNS_OF_WINDING_BACK: usize = 2;
/// Nobody winds back more plies than this between two pictures of a board at rest.
const MAX_UNSEEN_WIND_BACK: usize = 8;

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
            let last = from.line.cut(proposal.kept).last();
            tally.count(
                Event::KingsStep,
                last.is_some_and(|(last, _)| {
                    last.role() == Role::King && Bitboard::CENTER.contains(last.to())
                }),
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

/// The hypothesis that a proposal leads to, at its old cost. `origin` is that of its moves.
pub(super) fn successor<S>(
    from: &Hypothesis,
    proposal: &Proposal,
    scorer: &Scorer<S>,
    facts: &Facts,
    origin: Origin,
) -> Hypothesis {
    let mut next = from.clone();
    if facts.follows_pause {
        next.has_paused = true;
        // A move that has stood is no piece on its way back.
        next.rewound_from
            .take_if(|rewound_from| !from.line.leads_to(rewound_from));
    }
    let mut excursion = from.excursion().cloned().map(|mut excursion| {
        excursion.has_stood |= facts.follows_pause && !excursion.is_setting_up();
        excursion
    });
    let undone = from.line.len() - proposal.kept;
    if proposal.is_misread {
        next.line = from.line.cut(proposal.kept).clone();
    } else if undone > 0 {
        next.take_back(proposal.kept);
        if undone > MAX_UNSEEN_WIND_BACK
            && from.is_at_rest()
            && from.played.is_none()
            && proposal.kept > 0
        {
            next.loss.get_or_insert_with(|| "the board jumped back to an early position, so another game may be in the variations".into());
        }
    } else {
        next.line = confirmed(
            &from.line,
            proposal,
            if facts.is_clear() {
                scorer.hidden
            } else {
                scorer.near_hand | scorer.hidden
            },
            origin,
        );
    }
    let extended = |line: &Line| {
        proposal
            .moves
            .iter()
            .fold(line.clone(), |line, legal| line.then(*legal, origin))
    };
    let leaves_rules = |next: &Hypothesis| {
        let mut excursion = Excursion::from(
            next.line.position(),
            next.played.is_some() || next.ending().is_some() || from.is_cleared(),
        );
        if !matches!(from.activity, Activity::AtRest | Activity::MidMove { .. }) {
            excursion.stand_on(from.board.clone(), from.is_followed());
        }
        excursion
    };
    let is_on_line = proposal.kind == Kind::Position
        || !proposal.moves.is_empty()
        || matches!(from.activity, Activity::AtRest | Activity::MidMove { .. });
    let activity = match proposal.kind {
        Kind::Position | Kind::HalfMove | Kind::Lifted if is_on_line => {
            if !proposal.moves.is_empty() {
                next.advance(extended(&next.line));
            }
            Some(if proposal.kind == Kind::Position {
                Activity::AtRest
            } else {
                Activity::MidMove {
                    has_hand: facts.has_hand(),
                }
            })
        }
        Kind::Position | Kind::HalfMove | Kind::Lifted | Kind::Stay => match from.activity {
            Activity::OffRules(_) => None,
            Activity::MidMove { has_hand } => Some(Activity::MidMove {
                has_hand: has_hand && facts.has_hand(),
            }),
            _ => Some(from.activity.clone()),
        },
        Kind::KingsInCentre(result) => {
            next.played = Some(next.line.clone());
            next.declared = Some(Ending {
                result,
                reason: Reason::KingsInCentre,
            });
            Some(Activity::KingsInCentre)
        }
        Kind::Cleared => Some(Activity::Clearing),
        Kind::Step(step) => {
            if let Some(excursion) = &mut excursion {
                let before = excursion.board();
                let gone = step.made_on(&before).occupied() & !proposal.board.occupied();
                let lifts = gone
                    .into_iter()
                    .filter_map(|at| Step::on(&before, at, None));
                lifts.for_each(|lift| excursion.take(lift));
            }
            excursion
                .get_or_insert_with(|| leaves_rules(&next))
                .take(step);
            None
        }
        Kind::Jump => {
            excursion
                .get_or_insert_with(|| leaves_rules(&next))
                .jump_to(proposal.board.clone());
            None
        }
        Kind::PlayOn => {
            if let Some(excursion) = &mut excursion
                && let Some(resumed) = &excursion.resumed
            {
                excursion.play_on(extended(resumed));
            }
            None
        }
    };
    match (activity, excursion) {
        (Some(activity), excursion) => {
            let is_loss = |excursion: &Excursion| match activity {
                Activity::Clearing => true,
                _ => {
                    undone > 0
                        && next.played.is_some()
                        && (proposal.kept == 0 || excursion.turns > TURNS_OF_WINDING_BACK)
                }
            };
            let loss = excursion.filter(|excursion| excursion.is_loss() && is_loss(excursion));
            next.loss = next
                .loss
                .take()
                .or(loss.map(|excursion| excursion.reason().into()));
            next.activity = activity;
        }
        (None, Some(excursion)) => next.activity = Activity::OffRules(Arc::new(excursion)),
        (None, None) => {}
    }
    if is_altered_in_hand(from, proposal, facts) {
        next.remember(Alternative {
            line: from.line.clone(),
            declared: None,
            rejoins_at: from.line.len(),
            gap: Event::InHand.cost(),
            tally: Tally::default(),
        });
    }
    if proposal.kind == Kind::Position && next.played.is_none() {
        next.loss = None;
    }
    (next.board, next.picture, next.misfit) = (proposal.board.clone(), facts.number, origin.misfit);
    next.shown = with_squares_of(&proposal.board, &from.shown, scorer.hidden);
    if next.is_at_rest() {
        next.settled = (next.picture, next.shown.clone());
    }
    next
}

/// Whether a move that has stood in plain view gets another end in a picture that a hand may spoil.
fn is_altered_in_hand(from: &Hypothesis, proposal: &Proposal, facts: &Facts) -> bool {
    let is_same_piece = |((old, origin), new): ((Move, Origin), &Move)| {
        !origin.is_held && old.from() == new.from() && old.is_castle() == new.is_castle()
    };
    !facts.is_clear()
        && (from.has_paused || facts.follows_pause)
        && from.played.is_none()
        && from.is_at_rest()
        && proposal.kept + 1 == from.line.len()
        && (from.line.last().zip(proposal.moves.first())).is_some_and(is_same_piece)
}

/// A line whose last move, if it was seen while a hand was at work, has been seen once more.
fn confirmed(line: &Line, proposal: &Proposal, unseen: Bitboard, now: Origin) -> Line {
    let Some((before, (last, old))) = line
        .parent()
        .zip(line.last())
        .filter(|(_, (_, origin))| origin.is_held)
    else {
        return line.clone();
    };
    let stays = proposal.moves.is_empty();
    let is_there =
        proposal.board.color_at(last.to()) == line.position().board().color_at(last.to());
    let is_held =
        stays && (!is_there || unseen.contains(last.to()) || (now.is_held && now.misfit > CLEAN));
    let is_better_picture =
        stays && !is_held && old.together == 1 && proposal.kind == Kind::Position;
    let origin = Origin {
        is_held,
        misfit: old.misfit.min(now.misfit),
        picture: if is_better_picture {
            now.picture
        } else {
            old.picture
        },
        is_askew: if is_better_picture {
            now.is_askew
        } else {
            old.is_askew
        },
        ..old
    };
    before.then(last, origin)
}
