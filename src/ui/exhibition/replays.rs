//! Loads the games for replays in the background.

use std::sync::Arc;

use bevy::prelude::*;

use super::public_table::{Exposure, LastExposure};
use super::state::ExhibitionState;
use crate::ui::job::Job;
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::config_folder;
use kibitz_ecs::table::GamesFolder;
use kibitz_ecs::table::exhibit::{Act, Repertoire};
use kibitz_game::{Game, Library};

/// The newest saved games, among which replays are chosen: a busy day's, in a few megabytes.
const GAMES_READ: usize = 200;

#[derive(Resource)]
pub(super) struct ReplayLibrary {
    pub repertoire: Repertoire,
    /// The library, unless a task is refreshing it.
    library: Option<Library>,
    reading: Job<(Library, Vec<Arc<Game>>)>,
    was_idle: bool,
}

impl Default for ReplayLibrary {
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
            reading: Job::default(),
            was_idle: false,
        }
    }
}

/// Reads the folder whenever the screen becomes idle, which is well before the next replay.
pub(super) fn read_saved_games(
    mut replays: ResMut<ReplayLibrary>,
    (exhibition, folder, waker): (Res<ExhibitionState>, Res<GamesFolder>, Res<Waker>),
    exposures: Query<&LastExposure>,
) {
    let replays = &mut *replays;
    if let Some((library, games)) = replays.reading.take() {
        replays.repertoire.set_saved(games);
        replays.library = Some(library);
    }
    // The folder has games that a delay still holds back, and warm-ups that are not for the public.
    if exposures.is_empty()
        || exposures
            .iter()
            .any(|exposure| **exposure != Exposure::Open)
    {
        return replays.repertoire.set_saved(Vec::new());
    }
    let is_idle = matches!(exhibition.programme.act(), Act::Wait | Act::Tidy(_));
    let has_become_idle = is_idle && !std::mem::replace(&mut replays.was_idle, true);
    replays.was_idle = is_idle;
    if let Some(folder) = folder
        .0
        .as_ref()
        .filter(|_| has_become_idle && !replays.reading.is_running())
    {
        let mut library = replays
            .library
            .take()
            .unwrap_or_else(|| Library::new(folder).of_newest(GAMES_READ));
        replays.reading = Job::start(&waker, move || {
            library.refresh();
            let games = Repertoire::worthy(&library);
            (library, games)
        });
    }
}
