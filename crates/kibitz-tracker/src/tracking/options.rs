//! What a tracker is told besides the pictures.

use crate::vision::{Colours, Corners, Finder, MaskMode};
use kibitz_game::{Start, TimeControl};

/// How to track one board. The default needs nothing to be known.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackerOptions {
    /// Where the board is in the first picture. Without them it is searched for.
    pub corners: Option<Corners>,
    /// Where the board was on another day. They give way to a board that is found elsewhere.
    pub remembered: Option<Corners>,
    /// Whether White's pieces are the darker ones, for telling White's side of a board.
    pub white_is_darker: bool,
    /// The position that games start from.
    pub start: Start,
    /// Whether the camera shows left and right swapped.
    pub mirrored: bool,
    /// How to search for the board.
    pub finder: Finder,
    /// What the piece masks come from.
    pub masks: MaskMode,
    /// The ranges of [`MaskMode::Colour`].
    pub colours: Colours,
    /// The time that each side has. Without it moves are only timed.
    pub time_control: Option<TimeControl>,
}
