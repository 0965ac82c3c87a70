//! Saves the timeline, so that a restart neither shortens the delay nor loses a game.
//!
//! The file is append-only JSON lines, and is compacted when most of it is outdated. It is not
//! synced: a move that a power cut loses here is recovered from its game's journal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::error::{FaultLog, WriteError};
use super::game::now;
use super::timeline::{BoardChange, Timeline};
use kibitz_ecs::settings::MAX_DELAY_SECONDS;
use kibitz_ecs::table::OutputError;
use kibitz_game::{replace_file, set_aside};

const VERSION: u32 = 1;

/// The file is compacted when it has doubled in size and grown by this many bytes more.
const COMPACTION_MARGIN_BYTES: usize = 1 << 20;

/// The first line. The others are changes.
#[derive(Serialize, Deserialize)]
struct StoreHeader {
    version: u32,
    delay: f64,
}

pub(super) struct TimelineStore {
    path: PathBuf,
    /// Held so that a second Kibitz with the same command leaves the file alone.
    _lock: File,
    /// The open file, the delay in its header, and how many bytes may be added before it is
    /// compacted.
    open: Option<(File, f64, usize)>,
    fault_log: FaultLog,
}

impl TimelineStore {
    /// Locks the file and reads its timeline and delay. They are ignored if the file is older than
    /// that delay plus `keeps_for`.
    pub fn open(path: &Path, keeps_for: Duration) -> io::Result<(Self, Option<(Timeline, f64)>)> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut options = File::options();
        let lock = options
            .append(true)
            .create(true)
            .open(path.with_extension("lock"))?;
        lock.try_lock()?;
        let changed = fs::metadata(path).and_then(|file| file.modified());
        let age = changed.ok().and_then(|then| then.elapsed().ok());
        let is_recent = |(_, delay): &(Timeline, f64)| {
            age.unwrap_or_default()
                .saturating_sub(keeps_for)
                .as_secs_f64()
                <= *delay
        };
        let bytes = fs::read(path).unwrap_or_default();
        if !bytes.is_empty() && !Self::can_read(&bytes) {
            set_aside(path).map_err(io::Error::other)?;
        }
        let restored = read(&bytes);
        let store = Self {
            path: path.to_owned(),
            _lock: lock,
            open: None,
            fault_log: FaultLog::default(),
        };
        Ok((store, restored.filter(is_recent)))
    }

    /// Whether these bytes begin as a file of this release or an earlier one does.
    pub fn can_read(bytes: &[u8]) -> bool {
        let first = bytes
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        serde_json::from_slice::<StoreHeader>(first).is_ok_and(|header| header.version <= VERSION)
    }

    /// The file's path, or `None` if the last write failed.
    pub fn current_file(&self) -> Option<&Path> {
        (!self.fault_log.is_failing()).then_some(&self.path)
    }

    /// Appends changes that have already been applied to `timeline`.
    pub fn append(&mut self, changes: &[BoardChange], timeline: &Timeline, delay: f64) {
        let written = match self.open.take() {
            Some((mut file, named, room)) if named == delay && room > 0 => {
                let bytes = lines(changes);
                file.write_all(&bytes)
                    .map_err(|error| self.fault(&error))
                    .map(|()| (file, delay, room.saturating_sub(bytes.len())))
            }
            _ => self.compact(timeline, delay),
        };
        match written {
            Ok(open) => {
                self.open = Some(open);
                self.fault_log
                    .end("the broadcast is kept for a restart again");
            }
            Err(fault) => self.fault_log.report(fault),
        }
    }

    fn fault(&self, error: &io::Error) -> WriteError {
        OutputError::new(&self.path, error).into()
    }

    fn compact(&self, timeline: &Timeline, delay: f64) -> Result<(File, f64, usize), WriteError> {
        let version = VERSION;
        let mut bytes = lines([StoreHeader { version, delay }]);
        bytes.extend(lines(timeline.changes()));
        replace_file(&self.path, &bytes)?;
        let file = File::options()
            .append(true)
            .open(&self.path)
            .map_err(|e| self.fault(&e))?;
        Ok((file, delay, bytes.len() + COMPACTION_MARGIN_BYTES))
    }
}

fn lines(items: impl IntoIterator<Item = impl Serialize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend(serde_json::to_vec(&item).unwrap_or_default());
        bytes.push(b'\n');
    }
    bytes
}

/// Each change builds on the last, so the first damaged line ends the file.
pub(super) fn read(bytes: &[u8]) -> Option<(Timeline, f64)> {
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let header: StoreHeader = serde_json::from_slice(lines.next()?).ok()?;
    let mut timeline = Timeline::default();
    lines
        .take_while(|_| header.version <= VERSION)
        .map_while(|line| serde_json::from_slice(line).ok())
        .for_each(|change| timeline.restore(change, now()));
    Some((timeline, header.delay.clamp(0.0, MAX_DELAY_SECONDS)))
}
