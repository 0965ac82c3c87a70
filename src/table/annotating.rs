//! Storing comments, arrows and variations with a table's games.

use bevy::prelude::*;

use super::desk::Order;
use super::{CommandRefused, GameState, VisionTask};
use crate::game::Annotation;
use crate::tracking::CommandError;

/// Adds to what is said about a game, which stays as it was played. It is saved with the game,
/// and keeps to its move when the tracker revises earlier ones.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct Annotate {
    /// The table.
    pub table: Entity,
    /// The game's number, as in [`GameState::number`].
    pub game: usize,
    /// What to change.
    pub annotation: Annotation,
}

pub(super) fn annotate_games(
    mut requests: MessageReader<Annotate>,
    mut tables: Query<(&mut GameState, Option<&VisionTask>)>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for request in requests.read() {
        let (table, number, annotation) = (request.table, request.game, &request.annotation);
        let Ok((mut state, task)) = tables.get_mut(table) else {
            continue;
        };
        if let Some(inbox) = task.and_then(|task| task.inbox.as_ref()) {
            inbox.order(Order::Annotate(number, annotation.clone()));
            continue;
        }
        let done = match state.numbered_mut(number) {
            Some(game) => game.annotate(annotation).map_err(|error| error.to_string()),
            None => Err(CommandError::NoSuchGame(number).to_string()),
        };
        refusals.write_batch(done.err().map(|reason| CommandRefused { table, reason }));
    }
}
