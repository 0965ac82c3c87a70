//! The thread that writes things down before they are shown.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::OutputError;
use super::events_file::EventsFile;
use super::saved_games::{SaveRequest, SavedGames};
use super::store::{LogLine, SaveOptions};
use super::update::{TableEvent, TableUpdate};
use crate::feed::{Waker, lock};
use kibitz_game::{Game, PictureCap};

/// Hours of changes to a game, so that a slow disk never holds up tracking.
const QUEUED_REPORTS: usize = 4096;

/// How soon a disk that has refused is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Where the tables' games and events are written. Insert it before the first update; by default
/// nothing is written.
#[derive(Resource, Default)]
pub struct Outputs {
    events: Option<EventsFile>,
    games: SavedGames,
}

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

impl Outputs {
    /// Writes each event to this file as a line of JSON. An earlier events file is replaced, and
    /// any other file is refused.
    pub fn with_events(mut self, file: &Path) -> Result<Self, OutputError> {
        self.events = Some(EventsFile::create(file)?);
        Ok(self)
    }

    /// Saves each game in this folder, which is made and tried at once.
    pub fn with_games(mut self, folder: &Path) -> Result<Self, OutputError> {
        self.games = SavedGames::chosen(folder)?;
        Ok(self)
    }

    /// Saves each game but the demo's in the user's data folder.
    #[doc(hidden)]
    pub fn with_games_in_data_folder(mut self) -> Self {
        self.games = SavedGames::usual(crate::settings::games_folder());
        self
    }

    fn fault(&self) -> Option<&String> {
        let of_events = self
            .events
            .as_ref()
            .and_then(|events| events.fault.as_ref());
        self.games.fault.as_ref().or(of_events)
    }

    pub(super) fn cap_pictures(&mut self, megabytes: f32) {
        let bytes = (f64::from(megabytes) * 1e6) as u64;
        self.games.cap = (megabytes > 0.0).then(|| PictureCap::new(bytes));
    }
}

/// What one step of a worker changed.
#[derive(Default)]
pub(super) struct Report {
    pub record: TableUpdate,
    /// The games that have changed.
    pub drafts: Vec<SaveRequest>,
    /// What is to be said of them on stderr.
    pub news: Vec<LogLine>,
    /// The ids of games that no table has any more.
    pub released: Vec<String>,
    /// Dropped once this report is on the disk.
    pub saved: Option<Sender<()>>,
}

struct Job {
    board: usize,
    report: Report,
    outbox: Arc<Mutex<TableUpdate>>,
}

/// The way to the thread, which ends with the last clone.
#[derive(Resource, Clone)]
pub(super) struct JournalWriter {
    jobs: Sender<Job>,
    /// Where it puts new games.
    pub options: SaveOptions,
}

impl JournalWriter {
    pub fn start(outputs: Outputs, status: SavingStatus, waker: Waker) -> io::Result<Self> {
        let (sender, jobs) = crossbeam_channel::bounded(QUEUED_REPORTS);
        let writer = Self {
            jobs: sender,
            options: SaveOptions {
                folder: outputs.games.folder.clone(),
                keeps_the_demo: outputs.games.keeps_the_demo,
                ..default()
            },
        };
        thread::Builder::new()
            .name("writer".to_owned())
            .spawn(move || write_down(&jobs, outputs, &status.0, &waker))?;
        Ok(writer)
    }

    pub fn submit(&self, board: usize, report: Report, outbox: &Arc<Mutex<TableUpdate>>) {
        let record = &report.record;
        let is_empty = record.state.is_none()
            && record.notices.is_empty()
            && record.refusals.is_empty()
            && record.finished == 0
            && report.news.is_empty();
        if !is_empty || !report.drafts.is_empty() || report.saved.is_some() {
            let _ = self.jobs.send(Job {
                board,
                report,
                outbox: outbox.clone(),
            });
        }
    }
}

fn write_down(jobs: &Receiver<Job>, mut outputs: Outputs, unsaved: &Mutex<Unsaved>, waker: &Waker) {
    loop {
        let first = match outputs.fault() {
            None => jobs.recv().map_err(RecvTimeoutError::from),
            Some(_) => jobs.recv_timeout(RETRY_INTERVAL),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let mut batch: Vec<Job> = first.into_iter().chain(jobs.try_iter()).collect();
        for draft in batch.iter_mut().flat_map(|job| job.report.drafts.drain(..)) {
            outputs.games.take(draft);
        }
        outputs.games.save();
        for id in batch.iter().flat_map(|job| &job.report.released) {
            outputs.games.release(id);
        }
        for Job { board, report, .. } in &batch {
            for TableEvent {
                game, event, at, ..
            } in &report.record.notices
            {
                tracing::debug!("board {board}, game {game}, at {at:.2} s: {event:?}");
            }
            report.news.iter().for_each(|news| news.log(*board));
            if let Some(events) = &mut outputs.events {
                events.add(*board, &report.record.notices);
            }
        }
        if let Some(events) = &mut outputs.events {
            events.flush();
        }
        lock(unsaved).fault = outputs.fault().cloned();
        if batch.iter().any(|job| job.report.saved.is_some()) {
            lock(unsaved).games = outputs.games.unsaved().cloned().collect();
        }
        for job in batch {
            lock(&job.outbox).absorb(job.report.record);
        }
        waker.wake();
    }
}
