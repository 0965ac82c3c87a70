//! Who wishes for what, and which search is next: the most urgent kind first, and within a kind the
//! board that has waited longest.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Effort, Knowledge};
use crate::{Analysis, Course, PositionKey};

/// A search that a board wants.
#[derive(Clone)]
pub struct Wish {
    pub course: Arc<Course>,
    /// How many of the course's moves lead to the position.
    pub ply: usize,
    pub effort: Effort,
}

impl Wish {
    fn key(&self) -> PositionKey {
        self.course.keys[self.ply]
    }
}

#[derive(Default)]
struct Board {
    /// Those that are still open.
    wishes: Vec<Wish>,
    /// The positions of all its wishes.
    interests: HashSet<PositionKey>,
    /// For each rank of effort, the turn at which it last got a search.
    served: [u64; 3],
    has_news: bool,
}

struct Search {
    key: PositionKey,
    effort: Effort,
    stop: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Agenda {
    pub knowledge: Knowledge,
    boards: HashMap<u64, Board>,
    searches: Vec<Search>,
    turn: u64,
    notices: Vec<String>,
    pub(super) engines: usize,
    pub(super) is_closed: bool,
}

impl Agenda {
    /// Whether more has been found for a board since the last call.
    pub fn take_news(&mut self, board: u64) -> bool {
        self.boards
            .get_mut(&board)
            .is_some_and(|board| mem::take(&mut board.has_news))
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        mem::take(&mut self.notices)
    }

    pub(super) fn note(&mut self, notices: Vec<String>) {
        self.notices.extend(notices);
        self.notices.dedup();
    }

    pub(super) fn replace(&mut self, id: u64, mut wishes: Vec<Wish>) {
        if wishes.is_empty() {
            self.boards.remove(&id);
        } else {
            let board = self.boards.entry(id).or_default();
            board.interests = wishes.iter().map(Wish::key).collect();
            wishes.retain(|wish| !self.knowledge.meets(&wish.key(), wish.effort));
            board.wishes = wishes;
        }
        for search in &self.searches {
            let is_it = |wish: &Wish| wish.effort == search.effort && wish.key() == search.key;
            if !self.wishes().any(is_it) {
                search.stop.store(true, Ordering::Relaxed);
            }
        }
        if self.knowledge.is_full() {
            let wanted = self.boards.values().flat_map(|board| &board.interests);
            self.knowledge.keep_only(&wanted.copied().collect());
        }
    }

    fn wishes(&self) -> impl Iterator<Item = &Wish> {
        self.boards.values().flat_map(|board| &board.wishes)
    }

    fn next(&self) -> Option<(u64, &Wish)> {
        let is_free = |wish: &&Wish| self.searches.iter().all(|s| s.key != wish.key());
        let firsts = self
            .boards
            .iter()
            .filter_map(|(id, board)| Some((*id, board, board.wishes.iter().find(is_free)?)));
        let (id, _, wish) = firsts.min_by_key(|(id, board, wish)| {
            let rank = wish.effort.rank();
            (rank, board.served[usize::from(rank)], *id)
        })?;
        Some((id, wish))
    }

    pub(super) fn has_waiting(&self) -> bool {
        self.next().is_some()
    }

    pub(super) fn has_more_of(&self, effort: Effort) -> bool {
        self.notices.is_empty() && self.next().is_some_and(|(_, wish)| wish.effort == effort)
    }

    pub(super) fn has_idle_engine(&self) -> bool {
        self.searches.len() < self.engines
    }

    /// Stops the least urgent search, if a more urgent one is waiting and none is stopping.
    pub(super) fn make_room(&self) {
        let is_stopping = |search: &Search| search.stop.load(Ordering::Relaxed);
        let least = self
            .searches
            .iter()
            .max_by_key(|search| search.effort.rank());
        if let Some((least, (_, waiting))) = least.zip(self.next())
            && waiting.effort.rank() < least.effort.rank()
            && !self.searches.iter().any(is_stopping)
        {
            least.stop.store(true, Ordering::Relaxed);
        }
    }

    /// The next search, with the flag that says when it is no longer wanted.
    pub(super) fn begin(&mut self) -> Option<(Wish, Arc<AtomicBool>)> {
        let (id, wish) = self.next().map(|(id, wish)| (id, wish.clone()))?;
        self.turn += 1;
        self.boards.get_mut(&id)?.served[usize::from(wish.effort.rank())] = self.turn;
        let stop = Arc::<AtomicBool>::default();
        self.searches.push(Search {
            key: wish.key(),
            effort: wish.effort,
            stop: stop.clone(),
        });
        Some((wish, stop))
    }

    /// Takes what a search has found, and says whether that is news.
    pub(super) fn learn(&mut self, wish: &Wish, analysis: &Analysis, is_done: bool) -> bool {
        let key = wish.key();
        let is_better = self
            .knowledge
            .add(key, analysis, is_done.then_some(wish.effort));
        let is_news = is_better || is_done;
        let boards = self.boards.values_mut();
        for board in boards.filter(|board| is_news && board.interests.contains(&key)) {
            board.has_news = true;
            board
                .wishes
                .retain(|w| w.key() != key || !self.knowledge.meets(&key, w.effort));
        }
        is_news
    }

    pub(super) fn end(&mut self, wish: &Wish) {
        self.searches.retain(|search| search.key != wish.key());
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
