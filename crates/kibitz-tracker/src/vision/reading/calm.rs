//! Choosing the frames of a video that are worth reading.

use super::cell::Ground;
use super::change::{Noise, area, changed, solid};
use super::median::median_colour;
use super::nodes::NODES;
use super::sampling::Sample;
use super::view::View;
use crate::vision::Grid;
use kibitz_capture::Picture;

/// The area, in squares, below which movement is noise: a third of a pawn from above.
const LEAST_AREA: f32 = 0.08;
/// Seconds without movement that make a picture calm.
const CALM_AFTER: f64 = 0.09;
/// Seconds between readings while something keeps moving, so that a restless arm at the edge
/// hides its squares and no more.
const RESTLESS_INTERVAL: f64 = 0.39;
/// Seconds after a clock's press in which every frame is read until one is calm: an arm's way out.
const HURRY: f64 = 1.0;
/// Movement around this many of the 81 nodes is more than two arms make: the whole picture moves.
const NODES_OF_A_SHAKE: usize = 36;
/// Frames closer than this many seconds show too little movement to be compared.
const LEAST_INTERVAL: f64 = 0.045;
/// Seconds between looks at a board on which nothing moves. No hand comes and goes in less.
const SETTLED_INTERVAL: f64 = 0.17;

/// A frame as far as movement is concerned, in cells twice as wide as a reading's.
#[derive(Clone)]
pub(super) struct Glimpse {
    sample: Sample,
    /// Where it differs from the frame before, if there was one.
    moving: Option<Vec<bool>>,
    is_shaken: bool,
}

impl Glimpse {
    /// Whether the board has to be found again before movement on it can be told.
    pub fn is_shaken(&self) -> bool {
        self.is_shaken
    }
}

/// A frame to read.
pub(super) struct Pause {
    /// The cells of a reading's view that are still moving; `None` when the picture is calm.
    pub moving: Option<Vec<bool>>,
}

pub(super) struct Calm {
    view: View,
    /// The width and height of a reading's view.
    fine: (usize, usize),
    previous: Option<(Glimpse, f64)>,
    last_moved: f64,
    last_read: f64,
    hurried_until: f64,
    /// The last calm picture that was read, if nothing has moved since.
    settled: Option<Glimpse>,
}

impl Calm {
    pub fn new(fine: &View) -> Self {
        Self {
            view: fine.halved(),
            fine: (fine.width, fine.height),
            previous: None,
            last_moved: 0.0,
            last_read: 0.0,
            hurried_until: f64::NEG_INFINITY,
            settled: None,
        }
    }

    /// Whether a frame follows the last one too closely to be looked at.
    pub fn is_too_soon(&self, at: f64) -> bool {
        let interval = if self.is_settled() {
            SETTLED_INTERVAL
        } else {
            LEAST_INTERVAL
        };
        (self.previous.as_ref()).is_some_and(|previous| at - previous.1 < interval)
    }

    pub fn glimpse(&self, picture: &Picture, grid: &Grid) -> Glimpse {
        let mut glimpse = Glimpse {
            sample: self.view.sample(picture, grid),
            moving: None,
            is_shaken: true,
        };
        if let Some((previous, _)) = &self.previous {
            let (moving, stirred_nodes) = self.movement(previous, &glimpse);
            glimpse.moving = Some(moving);
            glimpse.is_shaken = stirred_nodes >= NODES_OF_A_SHAKE;
        }
        glimpse
    }

    /// Says whether to read a frame.
    pub fn consider(&mut self, mut glimpse: Glimpse, at: f64) -> Option<Pause> {
        let pause = match glimpse.moving.take() {
            None => {
                (self.last_moved, self.last_read) = (at, at);
                None
            }
            Some(moving) if area(&self.view.areas_in_play, &moving) > LEAST_AREA => {
                self.restless(&moving, at)
            }
            Some(_) => self.still(&glimpse, at),
        };
        self.previous = Some((glimpse, at));
        pause
    }

    /// Has the next frames read without the usual waits, even if nothing has moved.
    pub fn hurry(&mut self, at: f64) {
        (self.hurried_until, self.settled) = (at + HURRY, None);
    }

    /// Whether nothing has moved since the last calm picture.
    pub fn is_settled(&self) -> bool {
        self.settled.is_some()
    }

    /// Forgets the frames so far, after a break in the pictures.
    pub fn interrupt(&mut self) {
        (self.previous, self.settled) = (None, None);
    }

    fn restless(&mut self, moving: &[bool], at: f64) -> Option<Pause> {
        if self.settled.take().is_some() {
            self.last_read = at;
        }
        self.last_moved = at;
        (at - self.last_read >= RESTLESS_INTERVAL || at < self.hurried_until).then(|| {
            self.last_read = at;
            let (width, height) = self.fine;
            let mut fine = Vec::with_capacity(width * height);
            for y in 0..height {
                let row = &moving[y / 2 * self.view.width..][..width / 2];
                fine.extend(row.iter().flat_map(|cell| [*cell; 2]));
            }
            Pause { moving: Some(fine) }
        })
    }

    fn still(&mut self, glimpse: &Glimpse, at: f64) -> Option<Pause> {
        if at - self.last_moved < CALM_AFTER && at >= self.hurried_until {
            return None;
        }
        if let Some(settled) = &self.settled {
            if at - self.last_read < RESTLESS_INTERVAL {
                return None;
            }
            // A change too slow to count as movement still adds up.
            self.last_read = at;
            if area(&self.view.areas_in_play, &self.movement(settled, glimpse).0) < LEAST_AREA {
                return None;
            }
        }
        (self.settled, self.last_read) = (Some(glimpse.clone()), at);
        Some(Pause { moving: None })
    }

    /// The cells that differ, whatever the exposure has done; and around how many nodes any do.
    fn movement(&self, old: &Glimpse, new: &Glimpse) -> (Vec<bool>, usize) {
        let (view, old, new) = (&self.view, &old.sample, &new.sample);
        let usable: Vec<bool> = (old.inside.iter().zip(&new.inside))
            .map(|(a, b)| a & b)
            .collect();
        let some = (0..view.len()).step_by(13).filter(|&index| usable[index]);
        let light = median_colour(some.map(|i| new.colours.at(i) - old.colours.at(i)));
        let mut relit = old.colours.clone();
        for (plane, light) in relit.0.iter_mut().zip(light.to_array()) {
            plane.iter_mut().for_each(|cell| *cell += light);
        }
        let noise = Noise::between(view, &relit, &new.colours, &usable);
        let changed = changed(&noise.changes(view, &relit, &new.colours, &usable));
        let mut stirred = [false; NODES];
        for (cell, _) in view
            .cells
            .iter()
            .zip(&changed)
            .filter(|(_, changed)| **changed)
        {
            stirred[usize::from(cell.node)] |= cell.ground != Ground::Off;
        }
        (
            solid(view, &changed),
            stirred.iter().filter(|node| **node).count(),
        )
    }
}
