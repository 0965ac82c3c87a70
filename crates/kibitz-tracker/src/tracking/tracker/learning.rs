//! Keeping a few pictures of known positions, to recognise the same set by.

use shakmaty::Position;

use super::Tracker;
use crate::decoder::CLEAN;
use crate::tracking::KnownSet;
use kibitz_capture::Frame;

/// The plies from which a game's next sure picture is kept.
const PLIES_TO_LEARN_AT: [usize; 3] = [2, 14, 30];

impl Tracker {
    /// Takes what earlier games have shown of the set on this board.
    pub fn set_known_set(&mut self, set: KnownSet) {
        self.known_set = set;
    }

    /// What is known of the set, if that has grown since the last call.
    pub fn take_known_set(&mut self) -> Option<KnownSet> {
        std::mem::take(&mut self.has_learnt).then(|| self.known_set.clone())
    }

    /// Keeps a picture if it is due and sure. The frame must be the one that was read last.
    pub(super) fn learn_set(&mut self, frame: &Frame) -> Option<()> {
        let follower = self.followers.last()?;
        let (best, game) = (follower.beam.best(), self.games.last()?);
        let is_due = best.line.len() >= *PLIES_TO_LEARN_AT.get(self.pictures_kept)?;
        let is_sure = best.played.is_none()
            && best.misfit <= CLEAN
            && best.line.promoted().is_empty()
            && game
                .guessed_squares()
                .is_none_or(|guesses| guesses.is_empty())
            && game.plies.last().is_some_and(|last| last.doubt.is_none());
        let latest = follower.archive.get(follower.archive.latest())?;
        (is_due && is_sure && latest.hand.is_empty()).then(|| {
            let shows = best.setup.orientation.board(best.line.position().board());
            let grid = follower.observer.grid();
            self.known_set
                .add(&frame.picture, &grid, &latest.evidence, &shows);
            self.pictures_kept += 1;
            self.has_learnt = true;
        })
    }
}
