//! `games.pgn` in a folder, for Lichess's broadcaster app and any other program that watches one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use axum::body::Bytes;

use super::BroadcastError;
use super::edition::Edition;
use super::relay::{Delivery, Outlet};
use super::trouble::Trouble;
use crate::game::{ROUND_FILE, replace_file};
use crate::table::OutputError;

/// The pause after a write: a hall's moves are then a few writes a second, however many they are.
const PAUSE: Duration = Duration::from_millis(200);

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Folder {
    folder: PathBuf,
    written: Option<Bytes>,
    trouble: Trouble,
}

impl Folder {
    /// Makes the folder and tries it at once.
    pub fn open(folder: &Path) -> Result<Self, BroadcastError> {
        (fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)))
            .map_err(|error| BroadcastError(OutputError::new(folder, &error).to_string()))?;
        Ok(Self {
            folder: folder.to_owned(),
            written: None,
            trouble: Trouble::default(),
        })
    }
}

impl Outlet for Folder {
    fn deliver(&mut self, edition: &Edition) -> Delivery {
        let (pgn, file) = (edition.pgn(), self.folder.join(ROUND_FILE));
        if self.written.as_ref() == Some(pgn) {
            return Delivery::Done;
        }
        // If this fails, so does the next step, and says why.
        let _ = fs::create_dir_all(&self.folder);
        match replace_file(&file, pgn) {
            Ok(()) => {
                self.written = Some(pgn.clone());
                (self.trouble).end(format_args!("{} is current again", file.display()));
                Delivery::Rest(PAUSE)
            }
            Err(error) => {
                self.trouble.report(error);
                Delivery::Rest(RETRY_INTERVAL)
            }
        }
    }
}
