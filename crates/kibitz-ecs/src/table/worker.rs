//! One table's tracking, away from the ECS: frames and commands in, updates out.

mod commands;
mod keys;

use std::mem;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use self::keys::{KeyState, LATE_PRESS_SECONDS};
use super::clock::{GameClock, SourceTime};
use super::journal_writer::{PendingUpdate, WriteJob};
use super::store::{GameStore, SaveOptions};
use super::update::TableEvent;
use super::{Inspected, JournalWriter, TableCommand};
use crate::feed::{FrameHandler, FrameQueue, PanicGuard, QueuedFrame, Waker, WorkerInput, lock};
use crate::settings::Presses;
use kibitz_tracker::tracking::{
    ClockState, CommandError, Rest, Standing, Status, Tracker, TrackerEvent, TrackerOptions,
};
use kibitz_tracker::vision::{Grid, Masks};

const STORE_TASK: &str = "keeping the record";

/// What a worker shares with its table's systems.
#[derive(Default)]
pub(super) struct WorkerState {
    /// The table's number, which may change.
    pub board: AtomicUsize,
    pub is_online: AtomicBool,
    pub update: PendingUpdate,
    pub view: Mutex<TrackerView>,
    /// Whether inspections are wanted, and the newest until a system takes it.
    pub is_inspected: AtomicBool,
    pub inspection: Mutex<Option<Inspected>>,
}

/// Where the tracker sees the board and the pieces. It is not saved, so it is shown at once.
#[derive(Clone, Default)]
pub(super) struct TrackerView {
    /// The stamp of the newest frame.
    pub at: f64,
    pub grid: Option<Grid>,
    pub masks: Option<Arc<Masks>>,
    pub standing: Option<Standing>,
}

impl TrackerView {
    pub fn has_masks(&self, masks: &Option<Arc<Masks>>) -> bool {
        self.masks.as_ref().map(Arc::as_ptr) == masks.as_ref().map(Arc::as_ptr)
    }
}

pub(super) struct TableWorker {
    options: TrackerOptions,
    store: GameStore,
    shared: Arc<WorkerState>,
    writer: JournalWriter,
    waker: Waker,
    /// Whether a supply has begun and not ended.
    is_playing: bool,
    time: SourceTime,
    /// The rest, the status and the clock last reported.
    rest: Rest,
    status: Status,
    clock: Option<Arc<ClockState>>,
    keys: KeyState,
    /// For the tracker's work, and for all that surrounds it.
    guard: PanicGuard,
    store_guard: PanicGuard,
}

impl FrameHandler for TableWorker {
    type Command = TableCommand;

    fn handle(&mut self, input: WorkerInput<TableCommand>) {
        let is_frame = matches!(input, WorkerInput::Frame(..));
        let is_query = matches!(
            input,
            WorkerInput::Command(TableCommand::GetPictures(..), _)
        );
        let mut job = WriteJob::default();
        self.guarded(|worker| match input {
            WorkerInput::Begin(queue) => {
                queue.set_searching(true);
                worker.begin(queue.is_demo, &mut job);
            }
            WorkerInput::Frame(frame, queue) => worker.see(&frame, queue, &mut job),
            WorkerInput::End => worker.finish(&mut job),
            WorkerInput::Command(command, sent) => worker.run_command(command, sent, &mut job),
        });
        if !is_query {
            let is_quiet = is_frame && job.update.state.is_none();
            self.guarded(|worker| {
                let store = &mut worker.store;
                job.saves
                    .extend(store.save_requests(worker.time.at, is_quiet, false));
                job.known_set = store.take_known_set();
                if !is_quiet {
                    job.log = store.take_log_lines();
                }
                worker.retire(&mut job);
            });
        }
        self.publish(job);
    }

    /// The tracker learns from a frame only after its moves have been handed on.
    fn catch_up(&mut self) {
        let newest = self.store.newest().and_then(|key| self.store.tracker(key));
        self.guard.run(|| newest.map(Tracker::run_deferred_work));
    }
}

impl TableWorker {
    pub fn new(
        options: TrackerOptions,
        saving: SaveOptions,
        shared: Arc<WorkerState>,
        writer: JournalWriter,
        waker: Waker,
    ) -> Self {
        Self {
            options,
            store: GameStore::new(saving),
            shared,
            writer,
            waker,
            is_playing: false,
            time: SourceTime::default(),
            rest: Rest::default(),
            status: Status::default(),
            clock: None,
            keys: KeyState::new(Presses::default()),
            guard: PanicGuard::new("the tracker"),
            store_guard: PanicGuard::new(STORE_TASK),
        }
    }

    /// A panic loses only this piece of work. Tracking goes on.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut guard = mem::replace(&mut self.store_guard, PanicGuard::new(STORE_TASK));
        let result = guard.run(|| work(self));
        self.store_guard = guard;
        result
    }

    fn retire(&mut self, job: &mut WriteJob) {
        let (ids, games): (Vec<_>, Vec<_>) = self.store.retire().into_iter().unzip();
        if !ids.is_empty() {
            job.released.extend(ids);
            job.update.retired.extend(games);
            self.add_snapshot(job);
        }
    }

    /// Shares the view, and sends the job to be saved and then shown.
    fn publish(&mut self, mut job: WriteJob) {
        let (tracker, shared) = (self.store.newest_tracker(), &self.shared);
        let view_of = |tracker: &Tracker| TrackerView {
            at: self.time.at,
            grid: tracker.grid(),
            masks: tracker.masks(),
            standing: tracker.standing().cloned(),
        };
        let view = self
            .guard
            .run(|| tracker.map(view_of))
            .flatten()
            .unwrap_or_default();
        let before = mem::replace(&mut *lock(&shared.view), view.clone());
        let has_new_masks = !before.has_masks(&view.masks);
        if has_new_masks || before.grid != view.grid || before.standing != view.standing {
            self.waker.wake();
        }
        let has_changed = has_new_masks || job.update.state.is_some();
        let rest = self.guard.run(|| tracker.map(Tracker::rest)).flatten();
        if let Some(rest) = rest.filter(|rest| *rest != self.rest) {
            (self.rest, job.update.rest) = (rest.clone(), Some(rest));
        }
        job.board = shared.board.load(Ordering::Relaxed);
        job.pending = Some(shared.update.clone());
        self.writer.submit(job);
        if has_changed && shared.is_inspected.load(Ordering::Relaxed) {
            let inspection = self.guard.run(|| tracker?.inspection()).flatten();
            *lock(&shared.inspection) = Some(Inspected(inspection.map(Arc::new)));
            self.waker.wake();
        }
    }

    fn begin(&mut self, is_demo: bool, job: &mut WriteJob) {
        self.finish(job);
        let mut options = self.options.clone();
        // The corners were given for the first source's picture.
        self.options.corners = None;
        if is_demo {
            let given = mem::take(&mut options);
            (options.finder, options.time_control) = (given.finder, given.time_control);
        }
        self.store.begin(Tracker::new(options));
        self.store.is_demo = is_demo;
        (self.is_playing, self.time) = (true, SourceTime::default());
        self.add_snapshot(job);
    }

    fn see(&mut self, queued: &QueuedFrame, queue: &FrameQueue, job: &mut WriteJob) {
        self.press_scripted_keys(queued.frame.at, job);
        self.time = SourceTime {
            at: queued.frame.at,
            moment: (!queued.is_read_ahead).then_some(queued.moment),
        };
        // The time that a frame read ahead has spent in the queue does not count as latency.
        let since = self.time.moment.unwrap_or_else(Instant::now);
        if queued.is_live && !self.store.is_live {
            self.store.go_live(queue.source());
        }
        if let Some(key) = self.store.newest()
            && let Some(tracker) = self.store.tracker(key)
        {
            let events = self.guard.run_on(&queued.frame, |frame| tracker.see(frame));
            queue.set_searching(self.guard.run(|| tracker.grid()).flatten().is_none());
            self.add_events(key, events.unwrap_or_default(), since, job);
        }
    }

    fn finish(&mut self, job: &mut WriteJob) {
        if mem::take(&mut self.is_playing)
            && let Some(newest) = self.store.newest()
        {
            job.update.finished += 1;
            self.press_scripted_keys(self.time.at + LATE_PRESS_SECONDS, job);
            self.call_tracker(newest, Instant::now(), job, |t| Ok(t.finish()));
            self.log_clock_warnings(true);
            self.store.refresh(newest, true);
            self.add_snapshot(job);
            job.saves
                .extend(self.store.save_requests(self.time.at, false, true));
        }
    }

    /// Calls a tracker, and adds what it changed to the job. A panic loses only this call.
    fn call_tracker(
        &mut self,
        key: usize,
        since: Instant,
        job: &mut WriteJob,
        call: impl FnOnce(&mut Tracker) -> Result<Vec<TrackerEvent>, CommandError>,
    ) {
        let tracker = self.store.tracker(key);
        let answer = tracker.and_then(|tracker| self.guard.run(|| call(tracker)));
        match answer.transpose() {
            Ok(events) => self.add_events(key, events.unwrap_or_default(), since, job),
            Err(refusal) => job.update.refusals.push(refusal.into()),
        }
    }

    fn add_events(
        &mut self,
        key: usize,
        events: Vec<TrackerEvent>,
        since: Instant,
        job: &mut WriteJob,
    ) {
        let (at, compute_ms) = (self.time.at, since.elapsed().as_secs_f64() * 1000.0);
        let status = self.store.newest_tracker().map(Tracker::status);
        if self.store.refresh(key, !events.is_empty())
            || status.as_ref() != Some(&self.status)
            || self.has_new_clock()
        {
            self.add_snapshot(job);
        }
        self.log_clock_warnings(false);
        for event in events {
            let (TrackerEvent::Moved { game, .. }
            | TrackerEvent::Revised { game, .. }
            | TrackerEvent::Doubted { game, .. }
            | TrackerEvent::Ended { game, .. }) = event;
            job.update.events.push(TableEvent {
                game: self.store.number(key, game),
                event,
                at,
                compute_ms,
            });
        }
    }

    fn newest_clock(&self) -> Option<Arc<ClockState>> {
        self.store.newest_tracker()?.clock().cloned()
    }

    fn has_new_clock(&self) -> bool {
        self.newest_clock().as_ref().map(Arc::as_ptr) != self.clock.as_ref().map(Arc::as_ptr)
    }

    fn add_snapshot(&mut self, job: &mut WriteJob) {
        let (state, pictures) = self.store.snapshot();
        self.status = state.status.clone();
        self.clock = self.newest_clock();
        let update = &mut job.update;
        update.clock = Some(GameClock {
            state: self.clock.clone(),
            time: self.time,
        });
        update.detected = update.detected.max((&state.status).into());
        (update.state, update.pictures) = (Some(state), Some(pictures));
    }
}
