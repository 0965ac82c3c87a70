//! What a tracker is told besides the pictures.

use crate::game::{Start, TimeControl};
use crate::vision::{Corners, Finder};

/// How to track one board. The default needs nothing to be known.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackerOptions {
    /// Where the board is in the first picture. Without them it is searched for.
    pub corners: Option<Corners>,
    /// The position that games start from.
    pub start: Start,
    /// Whether the camera shows left and right swapped.
    pub mirrored: bool,
    /// How to search for the board.
    pub finder: Finder,
    /// The time that each side has. Without it moves are only timed.
    pub time_control: Option<TimeControl>,
}
