//! Messages for check, mate and the game's end, in time with the animation.

use bevy::prelude::*;
use shakmaty::{Color, Square};

use crate::shown::Shown;
use crate::{Figure, MoveKind};
use kibitz_game::Ending;

/// A move that gives check, and does not mate, has landed.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct KingChecked {
    /// The side that is in check.
    pub side: Color,
    /// Its king's square.
    pub square: Square,
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
}

/// A move that mates has landed.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct KingMated {
    /// The side that is mated.
    pub side: Color,
    /// Its king's square.
    pub square: Square,
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
}

/// The board has come to the end of a game that has a result, in play or in a replay.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EndingShown {
    /// The result, and how it came about.
    pub ending: Ending,
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
}

/// The placement and the ending that a board has last announced.
#[derive(Component, Default)]
pub(crate) struct Announced(shakmaty::Board, Option<Ending>);

pub(crate) fn announce(
    mut boards: Query<(&Shown, &mut Announced)>,
    figures: Query<&Figure>,
    (mut checks, mut mates): (MessageWriter<KingChecked>, MessageWriter<KingMated>),
    mut endings: MessageWriter<EndingShown>,
) {
    for (shown, mut announced) in &mut boards {
        let (board, placement, facts) = (shown.board, &shown.diagram.board, shown.facts);
        if figures
            .iter()
            .any(|it| it.board() == board && it.is_landing())
        {
            continue;
        }
        let has_moved = std::mem::replace(&mut announced.0, placement.clone()) != *placement;
        if let Some(side) = facts.piece.map(|mover| !mover.color)
            && let Some(square) = placement.king_of(side)
            && has_moved
            && facts.kind == MoveKind::Move
        {
            mates.write_batch(facts.is_mate.then_some(KingMated {
                side,
                square,
                board,
            }));
            let is_check = facts.is_check && !facts.is_mate;
            checks.write_batch(is_check.then_some(KingChecked {
                side,
                square,
                board,
            }));
        }
        if std::mem::replace(&mut announced.1, shown.ending) != shown.ending {
            endings.write_batch(shown.ending.map(|ending| EndingShown { ending, board }));
        }
    }
}
