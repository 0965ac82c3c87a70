//! What the engines say of a table.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use shakmaty::Chess;
use shakmaty::uci::UciMove;

use kibitz_engine::{Analysis, GameLine, Opening, PositionKey, Review, Score};

/// The analysis of the position that a table's [`ReplayCursor`](crate::table::ReplayCursor) shows,
/// and the scores of its game.
///
/// From [`KibitzSet::Analyse`](crate::table::KibitzSet::Analyse) on it fits the table's state and
/// cursor of the same update: a position that has no score yet has none, not the last one's.
#[derive(Component, Debug, Clone, Default)]
#[require(super::follow::TableLines)]
pub struct Evaluation {
    /// The way to the shown position.
    pub(super) line: Arc<GameLine>,
    pub(super) analysis: Option<Arc<Analysis>>,
    pub(super) history: Vec<Option<Score>>,
    pub(super) scores: HashMap<PositionKey, Score>,
    pub(super) review: Review,
    /// By the plies of the mistakes.
    pub(super) better_moves: HashMap<usize, UciMove>,
    pub(super) is_withheld: bool,
    /// Worked out when first asked for, so that a recorder never loads the names.
    pub(super) opening: OnceLock<Option<Opening>>,
}

impl Evaluation {
    /// The shown position.
    pub fn position(&self) -> &Chess {
        &self.line.positions[self.line.end()]
    }

    /// The engine's lines from there.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.analysis.as_deref()
    }

    /// Its score: the engine's, or until then the one that the game records.
    pub fn score(&self) -> Option<Score> {
        self.analysis()
            .and_then(Analysis::score)
            .or_else(|| self.score_of(self.position()))
    }

    /// The scores of the shown game: of its start, and after each ply. Where the game records an
    /// `[%eval]`, it is that. The others come from searches of one length, so they can be compared.
    pub fn history(&self) -> &[Option<Score>] {
        &self.history
    }

    /// The score of any position of the shown game or of the current one.
    #[doc(hidden)]
    pub fn score_of(&self, position: &Chess) -> Option<Score> {
        self.scores.get(&PositionKey::of(position)).copied()
    }

    /// The mistakes of the shown game, as far as [`history`](Self::history) tells them.
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// The move that would have been better than a mistake of the [`review`](Self::review).
    pub fn better_move(&self, ply: usize) -> Option<UciMove> {
        self.better_moves.get(&ply).copied()
    }

    /// Whether it is empty because a game is being played online.
    pub fn is_withheld(&self) -> bool {
        self.is_withheld
    }

    /// The last opening on the way to the shown position that has a name.
    pub fn opening(&self) -> Option<&Opening> {
        self.opening
            .get_or_init(|| Opening::of(&self.line.positions))
            .as_ref()
    }
}

impl PartialEq for Evaluation {
    fn eq(&self, other: &Self) -> bool {
        (&self.line.keys, &self.analysis, &self.history)
            == (&other.line.keys, &other.analysis, &other.history)
            && (&self.scores, &self.review) == (&other.scores, &other.review)
            && (&self.better_moves, self.is_withheld) == (&other.better_moves, other.is_withheld)
    }
}
