//! Running a table's worker in compute tasks that never wait for an update.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::tasks::futures_lite::future::yield_now;
use crossbeam_channel::Sender;

use super::journal_writer::JournalWriter;
use super::update::{Detected, TableUpdate, View};
use super::worker::{TableCommand, TableWorker};
use super::{
    BoardCorners, DoubtPictures, Inspected, PieceMasks, PiecesSeen, SavingFault, Setup, Table,
};
use crate::feed::{FrameQueue, Subscriber, Waker, lock};
use kibitz_tracker::tracking::TrackerOptions;

/// Far more commands than a person can give while one frame is tracked. Past it the sender waits.
const QUEUED_ORDERS: usize = 1024;

/// How long a table that is being removed waits for its games to be saved, should a disk hang.
pub(super) const MAX_CLOSING: Duration = Duration::from_secs(30);

/// The [`Source`](crate::feed::Source) that shows this table. It must be there by the update in
/// which the source starts.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(VisionTask, BoardCorners, PieceMasks, PiecesSeen, DoubtPictures, Setup)]
pub struct SeenBy(pub Entity);

/// The tracking of one table. Dropping it, as closing the app does, finishes and saves the game.
#[derive(Component, Default)]
#[require(SavingFault)]
pub struct VisionTask {
    pub(super) options: Option<TrackerOptions>,
    pub(super) inbox: Option<Arc<Inbox>>,
    pub(super) detected: Detected,
    /// How many supplies the table's components show to their end.
    pub(super) finished: usize,
}

impl VisionTask {
    /// Whether the source has ended, and all that it showed is saved and in the components.
    pub fn is_finished(&self) -> bool {
        let begun = |inbox: &Arc<Inbox>| inbox.begun.load(Ordering::SeqCst);
        self.finished > 0 && self.inbox.as_ref().map(begun) == Some(self.finished)
    }

    /// The most that the camera has shown.
    #[doc(hidden)]
    pub fn detected(&self) -> Detected {
        self.detected
    }
}

impl Drop for VisionTask {
    fn drop(&mut self) {
        if let Some(inbox) = &self.inbox {
            let (saved, wait) = crossbeam_channel::bounded(0);
            inbox.order(TableCommand::Close(saved));
            let _ = wait.recv_timeout(MAX_CLOSING);
        }
    }
}

pub(super) fn pass_numbers(tables: Query<(&Table, &VisionTask), Changed<Table>>) {
    for (table, task) in &tables {
        if let Some(inbox) = &task.inbox {
            inbox.board.store(table.board, Ordering::Relaxed);
        }
    }
}

/// Whoever adds to it starts a task to drain it, unless one is running.
pub(super) struct Inbox {
    this: Weak<Self>,
    orders: Sender<(Instant, TableCommand)>,
    /// The calls to `notify` that no task has answered yet. A task runs while it is not zero.
    calls: AtomicUsize,
    /// How many supplies it has been given.
    begun: AtomicUsize,
    worker: Mutex<TableWorker>,
    /// The table's number, which may change.
    board: AtomicUsize,
    writer: JournalWriter,
    waker: Waker,
    pub view: Mutex<View>,
    /// Whether inspections are wanted, and the newest until an update takes it.
    pub is_inspected: AtomicBool,
    pub inspection: Mutex<Option<Inspected>>,
    pub outbox: Arc<Mutex<TableUpdate>>,
}

impl Inbox {
    pub fn new(
        board: usize,
        options: TrackerOptions,
        writer: JournalWriter,
        waker: Waker,
    ) -> Arc<Self> {
        let (orders, received) = crossbeam_channel::bounded(QUEUED_ORDERS);
        Arc::new_cyclic(|this| Self {
            this: this.clone(),
            orders,
            calls: AtomicUsize::new(0),
            begun: AtomicUsize::new(0),
            worker: Mutex::new(
                TableWorker::new(options, received).saving_to(writer.options.clone()),
            ),
            board: board.into(),
            writer,
            waker,
            view: default(),
            is_inspected: default(),
            inspection: default(),
            outbox: default(),
        })
    }

    pub fn order(&self, order: TableCommand) {
        // The worker, which holds the other end, lives as long as this does.
        let _ = self.orders.send((Instant::now(), order));
        self.notify();
    }

    async fn drain(self: Arc<Self>) {
        loop {
            let calls = self.calls.load(Ordering::SeqCst);
            while self.step() {
                // Lets the other tables have a turn.
                yield_now().await;
            }
            if self.calls.fetch_sub(calls, Ordering::SeqCst) == calls {
                return;
            }
        }
    }

    fn step(&self) -> bool {
        let mut worker = lock(&self.worker);
        let Some(report) = worker.step() else {
            return false;
        };
        let view = worker.view();
        let before = std::mem::replace(&mut *lock(&self.view), view.clone());
        if before.grid != view.grid
            || before.standing != view.standing
            || !before.has_masks(&view.masks)
        {
            self.waker.wake();
        }
        let is_news = report.record.state.is_some() || !before.has_masks(&view.masks);
        let board = self.board.load(Ordering::Relaxed);
        self.writer.submit(board, report, &self.outbox);
        if is_news && self.is_inspected.load(Ordering::Relaxed) {
            let inspection = worker.inspection().map(Arc::new);
            *lock(&self.inspection) = Some(Inspected(inspection));
            self.waker.wake();
        }
        true
    }
}

impl Subscriber for Inbox {
    fn begin(&self, queue: FrameQueue) {
        self.begun.fetch_add(1, Ordering::SeqCst);
        self.order(TableCommand::Begin(queue));
    }

    fn notify(&self) {
        if self.calls.fetch_add(1, Ordering::SeqCst) == 0
            && let Some(this) = self.this.upgrade()
        {
            AsyncComputeTaskPool::get().spawn(this.drain()).detach();
        }
    }
}
