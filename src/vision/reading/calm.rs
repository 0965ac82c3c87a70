//! Choosing the frames of a video that are worth reading.

use super::change::{area_on_board, changes, solid};
use super::plane::{Colour, median_colour, slopes};
use super::view::{Sample, View};

/// The area, in squares, below which movement is noise: a third of a pawn from above.
const LEAST_AREA: f32 = 0.08;
/// Seconds without movement that make a picture calm.
const CALM_AFTER: f64 = 0.09;
/// Seconds between readings while something keeps moving, so that a restless arm at the edge
/// hides its squares and no more.
const RESTLESS_INTERVAL: f64 = 0.4;

/// A frame as far as movement is concerned.
#[derive(Clone)]
struct Glimpse {
    /// Without the overall light, so that drifting exposure is no movement.
    colours: Vec<Colour>,
    slopes: Vec<Colour>,
    inside: Vec<bool>,
}

impl Glimpse {
    fn moved_from(&self, other: &Self, view: &View) -> Vec<bool> {
        let usable: Vec<bool> = self
            .inside
            .iter()
            .zip(&other.inside)
            .map(|(a, b)| a & b)
            .collect();
        let offsets: Vec<Colour> = (0..view.len())
            .step_by(23)
            .filter(|&index| usable[index])
            .map(|index| self.colours[index] - other.colours[index])
            .collect();
        let light = median_colour(&offsets);
        let relit: Vec<Colour> = other.colours.iter().map(|colour| colour + light).collect();
        solid(
            view,
            &changes(
                view,
                (&self.colours, &self.slopes),
                (&relit, &other.slopes),
                &usable,
            ),
        )
    }
}

/// A frame to read.
pub(super) struct Pause {
    /// The cells that are still moving; `None` when the picture is calm.
    pub moving: Option<Vec<bool>>,
}

#[derive(Default)]
pub(super) struct Calm {
    previous: Option<Glimpse>,
    last_moved: f64,
    last_read: f64,
    /// The last calm picture that was read, if nothing has moved since.
    settled: Option<Glimpse>,
}

impl Calm {
    /// Says whether to read this frame.
    pub fn consider(&mut self, view: &View, sample: &Sample, at: f64) -> Option<Pause> {
        let glimpse = Glimpse {
            colours: sample.colours.clone(),
            slopes: slopes(&sample.colours, view.width),
            inside: sample.inside.clone(),
        };
        let Some(previous) = self.previous.replace(glimpse) else {
            (self.last_moved, self.last_read) = (at, at);
            return None;
        };
        let glimpse = self.previous.as_ref()?;
        let moving = glimpse.moved_from(&previous, view);
        if area_on_board(view, &moving) > LEAST_AREA {
            if self.settled.take().is_some() {
                self.last_read = at;
            }
            self.last_moved = at;
            let is_due = at - self.last_read >= RESTLESS_INTERVAL;
            return is_due.then(|| {
                self.last_read = at;
                Pause {
                    moving: Some(moving),
                }
            });
        }
        // A change too slow to count as movement still adds up.
        let is_old = |settled: &Glimpse| {
            area_on_board(view, &glimpse.moved_from(settled, view)) < LEAST_AREA
        };
        let is_recent = at - self.last_read < RESTLESS_INTERVAL;
        if at - self.last_moved < CALM_AFTER
            || self
                .settled
                .as_ref()
                .is_some_and(|s| is_recent || is_old(s))
        {
            return None;
        }
        self.settled = Some(glimpse.clone());
        self.last_read = at;
        Some(Pause { moving: None })
    }

    /// Forgets the frames so far, after a break in the pictures.
    pub fn interrupt(&mut self) {
        *self = Self::default();
    }
}
