//! The cache of analyses, by position.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{Analysis, PositionKey};

/// About six games. Above this, positions that no board has requested are evicted.
const MAX_POSITIONS: usize = 500;

/// What a search is for, which decides its length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The first lines for a position that is shown.
    Quick,
    /// A point of the graph.
    Graph,
    /// A position of a game that is being reviewed.
    Review,
    /// Better lines for a position that is shown.
    Deep,
}

impl Effort {
    /// Lower numbers are searched first.
    pub(super) fn priority(self) -> u8 {
        match self {
            Self::Quick => 0,
            Self::Graph | Self::Review => 1,
            Self::Deep => 2,
        }
    }

    pub(super) fn is_batch(self) -> bool {
        matches!(self, Self::Graph | Self::Review)
    }
}

struct CachedAnalyses {
    /// That with the most lines, and of those the deepest.
    best: Arc<Analysis>,
    graph: Option<Arc<Analysis>>,
    review: Option<Arc<Analysis>>,
    done: Vec<Effort>,
}

#[derive(Default)]
pub struct AnalysisCache {
    positions: HashMap<PositionKey, CachedAnalyses>,
    /// How many positions were left after the last eviction.
    kept: usize,
}

impl AnalysisCache {
    pub fn best(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        Some(&self.positions.get(key)?.best)
    }

    /// The result of the fixed-length search that every point of a graph gets, even if a deeper one
    /// is known. Only scores of equal effort can be compared: between a quick search and a deep
    /// one, any move may look like a mistake.
    pub fn for_graph(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        self.positions.get(key)?.graph.as_ref()
    }

    pub fn for_review(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        self.positions.get(key)?.review.as_ref()
    }

    pub(super) fn satisfies(&self, key: &PositionKey, effort: Effort) -> bool {
        let cached = self.positions.get(key);
        cached.is_some_and(|cached| cached.done.contains(&effort))
    }

    /// Keeps an analysis if it is the best so far. `done` is the effort that it completes, if any.
    pub(super) fn add(&mut self, key: PositionKey, new: &Analysis, done: Option<Effort>) -> bool {
        let new = Arc::new(new.clone());
        let cached = self.positions.entry(key).or_insert_with(|| CachedAnalyses {
            best: new.clone(),
            graph: None,
            review: None,
            done: Vec::new(),
        });
        let quality = |analysis: &Analysis| (analysis.lines.len(), analysis.depth);
        // One engine's depth says nothing about another's.
        let is_other = new.engine != cached.best.engine && !new.lines.is_empty();
        let is_better = quality(&new) >= quality(&cached.best) || is_other;
        if is_better {
            cached.best = new.clone();
        }
        match done {
            Some(Effort::Graph) => cached.graph = Some(new),
            Some(Effort::Review) => cached.review = Some(new),
            _ => {}
        }
        cached.done.extend(done);
        is_better
    }

    pub(super) fn is_full(&self) -> bool {
        self.positions.len() > MAX_POSITIONS.max(2 * self.kept)
    }

    pub(super) fn keep_only(&mut self, wanted: &HashSet<PositionKey>) {
        self.positions.retain(|key, _| wanted.contains(key));
        self.kept = self.positions.len();
    }
}
