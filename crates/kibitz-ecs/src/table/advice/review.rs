//! Reviewing a whole game, and saving the review with it.

use std::sync::Arc;

use bevy::prelude::*;

use super::Engines;
use super::follow::TableLines;
use crate::table::{Annotate, GameState, Table, Waker};
use kibitz_engine::{Analysis, Review};
use kibitz_game::Annotation;

/// Has a game reviewed, in place of any other of its table. The game then has an `[%eval]` on each
/// move, marks with better lines and each side's accuracy. An earlier review is replaced.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReviewGame {
    /// The table.
    pub table: Entity,
    /// The game's number, as in [`GameState::number`].
    pub game: usize,
}

/// Ends a table's review, and leaves its game as it was.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct StopReview {
    /// The table.
    pub table: Entity,
}

/// On a table while one of its games is being reviewed.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewProgress {
    /// The game's number.
    pub game: usize,
    /// How many positions have been searched.
    pub done: usize,
    /// How many there are. Moves that are played meanwhile are included.
    pub total: usize,
}

pub(super) fn begin_reviews(
    mut requests: MessageReader<ReviewGame>,
    mut stops: MessageReader<StopReview>,
    tables: Query<(), With<Table>>,
    mut commands: Commands,
) {
    for request in requests.read().filter(|r| tables.contains(r.table)) {
        commands.entity(request.table).try_insert(ReviewProgress {
            game: request.game,
            done: 0,
            total: 0,
        });
    }
    for stop in stops.read().filter(|stop| tables.contains(stop.table)) {
        commands.entity(stop.table).try_remove::<ReviewProgress>();
    }
}

pub(super) fn follow_reviews(
    mut tables: Query<(Entity, &GameState, &TableLines, &mut ReviewProgress)>,
    engines: Res<Engines>,
    waker: Res<Waker>,
    mut annotations: MessageWriter<Annotate>,
    mut commands: Commands,
) {
    for (table, state, lines, mut progress) in &mut tables {
        if let Some((game, game_line)) = state.numbered(progress.game).zip(lines.reviewed.as_ref())
        {
            let scheduler = engines.pool.scheduler();
            let found = game_line
                .keys
                .iter()
                .filter_map(|key| scheduler.cache.for_review(key));
            let found: Vec<Arc<Analysis>> = found.cloned().collect();
            drop(scheduler);
            let (done, total) = (found.len(), game_line.keys.len());
            if done < total {
                progress.set_if_neq(ReviewProgress {
                    done,
                    total,
                    ..*progress
                });
                continue;
            }
            let analyses: Vec<Analysis> = found.into_iter().map(Arc::unwrap_or_clone).collect();
            let mut after = game.clone();
            Review::write_into(&mut after, &analyses);
            annotations.write(Annotate {
                table,
                game: progress.game,
                annotation: Annotation::Review {
                    before: Arc::new(game.clone()),
                    after: Arc::new(after),
                },
            });
            // It is read in the next update.
            waker.wake();
        }
        commands.entity(table).try_remove::<ReviewProgress>();
    }
}
