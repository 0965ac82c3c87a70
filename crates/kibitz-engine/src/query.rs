//! What an engine is asked, and what it answers.

use std::sync::Arc;
use std::time::Duration;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::Score;
use kibitz_game::advance;

/// When a search ends: at the first of these that is reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// In plies.
    pub depth: Option<u32>,
    /// In positions searched.
    pub nodes: Option<u64>,
    /// On the wall clock.
    pub time: Option<Duration>,
}

impl Limit {
    /// A limit of depth, in plies.
    pub fn depth(plies: u32) -> Self {
        Self {
            depth: Some(plies),
            ..Self::default()
        }
    }

    /// A limit of positions searched.
    pub fn nodes(nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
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

/// A position to search, with the moves that led to it, so that the engine sees repetitions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Query {
    /// Where the moves begin.
    pub start: Chess,
    /// The moves to the position. They count up to the first that is illegal.
    pub moves: Vec<UciMove>,
    /// When the search ends.
    pub limit: Limit,
    /// How many of the best moves get a line.
    pub lines: usize,
}

impl Query {
    /// Asks for the best line in a position with no earlier moves.
    pub fn new(position: Chess, limit: Limit) -> Self {
        Self {
            start: position,
            moves: Vec::new(),
            limit,
            lines: 1,
        }
    }

    /// The position to search.
    pub fn position(&self) -> Chess {
        self.recent().0.pop().unwrap_or_default()
    }

    /// The positions since the last null move, which engines do not accept, and the moves between
    /// them. Castling is written in the position's mode, or an engine would ignore it.
    pub(super) fn recent(&self) -> (Vec<Chess>, Vec<UciMove>) {
        let mut position = self.start.clone();
        let (mut positions, mut moves) = (vec![position.clone()], Vec::new());
        for &uci in &self.moves {
            if let Ok(legal) = uci.to_move(&position) {
                moves.push(legal.to_uci(position.castles().mode()));
                position.play_unchecked(legal);
            } else if advance(&mut position, uci).is_some() {
                (positions, moves) = (Vec::new(), Vec::new());
            } else {
                break;
            }
            positions.push(position.clone());
        }
        (positions, moves)
    }
}

/// Best play after one move, as an engine sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// What it leads to.
    pub score: Score,
    /// Its moves, all legal. There are none at a mate or a stalemate.
    pub moves: Vec<UciMove>,
}

/// What a search has found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The name of the engine. A mate or a stalemate has none.
    pub engine: Arc<str>,
    /// How many plies deep it looked.
    pub depth: u32,
    /// The best first. There are none only if the search was stopped at once.
    pub lines: Vec<Line>,
    /// The move that the engine plays, once the search has ended. An engine that has been
    /// weakened may pass over the best.
    pub chosen: Option<UciMove>,
}

impl Analysis {
    /// The analysis of a mate or a stalemate, which needs no engine.
    pub(super) fn of_finished(position: &Chess) -> Option<Self> {
        let (score, moves) = (Score::of_finished(position)?, Vec::new());
        Some(Self {
            lines: vec![Line { score, moves }],
            ..Self::default()
        })
    }

    /// The position's score.
    pub fn score(&self) -> Option<Score> {
        Some(self.lines.first()?.score)
    }

    /// The first move of the best line.
    pub fn best_move(&self) -> Option<UciMove> {
        self.lines.first()?.moves.first().copied()
    }
}
