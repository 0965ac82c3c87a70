//! Chooses the next search: the highest priority first, and within a priority the board that has
//! waited longest.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{AnalysisCache, Effort};
use crate::{Analysis, GameLine, PositionKey};

/// A search that a board wants.
#[derive(Clone)]
pub struct SearchRequest {
    pub game_line: Arc<GameLine>,
    /// How many of the line's moves lead to the position.
    pub ply: usize,
    pub effort: Effort,
}

impl SearchRequest {
    fn key(&self) -> PositionKey {
        self.game_line.keys[self.ply]
    }
}

#[derive(Default)]
struct BoardQueue {
    /// The requests that have no result yet.
    requests: Vec<SearchRequest>,
    /// The positions of all its requests, finished or not.
    positions: HashSet<PositionKey>,
    /// For each priority, the turn at which the board last got a search.
    served: [u64; 3],
    is_changed: bool,
}

struct RunningSearch {
    key: PositionKey,
    effort: Effort,
    stop: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Scheduler {
    pub cache: AnalysisCache,
    boards: HashMap<u64, BoardQueue>,
    searches: Vec<RunningSearch>,
    turn: u64,
    notices: Vec<String>,
    pub(super) engines: usize,
    pub(super) is_closed: bool,
}

impl Scheduler {
    /// Whether there are new results for a board since the last call.
    pub fn take_changed(&mut self, board: u64) -> bool {
        self.boards
            .get_mut(&board)
            .is_some_and(|board| mem::take(&mut board.is_changed))
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }

    pub(super) fn add_notices(&mut self, notices: Vec<String>) {
        self.notices.extend(notices);
        self.notices.dedup();
    }

    pub(super) fn replace(&mut self, id: u64, mut requests: Vec<SearchRequest>) {
        if requests.is_empty() {
            self.boards.remove(&id);
        } else {
            let board = self.boards.entry(id).or_default();
            board.positions = requests.iter().map(SearchRequest::key).collect();
            requests.retain(|request| !self.cache.satisfies(&request.key(), request.effort));
            board.requests = requests;
        }
        for search in &self.searches {
            let is_it = |request: &SearchRequest| {
                request.effort == search.effort && request.key() == search.key
            };
            if !self.requests().any(is_it) {
                search.stop.store(true, Ordering::Relaxed);
            }
        }
        if self.cache.is_full() {
            let wanted = self.boards.values().flat_map(|board| &board.positions);
            self.cache.keep_only(&wanted.copied().collect());
        }
    }

    fn requests(&self) -> impl Iterator<Item = &SearchRequest> {
        self.boards.values().flat_map(|board| &board.requests)
    }

    fn next(&self) -> Option<(u64, &SearchRequest)> {
        let is_free =
            |request: &&SearchRequest| self.searches.iter().all(|s| s.key != request.key());
        let firsts = self
            .boards
            .iter()
            .filter_map(|(id, board)| Some((*id, board, board.requests.iter().find(is_free)?)));
        let (id, _, request) = firsts.min_by_key(|(id, board, request)| {
            let priority = request.effort.priority();
            (priority, board.served[usize::from(priority)], *id)
        })?;
        Some((id, request))
    }

    pub(super) fn has_waiting(&self) -> bool {
        self.next().is_some()
    }

    pub(super) fn has_more_of(&self, effort: Effort) -> bool {
        self.notices.is_empty()
            && self
                .next()
                .is_some_and(|(_, request)| request.effort == effort)
    }

    pub(super) fn has_idle_engine(&self) -> bool {
        self.searches.len() < self.engines
    }

    /// Stops the least urgent search, if a more urgent one is waiting and none is stopping.
    pub(super) fn preempt(&self) {
        let is_stopping = |search: &RunningSearch| search.stop.load(Ordering::Relaxed);
        let least = self
            .searches
            .iter()
            .max_by_key(|search| search.effort.priority());
        if let Some((least, (_, waiting))) = least.zip(self.next())
            && waiting.effort.priority() < least.effort.priority()
            && !self.searches.iter().any(is_stopping)
        {
            least.stop.store(true, Ordering::Relaxed);
        }
    }

    /// The next search, with the flag that says when it is no longer wanted.
    pub(super) fn begin(&mut self) -> Option<(SearchRequest, Arc<AtomicBool>)> {
        let (id, request) = self.next().map(|(id, request)| (id, request.clone()))?;
        self.turn += 1;
        self.boards.get_mut(&id)?.served[usize::from(request.effort.priority())] = self.turn;
        let stop = Arc::<AtomicBool>::default();
        self.searches.push(RunningSearch {
            key: request.key(),
            effort: request.effort,
            stop: stop.clone(),
        });
        Some((request, stop))
    }

    /// Stores a search's result, and returns whether it changed anything.
    pub(super) fn store_result(
        &mut self,
        request: &SearchRequest,
        analysis: &Analysis,
        is_done: bool,
    ) -> bool {
        let key = request.key();
        let is_better = self
            .cache
            .add(key, analysis, is_done.then_some(request.effort));
        let is_news = is_better || is_done;
        let boards = self.boards.values_mut();
        for board in boards.filter(|board| is_news && board.positions.contains(&key)) {
            board.is_changed = true;
            board
                .requests
                .retain(|w| w.key() != key || !self.cache.satisfies(&key, w.effort));
        }
        is_news
    }

    pub(super) fn end(&mut self, request: &SearchRequest) {
        self.searches.retain(|search| search.key != request.key());
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
        for search in &self.searches {
            search.stop.store(true, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests;
