//! The thread between the tables and the public outputs. A slow output never blocks it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use bevy::prelude::Resource;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use tokio::sync::watch;

use super::game::{BoardGames, now};
use super::publicity::PublicRules;
use super::snapshot::Snapshot;
use super::store::TimelineStore;
use super::timeline::Timeline;
use super::unsent::{HeldGame, SharedUnsent};
use kibitz_ecs::feed::{Waker, lock};

/// How long the program waits at exit for the outputs to take what has been released.
pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(3);

/// The newest snapshot. A slow receiver skips some, and never blocks the sender.
pub(super) type Snapshots = watch::Receiver<Arc<Snapshot>>;

/// What one update has changed.
pub(super) struct RelayUpdate {
    pub rules: PublicRules,
    pub boards: Vec<(usize, BoardGames)>,
    /// The pairings and byes of all rounds, if they have changed. They are not delayed.
    pub pairings: Option<BoardGames>,
    pub at: f64,
}

/// An output that has a thread of its own.
pub(super) trait Sink: Send + 'static {
    /// Brings the output up to date with a snapshot, or partly so.
    fn deliver(&mut self, snapshot: &Snapshot) -> SinkStatus;

    /// Whether it is failing in a way that only the operator can fix.
    fn is_stuck(&self) -> bool {
        false
    }

    /// How long after a complete delivery it is asked again, though nothing has changed.
    fn refresh_interval(&self) -> Duration {
        Duration::MAX
    }
}

pub(super) enum SinkStatus {
    Done,
    /// Ask again after this long, and no sooner.
    Rest(Duration),
    /// Ask again with the next snapshot, or after this long.
    Partial(Duration),
}

/// What the tables have and the public does not have yet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Backlog {
    /// The delay holds something back.
    pub is_delayed: bool,
    /// An output has not taken all that was released.
    pub is_undelivered: bool,
    /// An output is failing in a way that only the operator can fix.
    pub is_stuck: bool,
}

/// What the relay's thread has processed.
#[derive(Default, Clone, Copy)]
struct RelayProgress {
    updates: u64,
    is_holding_back: bool,
}

#[derive(Resource)]
pub(super) struct Relay {
    /// `None` ends the thread.
    updates: Sender<Option<RelayUpdate>>,
    sent: u64,
    progress: Arc<Mutex<RelayProgress>>,
    snapshots: Snapshots,
    /// For each sink, the last snapshot that it took completely, and whether it is stuck.
    delivered: Vec<Arc<Mutex<(u64, bool)>>>,
    pub unsent: SharedUnsent,
}

struct RelayWorker {
    timeline: Timeline,
    pairings: BoardGames,
    store: Option<TimelineStore>,
    rules: PublicRules,
    snapshots: watch::Sender<Arc<Snapshot>>,
    wake_ups: Vec<Sender<()>>,
    progress: Arc<Mutex<RelayProgress>>,
    unsent: SharedUnsent,
    waker: Waker,
}

impl Relay {
    pub fn start(
        (timeline, store): (Timeline, Option<TimelineStore>),
        rules: PublicRules,
        sinks: Vec<Box<dyn Sink>>,
        waker: Waker,
    ) -> io::Result<Self> {
        // An output must never get an empty round in place of the one that was restored.
        let (sender, snapshots) = watch::channel(Arc::default());
        let mut worker = RelayWorker {
            timeline,
            pairings: Vec::new(),
            store,
            rules,
            snapshots: sender,
            wake_ups: Vec::new(),
            progress: Arc::default(),
            unsent: SharedUnsent::default(),
            waker,
        };
        worker.publish();
        let mut delivered = Vec::new();
        for sink in sinks {
            let (nudge, wake_ups) = crossbeam_channel::bounded(1);
            let (snapshots, taken) = (snapshots.clone(), Arc::new(Mutex::new((0, false))));
            worker.wake_ups.push(nudge);
            delivered.push(taken.clone());
            spawn("output", move || {
                run_sink(sink, &snapshots, &wake_ups, &taken)
            })?;
        }
        // The thread waits for nothing but its own file, so the queue stays short.
        let (updates, received) = crossbeam_channel::unbounded();
        let (progress, unsent) = (worker.progress.clone(), worker.unsent.clone());
        spawn("relay", move || worker.run(&received))?;
        Ok(Self {
            updates,
            sent: 0,
            progress,
            snapshots,
            delivered,
            unsent,
        })
    }

    pub fn send(&mut self, update: RelayUpdate) {
        self.sent += u64::from(self.updates.send(Some(update)).is_ok());
    }

    pub fn snapshots(&self) -> Snapshots {
        self.snapshots.clone()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    pub fn backlog(&self) -> Backlog {
        let progress = *lock(&self.progress);
        let newest = self.snapshot().number;
        let is_behind = |taken: &Arc<Mutex<(u64, bool)>>| lock(taken).0 < newest;
        Backlog {
            is_stuck: self.delivered.iter().any(|taken| lock(taken).1),
            is_delayed: progress.is_holding_back,
            is_undelivered: progress.updates < self.sent || self.delivered.iter().any(is_behind),
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let is_undelivered = wait_while(EXIT_TIMEOUT, || self.backlog().is_undelivered);
        lock(&self.unsent.0).is_undelivered = is_undelivered;
        let _ = self.updates.send(None);
        wait_while(EXIT_TIMEOUT, || self.snapshots.has_changed().is_ok());
    }
}

/// Blocks while another thread is busy, at startup or exit. Returns whether it is still busy.
pub(super) fn wait_while(longest: Duration, is_busy: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while is_busy() {
        if began.elapsed() >= longest {
            return true;
        }
        thread::sleep(Duration::from_millis(10));
    }
    false
}

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let thread = thread::Builder::new().name(name.to_owned());
    thread.spawn(work).map(drop)
}

impl RelayWorker {
    fn run(mut self, updates: &Receiver<Option<RelayUpdate>>) {
        loop {
            let due = self
                .timeline
                .oldest_waiting()
                .map(|at| at + self.rules.delay - now());
            let wait = due.map_or(Duration::MAX, |seconds| {
                Duration::try_from_secs_f64(seconds).unwrap_or_default()
            });
            let first = match updates.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut changes, mut count) = (Vec::new(), 0);
            for update in first.into_iter().chain(updates.try_iter()) {
                let Some(update) = update else {
                    return self.update_unsent();
                };
                self.rules = update.rules;
                if let Some(pairings) = update.pairings {
                    self.pairings = pairings;
                }
                for (board, games) in &update.boards {
                    changes.extend(self.timeline.note(*board, games, update.at));
                }
                count += 1;
            }
            self.publish();
            if let Some(store) = self.store.as_mut().filter(|_| count > 0) {
                store.append(&changes, &self.timeline, self.rules.delay);
            }
            lock(&self.progress).updates += count;
        }
    }

    fn update_unsent(&self) {
        let mut unsent = lock(&self.unsent.0);
        unsent.held = HeldGame::all(&self.timeline);
        let file = self.store.as_ref().and_then(TimelineStore::current_file);
        unsent.kept = file.map(|file| (file.to_owned(), self.rules.scores));
    }

    fn publish(&mut self) {
        self.timeline.release(now() - self.rules.delay);
        let last = self.snapshots.borrow().clone();
        if let Some(snapshot) = last.next(&self.timeline, &self.pairings, self.rules) {
            let has_new_results = snapshot.revision != last.revision;
            self.snapshots.send_replace(Arc::new(snapshot));
            for nudge in &self.wake_ups {
                let _ = nudge.try_send(());
            }
            if self.rules.delay > 0.0 || has_new_results {
                self.waker.wake();
            }
        }
        lock(&self.progress).is_holding_back = self.timeline.oldest_waiting().is_some();
    }
}

fn run_sink(
    mut sink: Box<dyn Sink>,
    snapshots: &Snapshots,
    wake_ups: &Receiver<()>,
    taken: &Mutex<(u64, bool)>,
) {
    loop {
        let snapshot = snapshots.borrow().clone();
        let delivery = sink.deliver(&snapshot);
        lock(taken).1 = sink.is_stuck();
        let wait = match delivery {
            SinkStatus::Done => {
                lock(taken).0 = snapshot.number;
                sink.refresh_interval()
            }
            SinkStatus::Rest(rest) => {
                thread::sleep(rest);
                Duration::ZERO
            }
            SinkStatus::Partial(wait) => wait,
        };
        if wake_ups.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}
