//! The built-in engine: an alpha-beta search with the [`Network`] as its evaluation.

mod evaluation;
pub(super) mod exchange;
mod node;
mod ordering;
mod player;
#[doc(hidden)]
pub mod protocol;
mod quiescence;
mod root;
mod search;
mod transposition;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use shakmaty::{Chess, Move, Position};

use evaluation::{Evaluator, known_ending};
use node::{INFINITE, SearchNode, to_score};
use ordering::History;
#[doc(hidden)]
pub use player::BookPlayer;
use search::Searcher;
use transposition::TranspositionTable;

use super::network::NetworkRunner;
use super::{Network, Score, Verdict};

const HASH_MEGABYTES: usize = 16;
/// The node limit of a quiescence search on its own. Only a board full of queens gets near it.
const MAX_QUIESCENCE_NODES: u64 = 1_000_000;

/// The built-in engine. It searches on the thread that calls it.
///
/// ```
/// # mod kibitz { pub use ::kibitz_engine as analysis; }
/// use kibitz::analysis::Engine;
/// use kibitz::analysis::engine::Limits;
///
/// let game = [shakmaty::Chess::default()];
/// let report = Engine::new().search(&game, &Limits::depth(4), &false.into(), &mut |_| {});
/// println!("{} after {}", report.lines[0].score, report.lines[0].moves[0]);
/// ```
pub struct Engine {
    evaluator: Evaluator,
    table: TranspositionTable,
    history: History,
}

/// When a search ends: at the first of these that is reached, or else when it is stopped or has
/// proved a mate. The first ply is always finished.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// In plies.
    pub depth: Option<u32>,
    /// In positions searched.
    pub nodes: Option<u64>,
    /// On the wall clock.
    pub time: Option<Duration>,
    /// After this time no new depth is begun. If it is set, a forced move is played at once.
    pub enough: Option<Duration>,
    /// How many of the best moves get a line. At least one does.
    pub lines: usize,
    /// The moves to choose from. If none of them is legal, all are tried.
    pub among: Vec<Move>,
}

impl Limits {
    /// A limit of depth, in plies.
    pub fn depth(plies: u32) -> Self {
        Self {
            depth: Some(plies),
            ..Self::default()
        }
    }

    /// A limit of time.
    pub fn time(time: Duration) -> Self {
        Self {
            time: Some(time),
            ..Self::default()
        }
    }
}

/// What a search has found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The last depth that it finished.
    pub depth: u32,
    /// The positions that it searched.
    pub nodes: u64,
    /// The time that it took.
    pub elapsed: Duration,
    /// The best first. There are none at a mate or a stalemate.
    pub lines: Vec<Variant>,
}

/// Best play after one move.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// What it leads to.
    pub score: Score,
    /// Its moves: at least one.
    pub moves: Vec<Move>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine with the built-in weights.
    pub fn new() -> Self {
        Self::with_network(Network::shipped())
    }

    /// An engine with other weights.
    pub fn with_network(network: Arc<Network>) -> Self {
        Self {
            evaluator: Evaluator::new(NetworkRunner::new(network)),
            table: TranspositionTable::new(HASH_MEGABYTES),
            history: History::new(),
        }
    }

    /// Forgets what it has searched.
    pub fn clear(&mut self) {
        self.table.clear();
        self.history = History::new();
    }

    /// Searches the last of a game's positions, and reports each depth on the way.
    pub fn search(
        &mut self,
        positions: &[Chess],
        limits: &Limits,
        stop: &AtomicBool,
        on_depth: &mut dyn FnMut(&Report),
    ) -> Report {
        let Some(position) = positions.last() else {
            return Report::default();
        };
        let repeatable = (position.halfmoves() as usize).saturating_add(1);
        let recent = &positions[positions.len().saturating_sub(repeatable)..];
        let keys = recent
            .iter()
            .map(|p| SearchNode::new(p.clone()).key)
            .collect();
        self.table.begin_search();
        Searcher::new(self, keys).deepen(&SearchNode::new(position.clone()), limits, stop, on_depth)
    }

    /// The network's score once the pending captures are played out.
    pub fn score(&mut self, position: &Chess) -> Score {
        self.quiesce(position).0
    }

    /// The network's verdict once the pending captures are played out.
    pub fn verdict(&mut self, position: &Chess) -> Verdict {
        let (score, quiet) = self.quiesce(position);
        let (board, mover) = (quiet.board(), quiet.turn());
        if quiet.is_game_over() || known_ending(board, mover).is_some() {
            score.verdict()
        } else {
            self.evaluator.judge.verdict(board, mover)
        }
    }

    /// The quiescence score, and the quiet position at the end of its line.
    fn quiesce(&mut self, position: &Chess) -> (Score, Chess) {
        let (node, mut quiet) = (SearchNode::new(position.clone()), position.clone());
        // An empty table keeps earlier searches from changing the score.
        let table = std::mem::replace(&mut self.table, TranspositionTable::none());
        let mut search = Searcher::new(self, Vec::new());
        search.max_nodes = MAX_QUIESCENCE_NODES;
        let mut value = search.quiesce(&node, 0, (-INFINITE, INFINITE));
        if search.is_stopped {
            value = self.evaluator.score(&node)
        } else {
            search.lines[0]
                .iter()
                .for_each(|mv| quiet.play_unchecked(*mv))
        }
        self.table = table;
        (to_score(position.turn(), value), quiet)
    }
}
