//! Follows the board when it or the camera moves.

use super::{AlignedPicture, Observer, SAME_PIECES};
use crate::vision::reading::evidence::Evidence;
use crate::vision::reading::relocate::{candidates, similarity};
use crate::vision::{Finder, Grid};
use kibitz_capture::{Frame, FrameKind, Picture};

/// A shift of fewer cells is ignored, so that a still camera's pictures stay exactly comparable.
const MIN_SHIFT: f64 = 0.2;
/// How much more similar another place must be to conclude that the board has moved there.
const CLEARLY_BETTER: f32 = 0.15;
/// Seconds between checks of the board's last place, while it is not there.
const RETRY_INTERVAL: f64 = 0.18;
/// Seconds after a search that fails until the next; each takes several frames' time.
const SEARCH_INTERVAL: f64 = 0.48;

impl Observer {
    /// Finds the board near its last place, or else anywhere, and updates its place.
    pub(super) fn follow(
        &mut self,
        frame: &Frame,
        before: &Evidence,
        finder: Finder,
    ) -> Option<AlignedPicture> {
        let is_due = |since: f64, interval: f64| {
            frame.kind == FrameKind::Photo || frame.at - since >= interval
        };
        if !is_due(self.last_miss, RETRY_INTERVAL) {
            return None;
        }
        let mut placed = Some(self.place(&frame.picture, self.grid))
            .filter(|placed| placed.alignment.is_reliable());
        if placed.is_none() && is_due(self.last_search, SEARCH_INTERVAL) {
            placed = self.search(frame, before, finder, f32::NEG_INFINITY);
        }
        match &placed {
            Some(placed) => self.grid = placed.grid,
            None => {
                self.keyframes.interrupt();
                self.last_miss = frame.at;
            }
        }
        placed
    }

    /// Fits the board in a picture, starting from a grid.
    pub(super) fn place(&self, picture: &Picture, mut grid: Grid) -> AlignedPicture {
        let mut sample = self.view().sample(picture, &grid);
        let alignment = self.landmarks.align(self.view(), &sample);
        if alignment.is_reliable() && alignment.shift > MIN_SHIFT {
            grid = grid.after(alignment.warp);
            sample = self.view().sample(picture, &grid);
        }
        AlignedPicture {
            grid,
            sample,
            alignment,
        }
    }

    /// Looks for a place where the board's similarity to `before` is clearly above `alike`.
    pub(super) fn search(
        &mut self,
        frame: &Frame,
        before: &Evidence,
        finder: Finder,
        mut alike: f32,
    ) -> Option<AlignedPicture> {
        let mut best = None;
        for grid in candidates(&frame.picture, &self.grid, &self.neighbours, finder) {
            let placed = self.place(&frame.picture, grid);
            if !placed.alignment.is_reliable() {
                continue;
            }
            let colours = self.normalise_light(&placed.sample).colours;
            let found = similarity(&self.appearance, &colours, &placed.sample.inside, before);
            // If the pieces look different, only its position shows that it is the same board.
            let is_near =
                placed.grid.middle().distance(self.grid.middle()) < self.grid.area().sqrt() / 2.0;
            if found > alike + CLEARLY_BETTER && (is_near || found >= SAME_PIECES - CLEARLY_BETTER)
            {
                (best, alike) = (Some(placed), found);
            }
            if found >= SAME_PIECES - CLEARLY_BETTER {
                break;
            }
        }
        if best.is_none() {
            self.last_search = frame.at;
        }
        best
    }
}
