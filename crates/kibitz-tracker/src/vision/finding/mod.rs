//! Finding a board in a picture. `docs/tracking.md` follows the stages.

mod board;
mod crossing;
mod fit;
mod lattice;
mod lines;
mod patch;
mod pyramid;
mod saddles;
mod search;
mod seeds;
#[cfg(test)]
mod tests;
mod window;

use serde::{Deserialize, Serialize};

pub(crate) use search::{find_board_near, find_boards};

/// How to search for the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Finder {
    /// Saddle points, with lines as a fallback.
    #[default]
    Both,
    /// The points where four squares meet.
    Saddles,
    /// Canny edges and Hough lines.
    Lines,
}
