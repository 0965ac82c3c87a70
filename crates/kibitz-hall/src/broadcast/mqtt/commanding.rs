//! What the operator asks of a remote table goes to its recorder.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Display;
use super::listener::{Unanswered, send};
use super::requests::NOT_ALLOWED;
use super::wire::{Order, Request};
use kibitz_ecs::feed::{OpenSource, lock};
use kibitz_ecs::table::{
    Annotate, ChangeSetup, ClockEvent, CommandRefused, GameCommand, GameState, Remote,
    SelectedTable, SetTags,
};
use kibitz_tracker::tracking::CommandError;

const OFFLINE: &str = "this board's recorder is offline; try again when it is back";
const OWN_CAMERA: &str = "this board's camera is on another computer; choose the source there";

#[derive(SystemParam)]
pub(super) struct Wishes<'w, 's> {
    corrections: MessageReader<'w, 's, GameCommand>,
    tags: MessageReader<'w, 's, SetTags>,
    setups: MessageReader<'w, 's, ChangeSetup>,
    clocks: MessageReader<'w, 's, ClockEvent>,
    notes: MessageReader<'w, 's, Annotate>,
    sources: MessageReader<'w, 's, OpenSource>,
}

pub(super) fn forward_commands(
    mut wishes: Wishes,
    states: Query<&GameState, With<Remote>>,
    mut display: ResMut<Display>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    let id = |table, number: usize| {
        let state = states.get(table).ok();
        let id = state
            .and_then(|state| state.id_of(number))
            .map(String::from);
        id.ok_or_else(|| CommandError::NoSuchGame(number).to_string())
    };
    let mut forward = |table, order: Result<Order, String>| {
        let sent = |order| display.request(table, order).map_err(String::from);
        if states.contains(table)
            && let Err(reason) = order.and_then(sent)
        {
            refusals.write(CommandRefused::new(table, reason));
        }
    };
    for ChangeSetup { table, profile } in wishes.setups.read().cloned() {
        forward(table, Ok(Order::SetUp(Box::new(profile))));
    }
    for SetTags { table, game, tags } in wishes.tags.read().cloned() {
        let game = game.map(|number| id(table, number)).transpose();
        forward(table, game.map(|game| Order::SetTags { game, tags }));
    }
    for GameCommand {
        table,
        game,
        correction,
    } in wishes.corrections.read().cloned()
    {
        forward(
            table,
            id(table, game).map(|game| Order::Correct { game, correction }),
        );
    }
    for Annotate {
        table,
        game,
        annotation,
    } in wishes.notes.read()
    {
        let Some(before) = states
            .get(*table)
            .ok()
            .and_then(|state| state.numbered(*game))
        else {
            continue;
        };
        let (before, mut after) = (Arc::new(before.clone()), before.clone());
        let noted = after
            .annotate(annotation)
            .map_err(|error| error.to_string());
        let (game, after) = (noted.and_then(|()| id(*table, *game)), Arc::new(after));
        forward(
            *table,
            game.map(|game| Order::Annotate {
                game,
                before,
                after,
            }),
        );
    }
    for OpenSource { source, .. } in wishes.sources.read() {
        forward(*source, Err(OWN_CAMERA.to_owned()));
    }
    for ClockEvent { table, input } in wishes.clocks.read().cloned() {
        forward(table, Ok(Order::Clock(input)));
    }
}

impl Display {
    /// A table's recorder and its number there, if that would obey.
    pub(super) fn recorder_of(&self, table: Entity) -> Result<(String, usize), &'static str> {
        let found = self.boards.iter().find(|(_, shown)| shown.0 == table);
        let (&number, (_, showing)) = found.filter(|found| found.1.1.is_online).ok_or(OFFLINE)?;
        if showing.board.takes_commands {
            Ok((showing.board.recorder.clone(), number))
        } else {
            Err(NOT_ALLOWED)
        }
    }

    pub(super) fn request(&mut self, table: Entity, order: Order) -> Result<(), &'static str> {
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
