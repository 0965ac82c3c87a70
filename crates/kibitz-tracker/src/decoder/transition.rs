//! The hypothesis that a proposal leads to.

use std::sync::Arc;

use kibitz_game::{Ending, Reason};
use shakmaty::{Bitboard, Position};

use super::costs::{CLEAN, STRAINED};
use super::excursion::{Excursion, Step};
use super::hypothesis::{Activity, Hypothesis};
use super::line::{Line, Origin};
use super::observation::Facts;
use super::proposals::{Kind, Proposal};
use super::scorer::Scorer;
use crate::placement::with_squares_of;

/// Pieces that are wound back stand off the rules for a step or two on their way.
const TURNS_OF_WINDING_BACK: usize = 2;
/// Nobody winds back more plies than this between two pictures of a board at rest.
const MAX_UNSEEN_WIND_BACK: usize = 8;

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
        // The board has stood without a move that itself never stood.
        next.rewound_from.take_if(|rewound_from| {
            rewound_from.len() == from.line.len() + 1
                && rewound_from
                    .last()
                    .is_some_and(|(_, origin)| origin.is_held)
        });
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
    if proposal.kind == Kind::Position && next.played.is_none() {
        next.loss = None;
    }
    (next.board, next.picture, next.misfit) = (proposal.board.clone(), facts.number, origin.misfit);
    next.shown = with_squares_of(&proposal.board, &from.shown, scorer.hidden);
    if next.is_at_rest() {
        next.settled = (next.picture, next.shown.clone());
        if next.misfit < STRAINED && next.played.is_none() {
            next.forget_refuted(scorer.hidden);
        }
    }
    next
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
        // The hand may have held the piece there for a while.
        at: if is_better_picture && !now.is_held {
            now.at
        } else {
            old.at
        },
        misfit: old.misfit.min(now.misfit),
        picture: if is_better_picture {
            now.picture
        } else {
            old.picture
        },
        askew: if is_better_picture {
            now.askew
        } else {
            old.askew
        },
        ..old
    };
    before.then(last, origin)
}
