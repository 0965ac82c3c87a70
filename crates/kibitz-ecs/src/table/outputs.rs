//! Where games and events are saved, and the warning when that fails.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::OutputError;
use super::events_file::EventsFile;
use super::saved_games::SavedGames;
use crate::feed::lock;
use kibitz_game::{Game, PictureCap};

/// Where the tables' games and events are written. Insert it before the first update; by default
/// nothing is written.
#[derive(Resource, Default)]
pub struct Outputs {
    pub(super) events: Option<EventsFile>,
    pub(super) games: SavedGames,
}

impl Outputs {
    /// Writes each event to this file as a line of JSON. An earlier events file is replaced, and
    /// any other file is refused.
    pub fn with_events(mut self, file: &Path) -> Result<Self, OutputError> {
        self.events = Some(EventsFile::create(file)?);
        Ok(self)
    }

    /// Saves each game in this folder, which is made and tried at once.
    pub fn with_games(mut self, folder: &Path) -> Result<Self, OutputError> {
        self.games = SavedGames::in_named_folder(folder)?;
        Ok(self)
    }

    /// Saves each game but the demo's in the user's data folder.
    #[doc(hidden)]
    pub fn with_games_in_data_folder(mut self) -> Self {
        self.games = SavedGames::new(crate::settings::games_folder());
        self
    }

    pub(super) fn fault(&self) -> Option<&String> {
        let of_events = self.events.as_ref().and_then(|file| file.fault.as_ref());
        self.games.fault.as_ref().or(of_events)
    }

    pub(super) fn cap_pictures(&mut self, megabytes: f32) {
        let bytes = (f64::from(megabytes) * 1e6) as u64;
        self.games.cap = (megabytes > 0.0).then(|| PictureCap::new(bytes));
    }
}

/// The folder in which the tables' games are saved, for a [`Library`](kibitz_game::Library).
/// It is there from the first update on.
#[derive(Resource, Debug, Clone, Default, PartialEq, Eq)]
pub struct GamesFolder(pub Option<PathBuf>);

/// Why games are not being saved, for as long as that lasts: one line with the cause and the way
/// out. Nothing is lost meanwhile, unless the program ends.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
pub struct SavingFault(pub Option<String>);

/// What is not on the disk. A clone can still be read once the app has closed.
#[derive(Resource, Clone, Default)]
pub struct SavingStatus(pub Arc<Mutex<Unsaved>>);

#[derive(Default)]
pub struct Unsaved {
    /// Why some game or event is not wholly saved.
    pub fault: Option<String>,
    /// The games that were not saved when the last table closed.
    pub games: Vec<Game>,
}

pub(super) fn show_saving_faults(status: Res<SavingStatus>, mut tables: Query<&mut SavingFault>) {
    let fault = SavingFault(lock(&status.0).fault.clone());
    for mut shown in &mut tables {
        shown.set_if_neq(fault.clone());
    }
}
