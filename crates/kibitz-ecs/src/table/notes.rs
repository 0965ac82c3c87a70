//! Comments, arrows and variations at a table without a worker.

use std::collections::HashMap;
use std::path::PathBuf;

use bevy::prelude::*;
use jiff::Timestamp;

use super::journal_writer::{WriteJob, wait_until_saved};
use super::saved_games::SaveRequest;
use super::{GameState, GamesFolder, JournalWriter, Refusal, SavingFault, TableUpdate};
use kibitz_game::{Annotation, Saved, SavedGame, id_of, journals_in};
use kibitz_tracker::tracking::CommandError;

/// Makes a table without a camera save each game that is annotated, in the [`GamesFolder`]. A
/// table that is later made from the same games gets those notes back.
#[derive(Component, Default)]
#[require(SavingFault)]
pub struct KeepsNotes(Option<JournalWriter>);

impl KeepsNotes {
    /// Saves a game, unless it has no id.
    pub(super) fn save(&mut self, writer: &JournalWriter, state: &GameState, number: usize) {
        let id = state.id_of(number).filter(|id| !id.is_empty());
        let Some((id, game)) = id.zip(state.numbered(number)) else {
            return;
        };
        let request = SaveRequest {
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
        self.0.insert(writer.clone()).submit(WriteJob {
            saves: vec![request],
            released: vec![id.to_owned()],
            ..default()
        });
    }
}

impl Drop for KeepsNotes {
    fn drop(&mut self) {
        if let Some(writer) = &self.0 {
            wait_until_saved(|saved| {
                let saved = Some(saved);
                writer.submit(WriteJob { saved, ..default() });
            });
        }
    }
}

pub(super) fn load_notes(
    tables: Query<(Entity, &GameState), Added<KeepsNotes>>,
    folder: Res<GamesFolder>,
    mut commands: Commands,
) {
    for (table, shown) in &tables {
        let journals = folder.0.iter().flat_map(|folder| journals_in(folder).ok());
        let journals: HashMap<String, PathBuf> = journals
            .flatten()
            .map(|path| (id_of(&path), path))
            .collect();
        let mut state = None;
        for (number, id, _) in shown.numbered_games() {
            match journals.get(id).map(|journal| SavedGame::read(journal)) {
                Some(Ok(saved)) => {
                    let state = state.get_or_insert_with(|| shown.clone());
                    if let Some(game) = state.numbered_mut(number) {
                        *game = saved.game;
                    }
                }
                Some(Err(error)) => tracing::warn!("the notes cannot be shown: {error}"),
                None => {}
            }
        }
        TableUpdate { state, ..default() }.apply(table, &mut commands);
    }
}

pub(super) fn annotate(
    mut state: GameState,
    number: usize,
    annotation: &Annotation,
) -> Result<GameState, Refusal> {
    let game = state.numbered_mut(number);
    let game = game.ok_or(CommandError::NoSuchGame(number))?;
    if game.is_study() {
        game.explore(annotation)?;
    } else {
        game.annotate(annotation)?;
    }
    Ok(state)
}
