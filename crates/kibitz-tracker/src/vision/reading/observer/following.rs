//! Keeping hold of the board when it or the camera moves.

use super::{Observer, Placed, SAME_PIECES};
use crate::vision::reading::evidence::Evidence;
use crate::vision::reading::relocate::{candidates, likeness};
use crate::vision::{Finder, Grid};
use kibitz_capture::{Frame, FrameKind, Picture};

/// A shift of fewer cells is left alone, so that a still camera's pictures stay exactly comparable.
const MIN_SHIFT: f64 = 0.2;
/// How much more alike another place must be for the board to have gone there.
const CLEARLY_BETTER: f32 = 0.15;
/// Seconds between looks at where the board was, while it is not there.
const RETRY_INTERVAL: f64 = 0.18;
/// Seconds after a search that fails until the next; each takes several frames' time.
const SEARCH_INTERVAL: f64 = 0.48;

impl Observer {
    /// Finds the board near where it was, or else anywhere, and takes that for its place.
    pub(super) fn follow(
        &mut self,
        frame: &Frame,
        before: &Evidence,
        finder: Finder,
    ) -> Option<Placed> {
        let is_due = |since: f64, interval: f64| {
            frame.kind == FrameKind::Photo || frame.at - since >= interval
        };
        if !is_due(self.last_miss, RETRY_INTERVAL) {
            return None;
        }
        let mut placed =
            Some(self.place(&frame.picture, self.grid)).filter(|placed| placed.alignment.holds());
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
    pub(super) fn place(&self, picture: &Picture, mut grid: Grid) -> Placed {
        let mut sample = self.view().sample(picture, &grid);
        let alignment = self.landmarks.align(self.view(), &sample);
        if alignment.holds() && alignment.shift > MIN_SHIFT {
            grid = grid.after(alignment.warp);
            sample = self.view().sample(picture, &grid);
        }
        Placed {
            grid,
            sample,
            alignment,
        }
    }

    /// Looks for a place where the board is clearly more like `before` than `alike`.
    pub(super) fn search(
        &mut self,
        frame: &Frame,
        before: &Evidence,
        finder: Finder,
        mut alike: f32,
    ) -> Option<Placed> {
        let mut best = None;
        for grid in candidates(&frame.picture, &self.grid, &self.neighbours, finder) {
            let placed = self.place(&frame.picture, grid);
            if !placed.alignment.holds() {
                continue;
            }
            let colours = self.relight(&placed.sample).colours;
            let found = likeness(&self.appearance, &colours, &placed.sample.inside, before);
            // With the pieces unlike before, only the place says that it is the same board.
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
