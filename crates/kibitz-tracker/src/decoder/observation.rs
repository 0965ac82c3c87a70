//! What the decoder is told of one picture.

use shakmaty::{Bitboard, Board, ByColor, Move};

use super::Traffic;
use crate::placement::PlacementScorer;

/// The most squares that an arm hides while it rests on the board's edge.
pub(crate) const MAX_RESTING_ARM: usize = 6;

/// One picture. Squares and sides are those of the picture, whatever the orientation.
pub(crate) trait Observation {
    type Scorer: PlacementScorer;

    fn facts(&self) -> &Facts;

    /// Scores this picture against an earlier one, which showed `shown`. Against itself, it is
    /// scored by colour alone. `None` if that picture is no longer kept.
    fn scorer(&self, earlier: usize, shown: &Board) -> Option<Self::Scorer>;

    /// In colour mode, the squares that each side has left and entered since an earlier picture.
    fn traffic(&self, _earlier: usize, _shown: &Board) -> Option<ByColor<Traffic>> {
        None
    }
}

/// What is known of a picture besides its scores.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Facts {
    /// Its number in the game, and that of the picture before it.
    pub number: usize,
    pub previous: usize,
    /// Its stamp, if it is from a video.
    pub at: Option<f64>,
    /// The squares under a hand or outside the picture.
    pub hidden: Bitboard,
    /// Those under a hand.
    pub hand: Bitboard,
    /// Whether the frames around it show an arm at work.
    pub has_moving_arm: bool,
    /// Whether anything moved between it and the frame before.
    pub is_moving: bool,
    /// Whether less has changed since the picture before it than a move changes.
    pub is_repeat: bool,
    /// Whether the board was left alone for a while before it.
    pub follows_pause: bool,
}

impl Facts {
    pub fn has_hand(&self) -> bool {
        self.hand.any()
    }

    /// Whether no hand is at work in it. An arm may rest on the board's edge.
    pub fn is_clear(&self) -> bool {
        !self.has_moving_arm && self.hand.count() <= MAX_RESTING_ARM
    }
}

/// A picture as it follows another than the one before it.
pub(super) struct Skipping<'a, O>(pub &'a O, pub Facts);

impl<O: Observation> Observation for Skipping<'_, O> {
    type Scorer = O::Scorer;

    fn facts(&self) -> &Facts {
        &self.1
    }

    fn scorer(&self, earlier: usize, shown: &Board) -> Option<O::Scorer> {
        self.0.scorer(earlier, shown)
    }

    fn traffic(&self, earlier: usize, shown: &Board) -> Option<ByColor<Traffic>> {
        self.0.traffic(earlier, shown)
    }
}

/// What a person's correction rules out while pictures are read again.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Limits {
    /// The shortest line that takebacks may leave.
    pub floor: usize,
    /// A move that does not follow that line.
    pub denied: Option<Move>,
}
