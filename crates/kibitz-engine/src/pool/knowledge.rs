//! What the engines have found, by position.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{Analysis, PositionKey};

/// Some six games. Past this, what no board has a use for is forgotten.
const MAX_POSITIONS: usize = 500;

/// What a search is for, which decides its length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The first lines for a position that is shown.
    Glance,
    /// A point of the graph.
    Graph,
    /// A position of a game that is being reviewed.
    Review,
    /// Better lines for a position that is shown.
    Deep,
}

impl Effort {
    /// The lowest goes first.
    pub(super) fn rank(self) -> u8 {
        match self {
            Self::Glance => 0,
            Self::Graph | Self::Review => 1,
            Self::Deep => 2,
        }
    }

    pub(super) fn is_one_of_many(self) -> bool {
        matches!(self, Self::Graph | Self::Review)
    }
}

struct Known {
    /// That with the most lines, and of those the deepest.
    best: Arc<Analysis>,
    graph: Option<Arc<Analysis>>,
    review: Option<Arc<Analysis>>,
    done: Vec<Effort>,
}

#[derive(Default)]
pub struct Knowledge {
    positions: HashMap<PositionKey, Known>,
    /// How many were left when some were last forgotten.
    kept: usize,
}

impl Knowledge {
    pub fn best(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        Some(&self.positions.get(key)?.best)
    }

    /// The answer to a search of the one length that all points of a graph get, whatever else is
    /// known. Only such scores can be compared: between a glance and a deep look, any move may seem
    /// a mistake.
    pub fn for_graph(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        self.positions.get(key)?.graph.as_ref()
    }

    pub fn for_review(&self, key: &PositionKey) -> Option<&Arc<Analysis>> {
        self.positions.get(key)?.review.as_ref()
    }

    pub(super) fn meets(&self, key: &PositionKey, effort: Effort) -> bool {
        let known = self.positions.get(key);
        known.is_some_and(|known| known.done.contains(&effort))
    }

    /// Keeps an analysis if it is the best so far. `done` is the effort that it completes.
    pub(super) fn add(&mut self, key: PositionKey, new: &Analysis, done: Option<Effort>) -> bool {
        let new = Arc::new(new.clone());
        let known = self.positions.entry(key).or_insert_with(|| Known {
            best: new.clone(),
            graph: None,
            review: None,
            done: Vec::new(),
        });
        let worth = |analysis: &Analysis| (analysis.lines.len(), analysis.depth);
        // One engine's depth says nothing about another's.
        let is_other = new.engine != known.best.engine && !new.lines.is_empty();
        let is_better = worth(&new) >= worth(&known.best) || is_other;
        if is_better {
            known.best = new.clone();
        }
        match done {
            Some(Effort::Graph) => known.graph = Some(new),
            Some(Effort::Review) => known.review = Some(new),
            _ => {}
        }
        known.done.extend(done);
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
