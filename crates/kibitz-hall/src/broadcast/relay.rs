//! The thread between the tables and the public outputs, which none of them can hold up.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use bevy::prelude::Resource;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use tokio::sync::watch;

use super::edition::Edition;
use super::listed::{Listing, now};
use super::memory::Memory;
use super::publicity::Rules;
use super::remainder::{HeldGame, SharedRemainder};
use super::timeline::Timeline;
use kibitz_ecs::feed::{Waker, lock};

/// How long a program that is ending waits for the outputs to take what has been released.
pub(super) const LAST_CALL: Duration = Duration::from_secs(3);

/// The newest edition. Whoever is slow misses some, and never holds the next one up.
pub(super) type Editions = watch::Receiver<Arc<Edition>>;

/// What one update has changed.
pub(super) struct Dispatch {
    pub rules: Rules,
    pub boards: Vec<(usize, Listing)>,
    pub at: f64,
}

/// An output that has a thread of its own.
pub(super) trait Outlet: Send + 'static {
    /// Brings the output up to an edition, or gets nearer to that.
    fn deliver(&mut self, edition: &Edition) -> Delivery;

    /// Whether it fails in a way that only a person can mend.
    fn is_stuck(&self) -> bool {
        false
    }
}

pub(super) enum Delivery {
    Done,
    /// Ask again after this long, and no sooner.
    Rest(Duration),
    /// Ask again with the next edition, or after this long.
    Partial(Duration),
}

/// What stands between the tables and the public.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Backlog {
    /// The delay holds something back.
    pub is_delayed: bool,
    /// An output has not taken all that was released.
    pub is_undelivered: bool,
    /// Nor will it, by itself.
    pub is_stuck: bool,
}

/// How far the thread has come.
#[derive(Default, Clone, Copy)]
struct Progress {
    dispatches: u64,
    is_holding_back: bool,
}

#[derive(Resource)]
pub(super) struct Relay {
    /// `None` ends the thread.
    dispatches: Sender<Option<Dispatch>>,
    sent: u64,
    progress: Arc<Mutex<Progress>>,
    editions: Editions,
    /// The edition that each outlet has wholly taken, and whether it is stuck.
    delivered: Vec<Arc<Mutex<(u64, bool)>>>,
    pub remainder: SharedRemainder,
}

struct Worker {
    timeline: Timeline,
    memory: Option<Memory>,
    rules: Rules,
    editions: watch::Sender<Arc<Edition>>,
    nudges: Vec<Sender<()>>,
    progress: Arc<Mutex<Progress>>,
    remainder: SharedRemainder,
    waker: Waker,
}

impl Relay {
    pub fn start(
        (timeline, memory): (Timeline, Option<Memory>),
        rules: Rules,
        outlets: Vec<Box<dyn Outlet>>,
        waker: Waker,
    ) -> io::Result<Self> {
        // No output may ever be given an empty round in place of the one that is remembered.
        let (sender, editions) = watch::channel(Arc::default());
        let mut worker = Worker {
            timeline,
            memory,
            rules,
            editions: sender,
            nudges: Vec::new(),
            progress: Arc::default(),
            remainder: SharedRemainder::default(),
            waker,
        };
        worker.publish();
        let mut delivered = Vec::new();
        for outlet in outlets {
            let (nudge, nudges) = crossbeam_channel::bounded(1);
            let (editions, taken) = (editions.clone(), Arc::new(Mutex::new((0, false))));
            worker.nudges.push(nudge);
            delivered.push(taken.clone());
            spawn("outlet", move || supply(outlet, &editions, &nudges, &taken))?;
        }
        // The thread waits for nothing but its own file, so the queue stays short.
        let (dispatches, received) = crossbeam_channel::unbounded();
        let (progress, remainder) = (worker.progress.clone(), worker.remainder.clone());
        spawn("relay", move || worker.run(&received))?;
        Ok(Self {
            dispatches,
            sent: 0,
            progress,
            editions,
            delivered,
            remainder,
        })
    }

    pub fn send(&mut self, dispatch: Dispatch) {
        self.sent += u64::from(self.dispatches.send(Some(dispatch)).is_ok());
    }

    pub fn editions(&self) -> Editions {
        self.editions.clone()
    }

    pub fn edition(&self) -> Arc<Edition> {
        self.editions.borrow().clone()
    }

    pub fn backlog(&self) -> Backlog {
        let progress = *lock(&self.progress);
        let newest = self.edition().number;
        let is_behind = |taken: &Arc<Mutex<(u64, bool)>>| lock(taken).0 < newest;
        Backlog {
            is_stuck: self.delivered.iter().any(|taken| lock(taken).1),
            is_delayed: progress.is_holding_back,
            is_undelivered: progress.dispatches < self.sent || self.delivered.iter().any(is_behind),
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let is_undelivered = wait_while(LAST_CALL, || self.backlog().is_undelivered);
        lock(&self.remainder.0).is_undelivered = is_undelivered;
        let _ = self.dispatches.send(None);
        wait_while(LAST_CALL, || self.editions.has_changed().is_ok());
    }
}

/// For the start and the end of the program, where a thread is waited for. Says whether it is
/// still busy.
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

impl Worker {
    fn run(mut self, dispatches: &Receiver<Option<Dispatch>>) {
        loop {
            let due = self
                .timeline
                .oldest_waiting()
                .map(|at| at + self.rules.delay - now());
            let wait = due.map_or(Duration::MAX, |seconds| {
                Duration::try_from_secs_f64(seconds).unwrap_or_default()
            });
            let first = match dispatches.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut changes, mut count) = (Vec::new(), 0);
            for dispatch in first.into_iter().chain(dispatches.try_iter()) {
                let Some(dispatch) = dispatch else {
                    return self.note_remainder();
                };
                self.rules = dispatch.rules;
                for (board, games) in &dispatch.boards {
                    changes.extend(self.timeline.note(*board, games, dispatch.at));
                }
                count += 1;
            }
            self.publish();
            if let Some(memory) = self.memory.as_mut().filter(|_| count > 0) {
                memory.keep(&changes, &self.timeline, self.rules.delay);
            }
            lock(&self.progress).dispatches += count;
        }
    }

    fn note_remainder(&self) {
        let mut remainder = lock(&self.remainder.0);
        remainder.held = HeldGame::all(&self.timeline);
        let file = self.memory.as_ref().and_then(Memory::current_file);
        remainder.kept = file.map(|file| (file.to_owned(), self.rules.scores));
    }

    fn publish(&mut self) {
        self.timeline.release(now() - self.rules.delay);
        let last = self.editions.borrow().clone();
        if let Some(edition) = last.next(&self.timeline, self.rules) {
            self.editions.send_replace(Arc::new(edition));
            for nudge in &self.nudges {
                let _ = nudge.try_send(());
            }
            if self.rules.delay > 0.0 {
                self.waker.wake();
            }
        }
        lock(&self.progress).is_holding_back = self.timeline.oldest_waiting().is_some();
    }
}

fn supply(
    mut outlet: Box<dyn Outlet>,
    editions: &Editions,
    nudges: &Receiver<()>,
    taken: &Mutex<(u64, bool)>,
) {
    loop {
        let edition = editions.borrow().clone();
        let delivery = outlet.deliver(&edition);
        lock(taken).1 = outlet.is_stuck();
        let wait = match delivery {
            Delivery::Done => {
                lock(taken).0 = edition.number;
                Duration::MAX
            }
            Delivery::Rest(rest) => {
                thread::sleep(rest);
                Duration::ZERO
            }
            Delivery::Partial(wait) => wait,
        };
        if nudges.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}
