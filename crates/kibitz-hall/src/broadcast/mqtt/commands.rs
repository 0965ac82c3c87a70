//! What the operator asks of a remote table goes to its recorder.

use std::sync::Arc;

use bevy::prelude::*;

use super::Display;
use super::listener::{Unanswered, send};
use super::requests::NOT_ALLOWED;
use super::wire::{RemoteCommand, Request};
use kibitz_ecs::feed::{OpenSource, lock};
use kibitz_ecs::settings::KeyAction;
use kibitz_ecs::table::{
    ChangeSetup, CommandRefused, GameState, KeyPressed, Refusal, Remote, SelectedTable,
    TableCommand, TableRequests,
};
use kibitz_tracker::tracking::CommandError;

const OFFLINE: &str = "this board's recorder is offline; try again when it is back";
const OWN_CAMERA: &str = "this board's camera is on another computer; choose the source there";

pub(super) fn forward_commands(
    mut requests: TableRequests,
    (mut setups, mut sources): (MessageReader<ChangeSetup>, MessageReader<OpenSource>),
    mut keys: MessageReader<KeyPressed>,
    states: Query<&GameState, With<Remote>>,
    mut display: ResMut<Display>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    let mut commands = Vec::new();
    for ChangeSetup { table, profile } in setups.read().cloned() {
        commands.push((table, Ok(RemoteCommand::SetUp(Box::new(profile)))));
    }
    for (table, command) in requests.read() {
        if let Ok(state) = states.get(table) {
            let order = to_remote(command, state).map_err(|refusal| refusal.to_string());
            commands.extend(order.transpose().map(|order| (table, order)));
        }
    }
    for &KeyPressed { table, action } in keys.read() {
        // These three would act on the recorder's own screen or printer.
        if !matches!(
            action,
            KeyAction::SetUp | KeyAction::Print | KeyAction::Lichess
        ) {
            commands.push((table, Ok(RemoteCommand::Key(action))));
        }
    }
    for OpenSource { source, .. } in sources.read() {
        commands.push((*source, Err(OWN_CAMERA.to_owned())));
    }
    for (table, order) in commands {
        let send = |order| display.request(table, order).map_err(|e| e.to_string());
        if states.contains(table)
            && let Err(reason) = order.and_then(send)
        {
            refusals.write(CommandRefused::new(table, reason));
        }
    }
}

/// A command as it is sent, if it can be. A game goes by its id, since its number may change.
fn to_remote(command: TableCommand, state: &GameState) -> Result<Option<RemoteCommand>, Refusal> {
    let id = |number| {
        let id = state.id_of(number).map(String::from);
        id.ok_or(CommandError::NoSuchGame(number))
    };
    Ok(Some(match command {
        TableCommand::Correct(game, correction) => RemoteCommand::Correct {
            game: id(game)?,
            correction,
        },
        TableCommand::SetTags(game, tags) => RemoteCommand::SetTags {
            game: game.map(id).transpose()?,
            tags,
        },
        TableCommand::Annotate(game, annotation) => {
            let Some(before) = state.numbered(game) else {
                return Ok(None);
            };
            let mut after = before.clone();
            after.annotate(&annotation)?;
            RemoteCommand::Annotate {
                game: id(game)?,
                before: Arc::new(before.clone()),
                after: Arc::new(after),
            }
        }
        TableCommand::Clock(input) => RemoteCommand::Clock(input),
        _ => return Ok(None),
    }))
}

impl Display {
    /// A table's recorder and its number there, if that recorder takes commands.
    pub(super) fn recorder_of(&self, table: Entity) -> Result<(String, usize), &'static str> {
        let found = self.boards.iter().find(|(_, shown)| shown.0 == table);
        let (&number, (_, remote)) = found.filter(|found| found.1.1.is_online).ok_or(OFFLINE)?;
        if remote.board.takes_commands {
            Ok((remote.board.recorder.clone(), number))
        } else {
            Err(NOT_ALLOWED)
        }
    }

    pub(super) fn request(
        &mut self,
        table: Entity,
        order: RemoteCommand,
    ) -> Result<(), &'static str> {
        let (recorder, board) = self.recorder_of(table)?;
        self.requests += 1;
        let request = Request {
            display: self.name.clone(),
            id: self.requests,
            board,
            order,
        };
        let mut shared = lock(&self.shared);
        send(&self.link.0, &recorder, &request);
        shared.unanswered.push(Unanswered {
            recorder,
            request,
            tries: 0,
        });
        Ok(())
    }
}

pub(super) fn watch_selected_camera(selected: Res<SelectedTable>, display: Res<Display>) {
    lock(&display.shared).watched = selected.0.and_then(|table| display.recorder_of(table).ok());
}
