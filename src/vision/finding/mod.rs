//! Finding a board in a picture.

use serde::{Deserialize, Serialize};

/// How to search for the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Finder {
    /// Saddle points, with lines as the second opinion.
    #[default]
    Both,
    /// The points where four squares meet.
    Saddles,
    /// Canny edges and Hough lines.
    Lines,
}
