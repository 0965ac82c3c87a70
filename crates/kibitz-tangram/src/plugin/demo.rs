//! The simulated table, and showing it in place of one at which nobody plays.

use std::time::Duration;

use bevy::prelude::*;

use super::{Figures, NextRound, Play, Puzzle};
use crate::sim::{Layout, Players};
use crate::vision::{Field, Side};
use kibitz_ecs::feed::{CameraFeed, Supply, Waker, lock};
use kibitz_ecs::settings::{Settings, TangramSettings};

/// The made-up teams are quick, so they get their hints sooner and less time.
const DEMO_HINT_SECONDS: f32 = 1.0;
const DEMO_ROUND_SECONDS: f32 = 45.0;

/// Long enough for the slowest made-up team to lay seven pieces and draw its hand back.
const SHORT_DEMO_SECONDS: f64 = 23.0;

/// The table that the screen shows.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnShow {
    /// Its entity, once it has a [`Play`].
    pub table: Option<Entity>,
    /// Whether it stands in for a table at which nobody plays.
    pub is_stand_in: bool,
}

/// Lets the demo take this table's place on the screen while none of its pieces moves, or
/// its camera has yet to come.
#[derive(Component, Default)]
pub struct ReturnsToDemo {
    changes: u64,
    changed_at: Duration,
    stand_in: Option<Entity>,
}

/// A simulated table whose teams race for ever, seen through the same vision as a real one.
pub fn demo_table(figures: &Figures) -> (Puzzle, Supply) {
    let mut puzzle = Puzzle::new(Field::of(&[Side::Left, Side::Right]));
    puzzle.rules = Some(TangramSettings {
        hint_seconds: DEMO_HINT_SECONDS,
        round_seconds: DEMO_ROUND_SECONDS,
        ..default()
    });
    let layouts: Vec<_> = figures.iter().map(|f| Layout::read(&f.to_ron())).collect();
    let output = puzzle.output.clone();
    let target = move |_| layouts.get(lock(&output).target?)?.clone();
    (
        puzzle,
        Supply::frames("Demo", Players::new(fastrand::u64(..), target)),
    )
}

/// A simulated table on which both teams lay the first figure, and that then ends.
pub fn short_demo(figures: &Figures) -> Supply {
    let layout = figures.first().and_then(|f| Layout::read(&f.to_ron()));
    let frames = Players::new(0, move |_| layout.clone());
    Supply::frames(
        "Demo",
        frames.take_while(|frame| frame.at < SHORT_DEMO_SECONDS),
    )
}

pub(super) fn choose_the_table(
    mut real: Query<(Entity, Option<&Play>, &CameraFeed, &mut ReturnsToDemo)>,
    tables: Query<Entity, With<Play>>,
    (figures, settings, waker): (Res<Figures>, Res<Settings>, Res<Waker>),
    time: Res<Time<Real>>,
    mut on_show: ResMut<OnShow>,
    mut rounds: MessageWriter<NextRound>,
    mut commands: Commands,
) {
    let mut choice = OnShow {
        table: tables.iter().min_by_key(|table| table.index()),
        is_stand_in: false,
    };
    for (table, play, feed, mut idle) in &mut real {
        let readings = play.iter().flat_map(|play| &play.readings);
        let changes = readings.map(|reading| reading.changes).sum();
        if std::mem::replace(&mut idle.changes, changes) != changes {
            idle.changed_at = time.elapsed();
            if let Some(demo) = idle.stand_in.take() {
                commands.entity(demo).despawn();
                rounds.write(NextRound(table));
            }
        }
        let idle_seconds = settings.tangram.idle_seconds;
        let is_idle = match play {
            Some(_) => {
                idle_seconds > 0.0
                    && (time.elapsed() - idle.changed_at).as_secs_f32() >= idle_seconds
            }
            // A camera that has never given a picture would leave the screen blank.
            None => feed.state.is_failing(),
        };
        if is_idle && idle.stand_in.is_none() {
            let demo = demo_table(&figures);
            idle.stand_in = Some(commands.spawn(demo).id());
            waker.wake();
        }
        let stand_in = idle.stand_in.filter(|&demo| tables.contains(demo));
        choice = OnShow {
            table: stand_in.or(play.map(|_| table)),
            is_stand_in: stand_in.is_some(),
        };
    }
    on_show.set_if_neq(choice);
}
