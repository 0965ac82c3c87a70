//! When a video's board is worth scanning: it is still, and has changed since its last scan.

use crate::vision::{Grid, Probes};
use kibitz_capture::{Frame, FrameKind};

/// Seconds between checks that a video's board is still, and between scans of it.
const CHECK_INTERVAL: f64 = 0.3;
const SCAN_INTERVAL: f64 = 1.5;
/// The share of a board's probes that change when a piece is moved, at the least.
const MIN_CHANGE: f32 = 0.004;
/// A hand at work changes more than this share from one check to the next.
pub(super) const MAX_CHANGE_WHEN_STILL: f32 = 0.02;
/// A board that is never still is scanned after so many seconds all the same: the camera may shake.
const MAX_WAIT_FOR_STILLNESS: f64 = 2.0;

#[derive(Default)]
pub(super) struct ScanTimer {
    /// The board at the last check and at the last scan, each with its stamp.
    checked: Option<(Probes, f64)>,
    scanned: Option<(Probes, f64)>,
    still_at: f64,
}

impl ScanTimer {
    pub fn has_checked(&self) -> bool {
        self.checked.is_some()
    }

    /// Whether to scan this frame. `is_still` says that the board is already known to be.
    pub fn is_due(&mut self, frame: &Frame, grid: &Grid, is_still: bool) -> bool {
        let since = |last: &Option<(Probes, f64)>| {
            last.as_ref().map_or(f64::INFINITY, |it| frame.at - it.1)
        };
        if frame.kind == FrameKind::Photo {
            return true;
        } else if since(&self.checked) < CHECK_INTERVAL || since(&self.scanned) < SCAN_INTERVAL {
            return false;
        } else if since(&self.checked) > SCAN_INTERVAL {
            self.still_at = frame.at;
        }
        let probes = Probes::of_board(&frame.picture, grid);
        let change = |last: &Option<(Probes, f64)>| {
            last.as_ref()
                .map_or(1.0, |it| probes.changed_fraction(&it.0))
        };
        let is_still = is_still
            || change(&self.checked) < MAX_CHANGE_WHEN_STILL
            || frame.at - self.still_at > MAX_WAIT_FOR_STILLNESS;
        let is_due = is_still && change(&self.scanned) > MIN_CHANGE;
        if is_still {
            self.still_at = frame.at;
        }
        if is_due {
            self.scanned = Some((probes.clone(), frame.at));
        }
        self.checked = Some((probes, frame.at));
        is_due
    }
}
