//! The one way into a table: each request becomes a [`TableCommand`], and goes to what feeds the table.

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use crossbeam_channel::Sender;

use super::cursor_pictures::PictureReply;
use super::notes::annotate;
use super::task::WorkerFactory;
use super::{
    Annotate, ClockEvent, DoubtPictures, GameCommand, GameState, JournalWriter, KeepsNotes,
    OpenSavedGame, Opponent, PlayedOnScreen, Refusal, Remote, SetTags, Table, TableUpdate,
    VisionTask,
};
use crate::settings::{KeyAction, Presses};
use kibitz_game::Annotation;
use kibitz_tracker::tracking::{ClockInput, Correction, TrackerOptions};

/// What a table is asked to do. A `usize` is a game's number, unless it says otherwise.
pub enum TableCommand {
    Correct(usize, Correction),
    Annotate(usize, Annotation),
    /// Set the tags of a game, or of all from now on.
    SetTags(Option<usize>, Vec<(String, String)>),
    Clock(ClockInput),
    /// Make the game in this journal the current one.
    Open(PathBuf),
    /// Do what a key is bound to.
    Key(KeyAction),
    /// Press these keys as the next source reaches their stamps.
    Presses(Presses),
    /// Use these options from now on.
    SetOptions(Box<TrackerOptions>),
    /// Use these options from the next source on.
    SetNextOptions(Box<TrackerOptions>),
    /// Reply with the pictures of a game and a ply.
    GetPictures(usize, usize, PictureReply),
    /// Finish the game, and drop the sender once all is saved.
    Close(Sender<()>),
}

/// Reads the published messages as commands.
#[derive(SystemParam)]
pub struct TableRequests<'w, 's> {
    journals: MessageReader<'w, 's, OpenSavedGame>,
    tags: MessageReader<'w, 's, SetTags>,
    notes: MessageReader<'w, 's, Annotate>,
    corrections: MessageReader<'w, 's, GameCommand>,
    clocks: MessageReader<'w, 's, ClockEvent>,
}

impl TableRequests<'_, '_> {
    pub fn read(&mut self) -> Vec<(Entity, TableCommand)> {
        let mut all = Vec::new();
        for OpenSavedGame { table, journal } in self.journals.read().cloned() {
            all.push((table, TableCommand::Open(journal)));
        }
        for SetTags { table, game, tags } in self.tags.read().cloned() {
            all.push((table, TableCommand::SetTags(game, tags)));
        }
        for m in self.notes.read().cloned() {
            all.push((m.table, TableCommand::Annotate(m.game, m.annotation)));
        }
        for m in self.corrections.read().cloned() {
            all.push((m.table, TableCommand::Correct(m.game, m.correction)));
        }
        for ClockEvent { table, input } in self.clocks.read().cloned() {
            all.push((table, TableCommand::Clock(input)));
        }
        all
    }
}

/// Runs the commands one by one, so that each sees what the one before it has done. The commands of
/// a remote table are read again by the code that sends them to its recorder. A journal is a file of
/// this computer, so it is opened here.
pub(super) fn pass_commands(
    mut requests: TableRequests,
    remote: Query<(), With<Remote>>,
    mut commands: Commands,
) {
    for (table, command) in requests.read() {
        if !remote.contains(table) || matches!(command, TableCommand::Open(_)) {
            commands.run_system_cached_with(run_command, (table, command));
        }
    }
}

fn run_command(
    In((table, command)): In<(Entity, TableCommand)>,
    tables: Query<(&Table, Option<&VisionTask>)>,
    workers: WorkerFactory,
    mut local: LocalTables,
    mut commands: Commands,
) {
    match (tables.get(table), command) {
        (Ok((_, Some(task))), command) if task.worker.is_some() => task.send(command),
        // Only a tracker can correct a saved game, so its table gets a worker.
        (Ok((number, _)), command @ TableCommand::Open(_)) => {
            let mut task = VisionTask::default();
            workers.start(&mut task, number, None).send(command);
            let components = (task, DoubtPictures::default());
            commands.entity(table).insert(components);
        }
        (_, command) => {
            let update = local.run(table, command).unwrap_or_else(TableUpdate::from);
            update.apply(table, &mut commands);
        }
    }
}

/// Tables without a worker: the games of a file, a game against an engine, or an app's own.
#[derive(SystemParam)]
struct LocalTables<'w, 's> {
    states: Query<'w, 's, (&'static GameState, Option<&'static Opponent>)>,
    keeps_notes: Query<'w, 's, &'static mut KeepsNotes>,
    on_screen: Query<'w, 's, (), With<PlayedOnScreen>>,
    writer: Res<'w, JournalWriter>,
}

impl LocalTables<'_, '_> {
    fn run(&mut self, table: Entity, command: TableCommand) -> Result<TableUpdate, Refusal> {
        match (command, self.states.get(table)) {
            (TableCommand::Correct(game, correction), Ok((state, Some(opponent)))) => {
                opponent.correct(state.clone(), game, &correction)
            }
            // An app that plays on the screen reads its corrections itself.
            (TableCommand::Correct(..), _) if !self.on_screen.contains(table) => {
                Err(Refusal::NoCamera)
            }
            (TableCommand::Annotate(game, annotation), Ok((state, _))) => {
                let state = annotate(state.clone(), game, &annotation)?;
                if let Ok(mut notes) = self.keeps_notes.get_mut(table) {
                    notes.save(&self.writer, &state, game);
                }
                Ok(state.into())
            }
            (TableCommand::SetTags(..), _) => Err(Refusal::NoGame),
            _ => Ok(TableUpdate::default()),
        }
    }
}
