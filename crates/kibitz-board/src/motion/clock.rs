//! A board's own time, which stands still while its script is paused.

use bevy::prelude::*;
use shakmaty::uci::UciMove;

use super::{Animations, Journey, MoveFacts};
use crate::shown::MainBoard;
use crate::{ScriptPlayer, centre};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::Place;

/// When a move begins, in the board's seconds, and how many times slower than usual it is.
#[derive(Debug, Clone, Copy)]
pub(super) struct MoveTiming {
    pub began: f64,
    pub slowness: f32,
    /// Whether a script has set it, so that it must not wait for a slow computer.
    pub is_scripted: bool,
}

#[derive(Component, Default)]
pub(crate) struct BoardClock {
    pub(super) now: f64,
    pub(super) is_paused: bool,
    /// That of this update's move, if a script makes it.
    scheduled: Option<MoveTiming>,
}

impl BoardClock {
    /// Says that this update's move began so many seconds ago.
    pub fn schedule_move(&mut self, seconds_ago: f64, slowness: f32) {
        self.scheduled = Some(MoveTiming {
            began: self.now - seconds_ago,
            slowness,
            is_scripted: true,
        });
    }

    pub(super) fn move_timing(&self) -> MoveTiming {
        self.scheduled.unwrap_or(MoveTiming {
            began: self.now,
            slowness: 1.0,
            is_scripted: false,
        })
    }
}

pub(super) fn advance_clocks(
    mut clocks: Query<(&mut BoardClock, Has<MainBoard>)>,
    (time, player): (Res<Time<Real>>, Res<ScriptPlayer>),
) {
    for (mut clock, is_main) in &mut clocks {
        (clock.is_paused, clock.scheduled) = (is_main && player.holds_time_still(), None);
        if !clock.is_paused {
            clock.now += time.delta_secs_f64();
        }
    }
}

/// How much longer than a plain move the step between two plies of a game takes, by its animation.
pub(crate) fn extra_seconds(place: &Place, from: usize, to: usize, world: &World) -> f32 {
    /// A captured piece leaves the board in the time of a second move.
    const MOVES_IN_A_CAPTURE: f32 = 2.0;
    let line = |ply: usize| {
        let moves = place.game.plies[..ply].iter().map(|ply| ply.uci);
        (place.game.start.position().clone(), moves.collect())
    };
    let settings = world.resource::<Settings>();
    let usual = settings.move_seconds * f32::from(!settings.reduced_motion);
    let facts = MoveFacts::between(&line(from), &line(to), place).filter(|_| usual > 0.0);
    let (
        Some(
            facts @ MoveFacts {
                piece: Some(piece), ..
            },
        ),
        UciMove::Normal {
            from: start,
            to: end,
            ..
        },
    ) = (facts, place.game.plies[from.min(to)].uci)
    else {
        return 0.0;
    };
    let [from, to] = if from < to {
        [start, end]
    } else {
        [end, start]
    }
    .map(centre);
    let seconds = world.resource::<Animations>().seconds(
        &Journey {
            piece,
            from,
            to,
            facts,
        },
        usual,
    );
    MOVES_IN_A_CAPTURE * (seconds - usual).max(0.0)
}
