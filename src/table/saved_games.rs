//! Each game as a PGN file that is always whole and current.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::OutputError;
use super::ledger::{Entry, is_worth_keeping};
use crate::game::Game;

pub(super) struct SavedGames {
    folder: PathBuf,
    keeps_the_demo: bool,
    /// What each of our files holds, by the game's id, which is its name.
    saved: HashMap<String, Arc<Game>>,
    /// Whether the last save failed, which has been said.
    is_failing: bool,
}

impl SavedGames {
    /// In a folder that is made when there is a game for it.
    pub fn usual(folder: PathBuf) -> Self {
        Self {
            folder,
            keeps_the_demo: false,
            saved: HashMap::new(),
            is_failing: false,
        }
    }

    /// In a folder that the user named, who should learn now if it will not do.
    pub fn chosen(folder: &Path) -> Result<Self, OutputError> {
        draft_in(folder).map_err(|error| OutputError::new(folder, &error))?;
        Ok(Self {
            keeps_the_demo: true,
            ..Self::usual(folder.to_owned())
        })
    }

    /// Saves the first version given of each game. One that fails is tried again with the next.
    pub fn save<'a>(&mut self, newest_first: impl Iterator<Item = &'a Entry>) {
        let mut seen = HashSet::new();
        for entry in newest_first.filter(|entry| seen.insert(&entry.id)) {
            let is_due = match self.saved.get(&entry.id) {
                Some(saved) => {
                    !Arc::ptr_eq(saved, &entry.game) && saved.to_pgn() != entry.game.to_pgn()
                }
                None => is_worth_keeping(&entry.game) && (self.keeps_the_demo || !entry.is_demo),
            };
            if is_due {
                let written = self.write(entry);
                if let (Err(error), false) = (&written, self.is_failing) {
                    tracing::warn!("{}", OutputError::new(&self.folder, error));
                }
                self.is_failing = written.is_err();
            }
        }
    }

    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        let mut draft = draft_in(&self.folder)?;
        draft.write_all(entry.game.to_pgn().as_bytes())?;
        draft.as_file().sync_data()?;
        let path = self.folder.join(format!("{}.pgn", entry.id));
        if self.saved.contains_key(&entry.id) {
            draft.persist(path)?;
        } else {
            draft.persist_noclobber(path)?;
        }
        self.saved.insert(entry.id.clone(), entry.game.clone());
        Ok(())
    }
}

/// A hidden file that becomes a game by being renamed, and otherwise removes itself.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
        _ => error,
    })?;
    // Made like any other file, since a temporary one could be read by its owner alone.
    tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))
}
