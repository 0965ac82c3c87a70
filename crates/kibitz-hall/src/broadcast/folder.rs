//! `games.pgn` in a folder, for Lichess's broadcaster app and any other program that watches one.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use axum::body::Bytes;

use super::error::{FaultLog, WriteError};
use super::relay::{Sink, SinkStatus};
use super::snapshot::Snapshot;
use kibitz_ecs::table::OutputError;
use kibitz_game::{ROUND_FILE, is_from_a_broadcast, replace_file, set_aside};

/// The pause after a write, which limits a busy hall to a few writes a second.
const PAUSE: Duration = Duration::from_millis(200);

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Locked by the process that writes `games.pgn`. It holds the checksum of what was last written,
/// which tells our file from a user's own.
const LOCK_FILE: &str = ".games.pgn.lock";

pub struct Folder {
    folder: PathBuf,
    lock: File,
    written: Option<Bytes>,
    fault_log: FaultLog,
}

/// What is already at the path of `games.pgn`.
#[derive(PartialEq)]
enum ExistingFile {
    Nothing,
    Ours,
    /// A broadcast's games, but not as they were last written here. They may have been edited.
    Copy,
    Foreign,
}

impl Folder {
    /// Makes the folder and tries it at once. It refuses one whose `games.pgn` is somebody else's.
    pub fn open(folder: &Path) -> Result<Self, OutputError> {
        (fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)))
            .map_err(|error| OutputError::new(folder, &error))?;
        if existing_file(folder, None) == ExistingFile::Foreign {
            return Err(OutputError::foreign(&folder.join(ROUND_FILE)));
        }
        Ok(Self {
            lock: lock(folder)?,
            folder: folder.to_owned(),
            written: None,
            fault_log: FaultLog::default(),
        })
    }

    /// Removes the `games.pgn` that an earlier run wrote in a folder, if there is one.
    pub fn withdraw(folder: &Path) -> io::Result<()> {
        if existing_file(folder, None) == ExistingFile::Ours
            && let Ok(_lock) = lock(folder)
        {
            fs::remove_file(folder.join(ROUND_FILE))?;
        }
        Ok(())
    }

    fn write(&mut self, pgn: &Bytes) -> Result<(), WriteError> {
        let file = self.folder.join(ROUND_FILE);
        if !self.folder.join(LOCK_FILE).exists() {
            // The folder has been removed. If it cannot be made, the next step says why.
            let _ = fs::create_dir_all(&self.folder);
            self.lock = lock(&self.folder)?;
        }
        match existing_file(&self.folder, self.written.as_ref()) {
            ExistingFile::Nothing | ExistingFile::Ours => {}
            ExistingFile::Copy => set_aside(&file)?,
            ExistingFile::Foreign => return Err(OutputError::foreign(&file).into()),
        }
        replace_file(&file, pgn)?;
        self.written = Some(pgn.clone());
        // If the checksum cannot be written, the next run renames the file instead of replacing it.
        let _ = self
            .lock
            .rewind()
            .and_then(|()| self.lock.write_all(checksum(pgn).as_bytes()));
        Ok(())
    }
}

fn lock(folder: &Path) -> Result<File, OutputError> {
    let path = folder.join(LOCK_FILE);
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    let file = file.map_err(|error| OutputError::new(folder, &error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(OutputError::in_use(&folder.join(ROUND_FILE))),
        // Some network disks have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

fn checksum(pgn: &[u8]) -> String {
    format!("{:08x}\n", crc32fast::hash(pgn))
}

/// `written` is what this run last wrote there.
fn existing_file(folder: &Path, written: Option<&Bytes>) -> ExistingFile {
    let file = folder.join(ROUND_FILE);
    if !file.exists() {
        return ExistingFile::Nothing;
    }
    let Some(Ok(found)) = file.is_file().then(|| fs::read(&file)) else {
        return ExistingFile::Foreign;
    };
    let is_noted =
        || fs::read_to_string(folder.join(LOCK_FILE)).is_ok_and(|noted| noted == checksum(&found));
    if written.is_some_and(|written| *written == found) || is_noted() {
        ExistingFile::Ours
    } else if found.is_empty() {
        ExistingFile::Nothing
    } else if is_from_a_broadcast(&file) {
        ExistingFile::Copy
    } else {
        ExistingFile::Foreign
    }
}

impl Sink for Folder {
    fn deliver(&mut self, snapshot: &Snapshot) -> SinkStatus {
        let games = Vec::from_iter(snapshot.played().map(|game| game.pgn_for_lichess()));
        let pgn = Bytes::from(games.join("\n"));
        if self.written.as_ref() == Some(&pgn) {
            return SinkStatus::Done;
        }
        match self.write(&pgn) {
            Ok(()) => {
                let file = self.folder.join(ROUND_FILE);
                self.fault_log
                    .end(format_args!("{} is current again", file.display()));
                SinkStatus::Rest(PAUSE)
            }
            Err(error) => {
                self.fault_log.report(error);
                SinkStatus::Rest(RETRY_INTERVAL)
            }
        }
    }
}
