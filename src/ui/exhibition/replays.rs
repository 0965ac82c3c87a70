//! Keeps the repertoire stocked, without the screen ever waiting for a disk.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::seats::{TakenFrom, View};
use super::show::Show;
use kibitz_ecs::settings::config_folder;
use kibitz_ecs::table::GamesFolder;
use kibitz_ecs::table::exhibit::{Act, Repertoire};
use kibitz_game::{Game, Library};

/// The newest saved games, among which replays are chosen: a busy day's, in a few megabytes.
const GAMES_READ: usize = 200;

#[derive(Resource)]
pub(super) struct Replays {
    pub repertoire: Repertoire,
    /// The library, unless a task is refreshing it.
    library: Option<Library>,
    reading: Option<Task<(Library, Vec<Arc<Game>>)>>,
    was_resting: bool,
}

impl Default for Replays {
    fn default() -> Self {
        let mut repertoire = Repertoire::default();
        let own = config_folder().map(|folder| folder.join("classics.pgn"));
        if let Some(own) = own.filter(|file| file.exists())
            && let Err(complaint) = repertoire.read_classics(&own)
        {
            tracing::warn!("{complaint}");
        }
        Self {
            repertoire,
            library: None,
            reading: None,
            was_resting: false,
        }
    }
}

/// Reads the folder each time that the screen comes to rest, which is well before the next replay.
pub(super) fn read_saved_games(
    mut replays: ResMut<Replays>,
    (show, folder): (Res<Show>, Res<GamesFolder>),
    views: Query<&TakenFrom>,
) {
    let replays = &mut *replays;
    if let Some((library, games)) = replays.reading.as_mut().and_then(check_ready) {
        replays.repertoire.set_saved(games);
        (replays.library, replays.reading) = (Some(library), None);
    }
    // The folder has games that a delay still holds back, and warm-ups that are not for the public.
    if views.is_empty() || views.iter().any(|view| **view != View::Open) {
        return replays.repertoire.set_saved(Vec::new());
    }
    let is_resting = matches!(show.programme.act(), Act::Wait | Act::Tidy(_));
    let has_come_to_rest = is_resting && !std::mem::replace(&mut replays.was_resting, true);
    replays.was_resting = is_resting;
    if let Some(folder) = folder
        .0
        .as_ref()
        .filter(|_| has_come_to_rest && replays.reading.is_none())
    {
        let mut library = replays
            .library
            .take()
            .unwrap_or_else(|| Library::new(folder).of_newest(GAMES_READ));
        replays.reading = Some(IoTaskPool::get().spawn(async move {
            library.refresh();
            let games = Repertoire::worthy(&library);
            (library, games)
        }));
    }
}
