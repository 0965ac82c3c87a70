//! Storing comments, arrows and variations with a table's games.

use std::collections::HashMap;
use std::path::PathBuf;

use bevy::prelude::*;
use jiff::Timestamp;

use super::journal_writer::{JournalWriter, Report};
use super::saved_games::SaveRequest;
use super::task::MAX_CLOSING;
use super::worker::TableCommand;
use super::{CommandRefused, GameState, GamesFolder, SavingFault, VisionTask};
use kibitz_game::{Annotation, Game, Saved, SavedGame, id_of, journals_in};
use kibitz_tracker::tracking::CommandError;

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

/// Makes a table without a camera save each game that is annotated, in the [`GamesFolder`]. A
/// table that is later made from the same games gets those notes back.
#[derive(Component, Default)]
#[require(SavingFault)]
pub struct KeepsNotes(Option<JournalWriter>);

impl KeepsNotes {
    pub(super) fn save(&mut self, writer: &JournalWriter, id: &str, game: &Game) {
        let draft = SaveRequest {
            id: id.to_owned(),
            saved: Saved {
                began: Timestamp::now().as_second(),
                game: game.clone(),
                ..default()
            },
            pictures: Vec::new(),
            journal: None,
            may_exist: true,
        };
        let report = Report {
            drafts: vec![draft],
            released: vec![id.to_owned()],
            ..default()
        };
        self.0.insert(writer.clone()).submit(0, report, &default());
    }
}

impl Drop for KeepsNotes {
    fn drop(&mut self) {
        if let Some(writer) = &self.0 {
            let (saved, wait) = crossbeam_channel::bounded(0);
            let saved = Some(saved);
            writer.submit(0, Report { saved, ..default() }, &default());
            let _ = wait.recv_timeout(MAX_CLOSING);
        }
    }
}

pub(super) fn recall_notes(
    mut tables: Query<&mut GameState, Added<KeepsNotes>>,
    folder: Res<GamesFolder>,
) {
    for mut state in &mut tables {
        let journals = folder.0.iter().flat_map(|folder| journals_in(folder).ok());
        let journals: HashMap<String, PathBuf> = journals
            .flatten()
            .map(|path| (id_of(&path), path))
            .collect();
        for number in 1..=state.number() {
            let journal = state.id_of(number).and_then(|id| journals.get(id));
            match journal.map(|journal| SavedGame::read(journal)) {
                Some(Ok(saved)) => drop(state.numbered_mut(number).map(|game| *game = saved.game)),
                Some(Err(error)) => tracing::warn!("the notes cannot be shown: {error}"),
                None => {}
            }
        }
    }
}

type Annotated<'a> = (
    &'a mut GameState,
    Option<&'a VisionTask>,
    Option<&'a mut KeepsNotes>,
);

pub(super) fn annotate_games(
    mut requests: MessageReader<Annotate>,
    mut tables: Query<Annotated, Without<super::Remote>>,
    writer: Res<JournalWriter>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for request in requests.read() {
        let (table, number, annotation) = (request.table, request.game, &request.annotation);
        let Ok((mut state, task, keeper)) = tables.get_mut(table) else {
            continue;
        };
        if let Some(inbox) = task.and_then(|task| task.inbox.as_ref()) {
            inbox.order(TableCommand::Annotate(number, annotation.clone()));
            continue;
        }
        let id = state.id_of(number).unwrap_or_default().to_owned();
        let Some(game) = state.numbered_mut(number) else {
            let reason = CommandError::NoSuchGame(number).to_string();
            refusals.write(CommandRefused { table, reason });
            continue;
        };
        let done = if game.is_study() {
            game.explore(annotation)
        } else {
            game.annotate(annotation)
        };
        match (done.map_err(|error| error.to_string()), keeper) {
            (Ok(()), Some(mut keeper)) if !id.is_empty() => keeper.save(&writer, &id, game),
            (Ok(()), _) => {}
            (Err(reason), _) => drop(refusals.write(CommandRefused { table, reason })),
        }
    }
}
