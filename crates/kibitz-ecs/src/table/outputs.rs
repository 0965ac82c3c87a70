//! Saved games in the ECS: opening one, naming the players, and the warning when a disk fails.

use std::path::PathBuf;

use bevy::prelude::*;

use super::systems::Inboxes;
use super::worker::TableCommand;
use super::{CommandRefused, DoubtPictures, Table, VisionTask};
use crate::feed::lock;
use crate::table::journal_writer::SavingStatus;

/// The folder in which the tables' games are saved, for a [`Library`](kibitz_game::Library).
/// It is there from the first update on.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq)]
pub struct GamesFolder(pub Option<PathBuf>);

/// Why games are not being saved, for as long as that lasts: one line with the cause and the way
/// out. Nothing is lost meanwhile, unless the program ends.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
pub struct SavingFault(pub Option<String>);

/// Makes a saved game a table's current one, to be looked at and corrected. The corrections go to
/// its journal. The table needs no camera, and one that it has must not be playing.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct OpenSavedGame {
    /// The table.
    pub table: Entity,
    /// The game's journal, as in [`SavedGame::journal`](kibitz_game::SavedGame::journal).
    pub journal: PathBuf,
}

/// Sets PGN tags such as `White`, `WhiteElo` and `Event`.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct SetTags {
    /// The table.
    pub table: Entity,
    /// One game's number, or `None` for the game being played and all that follow it.
    pub game: Option<usize>,
    /// Names and values. An empty value removes its tag, and tags that are not named stay.
    pub tags: Vec<(String, String)>,
}

pub(super) fn open_saved_games(
    mut requests: MessageReader<OpenSavedGame>,
    mut tables: Query<(&Table, Option<&mut VisionTask>)>,
    inboxes: Inboxes,
    mut commands: Commands,
) {
    let mut new: Vec<(Entity, VisionTask)> = Vec::new();
    for OpenSavedGame { table, journal } in requests.read() {
        let Ok((place, task)) = tables.get_mut(*table) else {
            continue;
        };
        let order = TableCommand::Open(journal.clone());
        match (task, new.iter_mut().find(|new| new.0 == *table)) {
            (Some(mut task), _) => inboxes.of(place, &mut task).order(order),
            (None, Some((_, task))) => inboxes.of(place, task).order(order),
            (None, None) => {
                let mut task = VisionTask::default();
                inboxes.of(place, &mut task).order(order);
                new.push((*table, task));
            }
        }
    }
    for (table, task) in new {
        commands
            .entity(table)
            .insert((task, DoubtPictures::default()));
    }
}

pub(super) fn pass_tags(
    mut requests: MessageReader<SetTags>,
    tasks: Query<&VisionTask>,
    remote: Query<(), With<super::Remote>>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    let own = requests.read().filter(|r| !remote.contains(r.table));
    for SetTags { table, game, tags } in own.cloned() {
        match tasks.get(table).ok().and_then(|task| task.inbox.as_ref()) {
            Some(inbox) => inbox.order(TableCommand::SetTags(game, tags)),
            None => drop(refusals.write(CommandRefused {
                table,
                reason: "this board has no game; give it a camera, or open a saved game".to_owned(),
            })),
        }
    }
}

pub(super) fn show_saving_faults(status: Res<SavingStatus>, mut tables: Query<&mut SavingFault>) {
    let fault = SavingFault(lock(&status.0).fault.clone());
    for mut shown in &mut tables {
        shown.set_if_neq(fault.clone());
    }
}
