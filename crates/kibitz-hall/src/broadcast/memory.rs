//! The timeline on the disk, so that a restart neither shortens the delay nor loses a game.
//!
//! It is lines of JSON, only ever added to, and written afresh when most of it is outdated. They
//! are not synced: a move that a power cut takes from here comes again from its journal, later.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::listed::now;
use super::timeline::{Change, Timeline};
use super::trouble::Trouble;
use kibitz_ecs::settings::MAX_DELAY_SECONDS;
use kibitz_ecs::table::OutputError;
use kibitz_game::{replace_file, set_aside};

const VERSION: u32 = 1;

/// How many bytes may be added, beyond as many as it began with, before it is written afresh.
const SLACK_BYTES: usize = 1 << 20;

/// The first line. The others are changes.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    delay: f64,
}

pub(super) struct Memory {
    path: PathBuf,
    /// Held so that a second Kibitz with the same command leaves the file alone.
    _lock: File,
    /// The file, with the delay that it names and the bytes that it may still take.
    open: Option<(File, f64, usize)>,
    trouble: Trouble,
}

impl Memory {
    /// Takes the file, and reads the timeline and the delay from it unless it was left longer ago
    /// than that delay and `keeps_for`.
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
        let recalled = read(&bytes);
        let memory = Self {
            path: path.to_owned(),
            _lock: lock,
            open: None,
            trouble: Trouble::default(),
        };
        Ok((memory, recalled.filter(is_recent)))
    }

    /// Whether these bytes begin as a file of this release or an earlier one does.
    pub fn can_read(bytes: &[u8]) -> bool {
        let first = bytes
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        serde_json::from_slice::<Header>(first).is_ok_and(|header| header.version <= VERSION)
    }

    /// Its file, unless that lacks the last changes.
    pub fn current_file(&self) -> Option<&Path> {
        (!self.trouble.is_failing()).then_some(&self.path)
    }

    /// Adds changes that the timeline has already.
    pub fn keep(&mut self, changes: &[Change], timeline: &Timeline, delay: f64) {
        let written = match self.open.take() {
            Some((mut file, named, room)) if named == delay && room > 0 => {
                let bytes = lines(changes);
                file.write_all(&bytes)
                    .map_err(|error| self.fault(&error))
                    .map(|()| (file, delay, room.saturating_sub(bytes.len())))
            }
            _ => self.write_afresh(timeline, delay),
        };
        match written {
            Ok(open) => {
                self.open = Some(open);
                self.trouble
                    .end("the broadcast is kept for a restart again");
            }
            Err(fault) => self.trouble.report(fault),
        }
    }

    fn fault(&self, error: &io::Error) -> String {
        OutputError::new(&self.path, error).to_string()
    }

    fn write_afresh(&self, timeline: &Timeline, delay: f64) -> Result<(File, f64, usize), String> {
        let version = VERSION;
        let mut bytes = lines([Header { version, delay }]);
        bytes.extend(lines(timeline.changes()));
        replace_file(&self.path, &bytes).map_err(|error| error.to_string())?;
        let file = File::options()
            .append(true)
            .open(&self.path)
            .map_err(|e| self.fault(&e))?;
        Ok((file, delay, bytes.len() + SLACK_BYTES))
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
    let header: Header = serde_json::from_slice(lines.next()?).ok()?;
    let mut timeline = Timeline::default();
    lines
        .take_while(|_| header.version <= VERSION)
        .map_while(|line| serde_json::from_slice(line).ok())
        .for_each(|change| timeline.restore(change, now()));
    Some((timeline, header.delay.clamp(0.0, MAX_DELAY_SECONDS)))
}
