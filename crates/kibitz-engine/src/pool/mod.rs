//! A few engines, shared between any number of boards.
//!
//! Each board says what it wishes to know, and later reads what is known. Answers are kept by
//! position, so none can be taken for another position's. The engines work through the wishes on
//! their own threads, and sleep when none is left.

mod agenda;
mod knowledge;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use agenda::Agenda;
pub use agenda::Wish;
pub use knowledge::{Effort, Knowledge};

use super::{Analysis, Analyst, EngineChoice, Limit};

/// Short enough to seem immediate after a move.
const GLANCE: Duration = Duration::from_millis(200);
/// Fills the graph of a whole game in a few seconds. It goes by nodes, since a search that a busy
/// processor has cut short would show mistakes where there are none.
const GRAPH: Limit = Limit {
    depth: None,
    nodes: Some(40_000),
    time: Some(MAX_POINT),
};
/// For an engine that searches few nodes, or has been left a hundredth of a core.
const MAX_POINT: Duration = Duration::from_secs(4);
/// A point that time has cut off short of this depth misses simple tactics, and is left out.
const MIN_DEPTH: u32 = 4;
const SHOWN_LINES: usize = 3;
/// Small news waits this long after the last, since each costs a still window a frame.
const NEWS_INTERVAL: Duration = Duration::from_millis(400);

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
pub struct Pool(Arc<Shared>);

struct Shared {
    options: PoolOptions,
    agenda: Mutex<Agenda>,
    has_work: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Pool {
    /// `wake` is called from the engines' threads when there is news.
    pub fn new(options: PoolOptions, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            options,
            agenda: Mutex::default(),
            has_work: Condvar::new(),
            wake: Box::new(wake),
        }))
    }

    /// No engine holds this for longer than it takes to choose or to note one search.
    pub fn agenda(&self) -> MutexGuard<'_, Agenda> {
        self.0.agenda()
    }

    /// Replaces a board's wishes, which come most urgent first.
    pub fn wish(&self, board: u64, wishes: Vec<Wish>) {
        let mut agenda = self.agenda();
        agenda.replace(board, wishes);
        if !self.0.find_engine(&mut agenda) {
            agenda.make_room();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.agenda().close();
        self.0.has_work.notify_all();
    }
}

impl Shared {
    fn agenda(&self) -> MutexGuard<'_, Agenda> {
        self.agenda.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes or starts an engine if a wish is waiting, and says whether it did.
    fn find_engine(self: &Arc<Self>, agenda: &mut Agenda) -> bool {
        if !agenda.has_waiting() {
            return false;
        }
        if agenda.has_idle_engine() {
            self.has_work.notify_one();
            return true;
        }
        let shared = self.clone();
        let builder = thread::Builder::new().name("analysis".to_owned());
        let is_started =
            agenda.engines < self.options.engines && builder.spawn(move || shared.work()).is_ok();
        agenda.engines += usize::from(is_started);
        is_started
    }

    fn work(self: Arc<Self>) {
        super::uci::lower_thread_priority();
        let mut analyst = Analyst::new(self.options.choice.clone());
        let mut told = Instant::now();
        let mut tell = |is_urgent: bool| {
            if is_urgent || told.elapsed() > NEWS_INTERVAL {
                told = Instant::now();
                (self.wake)();
            }
        };
        let mut agenda = self.agenda();
        while !agenda.is_closed {
            let Some((wish, stop)) = agenda.begin() else {
                agenda = self
                    .has_work
                    .wait(agenda)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            self.find_engine(&mut agenda);
            drop(agenda);
            let mut deeper = |analysis: &Analysis| {
                if wish.effort == Effort::Deep && self.agenda().learn(&wish, analysis, false) {
                    tell(false);
                }
            };
            let began = Instant::now();
            let mut analysis = analyst.search(&self.query(&wish), &stop, &mut deeper);
            let is_starved = began.elapsed() >= MAX_POINT && analysis.depth < MIN_DEPTH;
            if is_starved && wish.effort == Effort::Graph {
                analysis.lines.clear();
            }

            agenda = self.agenda();
            // One that was cut short is still wished for, if at all.
            if !stop.load(Ordering::Relaxed) {
                agenda.learn(&wish, &analysis, true);
            }
            agenda.end(&wish);
            agenda.note(analyst.take_notices());
            let is_urgent = !wish.effort.is_one_of_many() || !agenda.has_more_of(wish.effort);
            drop(agenda);
            tell(is_urgent);
            agenda = self.agenda();
        }
        // Ending an engine may take a while.
        drop(agenda);
    }

    fn query(&self, wish: &Wish) -> super::Query {
        let (limit, lines) = match wish.effort {
            Effort::Glance => (Limit::time(GLANCE), SHOWN_LINES),
            Effort::Graph => (GRAPH, 1),
            Effort::Review => (self.options.review, 1),
            Effort::Deep => (self.options.deep, SHOWN_LINES),
        };
        let mut query = wish.course.query(wish.ply, limit);
        query.lines = lines;
        query
    }
}
