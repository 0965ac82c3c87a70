//! A few engines, shared between any number of boards.
//!
//! Each board submits requests, and later reads the results from a cache. The cache is keyed by
//! position, so a late result cannot be shown for the wrong one. Each engine has a thread, which
//! sleeps when no request is left.

mod cache;
mod scheduler;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub use cache::{AnalysisCache, Effort};
pub(crate) use scheduler::Scheduler;
pub use scheduler::SearchRequest;

use super::{Analysis, Analyst, EngineChoice, Limit};

/// Short enough to seem immediate after a move.
const QUICK_TIME: Duration = Duration::from_millis(200);
/// Fills the graph of a whole game in a few seconds. The limit is in nodes, because a search that a
/// busy processor cut short would show mistakes where there are none.
const GRAPH: Limit = Limit {
    depth: None,
    nodes: Some(40_000),
    time: Some(MAX_POINT_TIME),
};
/// The time limit of a graph's point, for a slow engine or one that gets little processor time.
const MAX_POINT_TIME: Duration = Duration::from_secs(4);
/// A point that times out below this depth misses simple tactics, and is left out.
const MIN_DEPTH: u32 = 4;
const SHOWN_LINES: usize = 3;
/// The least time between minor updates, since each makes an idle window draw a frame.
const UPDATE_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, PartialEq)]
pub struct PoolOptions {
    pub choice: EngineChoice,
    /// The most engines that run. Another starts only when all are busy.
    pub engines: usize,
    /// For a position that is shown.
    pub deep: Limit,
    /// For each position of a review.
    pub review: Limit,
}

/// The engines stop when it is dropped.
pub struct Pool(Arc<PoolState>);

struct PoolState {
    options: PoolOptions,
    scheduler: Mutex<Scheduler>,
    has_work: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Pool {
    /// `wake` is called from the engines' threads when there are new results.
    pub fn new(options: PoolOptions, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(PoolState {
            options,
            scheduler: Mutex::default(),
            has_work: Condvar::new(),
            wake: Box::new(wake),
        }))
    }

    /// An engine holds this lock only to choose a search or to store its result.
    pub fn scheduler(&self) -> MutexGuard<'_, Scheduler> {
        self.0.scheduler()
    }

    /// Replaces a board's requests, which are given most urgent first.
    pub fn request(&self, board: u64, requests: Vec<SearchRequest>) {
        let mut scheduler = self.scheduler();
        scheduler.replace(board, requests);
        if !self.0.find_engine(&mut scheduler) {
            scheduler.preempt();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.scheduler().close();
        self.0.has_work.notify_all();
    }
}

impl PoolState {
    fn scheduler(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes or starts an engine if a request is waiting, and returns whether it did.
    fn find_engine(self: &Arc<Self>, scheduler: &mut Scheduler) -> bool {
        if !scheduler.has_waiting() {
            return false;
        }
        if scheduler.has_idle_engine() {
            self.has_work.notify_one();
            return true;
        }
        let shared = self.clone();
        let builder = thread::Builder::new().name("analysis".to_owned());
        let is_started = scheduler.engines < self.options.engines
            && builder.spawn(move || shared.work()).is_ok();
        scheduler.engines += usize::from(is_started);
        is_started
    }

    fn work(self: Arc<Self>) {
        super::uci::lower_thread_priority();
        let mut analyst = Analyst::new(self.options.choice.clone());
        let mut told = Instant::now();
        let mut tell = |is_urgent: bool| {
            if is_urgent || told.elapsed() > UPDATE_INTERVAL {
                told = Instant::now();
                (self.wake)();
            }
        };
        let mut scheduler = self.scheduler();
        while !scheduler.is_closed {
            let Some((request, stop)) = scheduler.begin() else {
                scheduler = self
                    .has_work
                    .wait(scheduler)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            self.find_engine(&mut scheduler);
            drop(scheduler);
            let mut deeper = |analysis: &Analysis| {
                if request.effort == Effort::Deep
                    && self.scheduler().store_result(&request, analysis, false)
                {
                    tell(false);
                }
            };
            let began = Instant::now();
            let mut analysis = analyst.search(&self.query(&request), &stop, &mut deeper);
            let is_starved = began.elapsed() >= MAX_POINT_TIME && analysis.depth < MIN_DEPTH;
            if is_starved && request.effort == Effort::Graph {
                analysis.lines.clear();
            }

            scheduler = self.scheduler();
            // A search that was stopped is not done, so its request stays open.
            if !stop.load(Ordering::Relaxed) {
                scheduler.store_result(&request, &analysis, true);
            }
            scheduler.end(&request);
            scheduler.add_notices(analyst.take_notices());
            let is_urgent = !request.effort.is_batch() || !scheduler.has_more_of(request.effort);
            drop(scheduler);
            tell(is_urgent);
            scheduler = self.scheduler();
        }
        // Ending an engine may take a while.
        drop(scheduler);
    }

    fn query(&self, request: &SearchRequest) -> super::Query {
        let (limit, lines) = match request.effort {
            Effort::Quick => (Limit::time(QUICK_TIME), SHOWN_LINES),
            Effort::Graph => (GRAPH, 1),
            Effort::Review => (self.options.review, 1),
            Effort::Deep => (self.options.deep, SHOWN_LINES),
        };
        let mut query = request.game_line.query(request.ply, limit);
        query.lines = lines;
        query
    }
}
