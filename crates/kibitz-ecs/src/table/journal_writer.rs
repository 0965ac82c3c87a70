//! The thread that saves a table's changes, and only then lets them be shown.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::saved_games::SaveRequest;
use super::store::LogLine;
use super::update::TableEvent;
use super::{GamesFolder, Outputs, ReplyChosen, SavingStatus, TableUpdate};
use crate::feed::{Waker, lock};
use crate::settings::{KnownSetFile, Settings};
use kibitz_tracker::tracking::KnownSet;

/// Hours of changes to a game, so that a slow disk never holds up tracking.
const MAX_QUEUED_JOBS: usize = 4096;

/// How soon a failed write is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// How long a table that is being removed waits for its games to be saved, in case the disk hangs.
const MAX_CLOSING_TIME: Duration = Duration::from_secs(30);

/// Holds what is saved and not yet shown.
pub(super) type PendingUpdate = Arc<Mutex<Option<TableUpdate>>>;

/// What one frame or command has changed.
#[derive(Default)]
pub(super) struct WriteJob {
    pub board: usize,
    pub saves: Vec<SaveRequest>,
    pub log: Vec<LogLine>,
    /// An opponent's move for the events file, with its stamp.
    pub reply: Option<(ReplyChosen, f64)>,
    /// The ids of games that no table has any more.
    pub released: Vec<String>,
    /// The id of a part that has become the beginning of a game among `saves`.
    pub dropped: Option<String>,
    pub known_set: Option<(KnownSet, KnownSetFile)>,
    /// Its events go to the events file. Then it is merged into `pending`, if there is one.
    pub update: TableUpdate,
    pub pending: Option<PendingUpdate>,
    /// Dropped once this job is on the disk.
    pub saved: Option<Sender<()>>,
}

/// A handle to the thread, which ends with the last clone.
#[derive(Resource, Clone)]
pub struct JournalWriter {
    jobs: Sender<WriteJob>,
    /// Where new games are saved, and whether the demo's are.
    pub(super) folder: Option<PathBuf>,
    pub(super) keeps_the_demo: bool,
}

impl JournalWriter {
    pub(super) fn submit(&self, job: WriteJob) {
        let update = &job.update;
        let is_empty = update.state.is_none()
            && update.events.is_empty()
            && update.refusals.is_empty()
            && update.rest.is_none()
            && update.actions.is_empty()
            && update.finished == 0
            && job.reply.is_none()
            && job.known_set.is_none()
            && job.log.is_empty()
            && job.saves.is_empty()
            && job.saved.is_none();
        if !is_empty {
            let _ = self.jobs.send(job);
        }
    }

    pub(super) fn write_reply(&self, board: usize, reply: &ReplyChosen, at: f64) {
        let reply = Some((reply.clone(), at));
        self.submit(WriteJob {
            board,
            reply,
            ..default()
        });
    }

    /// Adds the events of a table that is saved elsewhere to the events file.
    pub fn write_events(&self, board: usize, update: &TableUpdate) {
        let mut job = WriteJob { board, ..default() };
        job.update.events.clone_from(&update.events);
        self.submit(job);
    }
}

/// Waits until the sender, which `submit` puts in a [`WriteJob`], has been dropped.
pub(super) fn wait_until_saved(submit: impl FnOnce(Sender<()>)) {
    let (saved, wait) = crossbeam_channel::bounded(0);
    submit(saved);
    let _ = wait.recv_timeout(MAX_CLOSING_TIME);
}

pub(super) fn start_journal_writer(world: &mut World) -> Result {
    let mut outputs = world.remove_resource::<Outputs>().unwrap_or_default();
    outputs.cap_pictures(world.resource::<Settings>().pictures_megabytes);
    let waker = world.get_resource_or_init::<Waker>().clone();
    let status = world.resource::<SavingStatus>().clone();
    let (sender, jobs) = crossbeam_channel::bounded(MAX_QUEUED_JOBS);
    let writer = JournalWriter {
        jobs: sender,
        folder: outputs.games.folder.clone(),
        keeps_the_demo: outputs.games.keeps_the_demo,
    };
    thread::Builder::new()
        .name("journal".to_owned())
        .spawn(move || write_jobs(&jobs, outputs, &status, &waker))?;
    world.insert_resource(GamesFolder(writer.folder.clone()));
    world.insert_resource(writer);
    Ok(())
}

fn write_jobs(
    jobs: &Receiver<WriteJob>,
    mut outputs: Outputs,
    status: &SavingStatus,
    waker: &Waker,
) {
    loop {
        let first = match outputs.fault() {
            None => jobs.recv().map_err(RecvTimeoutError::from),
            Some(_) => jobs.recv_timeout(RETRY_INTERVAL),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let mut batch: Vec<WriteJob> = first.into_iter().chain(jobs.try_iter()).collect();
        for request in batch.iter_mut().flat_map(|job| job.saves.drain(..)) {
            outputs.games.queue(request);
        }
        outputs.games.save();
        for job in &batch {
            let (board, events) = (job.board, &job.update.events);
            job.dropped.iter().for_each(|id| outputs.games.delete(id));
            job.released.iter().for_each(|id| outputs.games.release(id));
            for TableEvent {
                game, event, at, ..
            } in events
            {
                tracing::debug!("board {board}, game {game}, at {at:.2} s: {event:?}");
            }
            job.log.iter().for_each(|line| line.log(board));
            if let Some(file) = &mut outputs.events {
                file.add(board, events);
                if let Some((reply, at)) = &job.reply {
                    file.add_reply(board, reply, *at);
                }
            }
        }
        if let Some(file) = &mut outputs.events {
            file.flush();
        }
        lock(&status.0).fault = outputs.fault().cloned();
        if batch.iter().any(|job| job.saved.is_some()) {
            lock(&status.0).games = outputs.games.unsaved().cloned().collect();
        }
        for job in batch {
            if let Some((set, file)) = job.known_set {
                file.write(set);
            }
            if let Some(pending) = job.pending {
                lock(&pending).get_or_insert_default().merge(job.update);
            }
        }
        waker.wake();
    }
}
