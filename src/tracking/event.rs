//! What a tracker reports.

use shakmaty::uci::UciMove;

use crate::game::{Doubt, Ending};

/// A change to a record. Games and plies count from 1.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum TrackerEvent {
    /// A move was added.
    #[non_exhaustive]
    Moved {
        /// The game.
        game: usize,
        /// The move's place in it.
        ply: usize,
        /// The move.
        uci: UciMove,
    },
    /// Moves were removed. Those that replace them follow as [`Self::Moved`].
    #[non_exhaustive]
    Revised {
        /// The game.
        game: usize,
        /// The first ply that no longer stands.
        ply: usize,
        /// What that ply was.
        uci: UciMove,
    },
    /// A move became unsure.
    #[non_exhaustive]
    Doubted {
        /// The game.
        game: usize,
        /// The move's place in it.
        ply: usize,
        /// The move.
        uci: UciMove,
        /// The cause and the other readings.
        doubt: Doubt,
    },
    /// A game ended, or was left without a result.
    #[non_exhaustive]
    Ended {
        /// The game.
        game: usize,
        /// How many plies it has.
        ply: usize,
        /// The result, if it was seen.
        ending: Option<Ending>,
        /// Why the game could not be followed to its end, if so.
        lost: Option<String>,
    },
}
