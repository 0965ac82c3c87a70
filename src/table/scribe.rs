//! The thread that writes things down before they are shown.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, Sender};

use super::events_file::EventsFile;
use super::ledger::Entry;
use super::outbox::Record;
use super::saved_games::SavedGames;
use crate::capture::cause;
use crate::feed::{Waker, lock};

/// Hours of changes to a game, so that a slow disk never holds up tracking.
const QUEUED_REPORTS: usize = 4096;

/// Where the tables' games and events are written. Insert it before the first update; by default
/// nothing is written.
#[derive(Resource, Default)]
pub struct Outputs {
    events: Option<EventsFile>,
    games: Option<SavedGames>,
}

/// Why an output cannot be written: one line with its name, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: cannot be written ({cause}); check the folder, its permissions and its free space", .path.display())]
pub struct OutputError {
    path: PathBuf,
    cause: String,
}

impl OutputError {
    pub(crate) fn new(path: &Path, error: &io::Error) -> Self {
        Self {
            path: path.to_owned(),
            cause: cause(error),
        }
    }
}

impl Outputs {
    /// Writes each event to this file as a line of JSON. What the file held is replaced.
    pub fn with_events(mut self, file: &Path) -> Result<Self, OutputError> {
        self.events = Some(EventsFile::create(file)?);
        Ok(self)
    }

    /// Keeps each game as a PGN file in this folder, which is made and tried at once.
    pub fn with_games(mut self, folder: &Path) -> Result<Self, OutputError> {
        self.games = Some(SavedGames::chosen(folder)?);
        Ok(self)
    }

    /// Keeps each game but the demo's in the user's data folder.
    pub fn with_games_in_data_folder(mut self) -> Self {
        self.games = crate::settings::games_folder().map(SavedGames::usual);
        self
    }
}

/// What one step of a desk changed.
#[derive(Default)]
pub(super) struct Report {
    pub record: Record,
    /// All the table's games, if any has changed.
    pub games: Vec<Entry>,
    /// Dropped once this report is on the disk.
    pub saved: Option<Sender<()>>,
}

struct Job {
    board: usize,
    report: Report,
    outbox: Arc<Mutex<Record>>,
}

/// The way to the thread, which ends with the last clone.
#[derive(Resource, Clone)]
pub(super) struct Scribe(Sender<Job>);

impl Scribe {
    pub fn start(outputs: Outputs, waker: Waker) -> io::Result<Self> {
        let (sender, jobs) = crossbeam_channel::bounded(QUEUED_REPORTS);
        thread::Builder::new()
            .name("scribe".to_owned())
            .spawn(move || write_down(&jobs, outputs, &waker))?;
        Ok(Self(sender))
    }

    pub fn submit(&self, board: usize, report: Report, outbox: &Arc<Mutex<Record>>) {
        let record = &report.record;
        let is_empty =
            record.state.is_none() && record.notices.is_empty() && record.refusals.is_empty();
        if !is_empty || report.saved.is_some() {
            let _ = self.0.send(Job {
                board,
                report,
                outbox: outbox.clone(),
            });
        }
    }
}

fn write_down(jobs: &Receiver<Job>, mut outputs: Outputs, waker: &Waker) {
    while let Ok(first) = jobs.recv() {
        let batch: Vec<Job> = [first].into_iter().chain(jobs.try_iter()).collect();
        if let Some(events) = &mut outputs.events {
            for job in &batch {
                events.write(job.board, &job.report.record.notices);
            }
        }
        if let Some(games) = &mut outputs.games {
            // A game that changed several times while the disk was busy is saved once.
            games.save(batch.iter().rev().flat_map(|job| &job.report.games));
        }
        for job in batch {
            lock(&job.outbox).absorb(job.report.record);
        }
        waker.wake();
    }
}
