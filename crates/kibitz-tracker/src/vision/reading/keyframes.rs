//! Choosing the frames of a video that are worth reading.
//!
//! A frame is skipped only if all that has changed since the last one read is an arm, or what moves
//! with it. Stamps can add readings and never prevent one, so stop motion and time-lapses lose nothing.

use kibitz_capture::Picture;

use super::arms::arm_cells;
use super::cell::Ground;
use super::change::{Noise, area, changed, solid};
use super::evidence::{Evidence, Seen};
use super::median::median_colour;
use super::nodes::NODES;
use super::plane::Colour;
use super::sampling::Sample;
use super::view::View;
use crate::vision::{Grid, Probes};

/// The area, in squares, below which a change is noise: a third of a pawn from above.
const MIN_AREA: f32 = 0.08;
/// No arm covers or uncovers this many squares from one frame to the next, unless frames are missing.
const SUDDEN_AREA: f32 = 8.0;
/// Movement over this many squares takes more than one frame to die down.
const ABRUPT_AREA: f32 = 1.5;
/// A reading finds any arm that covers this many squares. A smaller one may only touch a piece's top.
const PLAIN_ARM_AREA: f32 = 4.0;
/// Movement around this many of the 81 nodes is more than two arms make: the whole picture moves.
const NODES_OF_A_SHAKE: usize = 36;
/// Noise does not rise so many times over from one frame to the next. It is another picture, whose
/// differences would all pass for noise.
const NOISE_OF_A_CUT: f32 = 3.0;
/// The share of the probes that noise may change.
const PROBE_NOISE: f32 = 0.0007;
/// Seconds without movement after which the board is still.
const STILL_AFTER: f64 = 0.09;
/// Seconds after which an arm that does not move is resting, or is a shadow.
const RESTING_AFTER: f64 = 1.5;
/// Seconds between readings while something keeps moving, in case it only passes for an arm.
const MOVING_INTERVAL: f64 = 0.49;
/// Seconds between looks while the probes show no change, in case it is too faint for them.
const STILL_INTERVAL: f64 = 0.39;

/// A frame in cells twice as wide as a reading's, and what has changed in it.
pub(super) struct Glimpse {
    sample: Sample,
    /// The cells that have moved since the frame before. `None` if too few have.
    moving: Option<Vec<bool>>,
    arms: Vec<bool>,
    /// The level of noise against the frame before.
    noise: f32,
    is_sudden: bool,
    /// Whether the board has to be found again before movement on it can be told.
    pub is_shaken: bool,
    pub is_worth_reading: bool,
}

#[derive(Clone, Default)]
pub(super) struct Keyframes {
    view: std::sync::Arc<View>,
    /// The width and height of a reading's view.
    fine: (usize, usize),
    /// Those of the last frame that was looked at, and its stamp.
    probes: Option<(Probes, f64)>,
    /// The last frame in which anything moved, and its arms. Slow changes add up against it.
    previous: Option<(Sample, Vec<bool>)>,
    /// The last frame that was read, and the same with what hands hid as it was before.
    read: Option<(Sample, Sample)>,
    /// The usual level of noise between frames.
    noise: f32,
    last_moved: f64,
    /// Whether that movement was too large to end in the next frame, unless frames are missing.
    was_abrupt: bool,
    last_read: f64,
    /// Whether an arm is at work over the board, and whether one has been since the last reading.
    has_arm: bool,
    has_had_arm: bool,
    /// Whether the last reading was dropped.
    is_reading_owed: bool,
    is_still: bool,
    force_next_read: bool,
}

impl Keyframes {
    pub fn new(fine: &View) -> Self {
        Self {
            view: fine.halved().into(),
            fine: (fine.width, fine.height),
            noise: 1.0,
            ..Self::default()
        }
    }

    /// Whether a still board is plainly as it was, which is far cheaper to tell than a glimpse.
    pub fn is_unchanged(&mut self, picture: &Picture, grid: &Grid, at: f64) -> bool {
        if !self.is_still || self.force_next_read {
            self.probes = None;
            return false;
        }
        let probes = Probes::of_board(picture, grid);
        let is_same = |(old, then): &(Probes, f64)| {
            at - then < STILL_INTERVAL && probes.changed_fraction(old) <= PROBE_NOISE
        };
        let is_unchanged = self.probes.as_ref().is_some_and(is_same);
        if !is_unchanged {
            self.probes = Some((probes, at));
        }
        is_unchanged
    }

    pub fn glimpse(&self, picture: &Picture, grid: &Grid, at: f64) -> Glimpse {
        let (view, sample) = (&*self.view, self.view.sample(picture, grid));
        let mut glimpse = Glimpse {
            sample,
            moving: None,
            arms: vec![false; view.len()],
            noise: self.noise,
            is_sudden: true,
            is_shaken: true,
            is_worth_reading: true,
        };
        let (Some((previous, old_arms)), Some((read, background))) = (&self.previous, &self.read)
        else {
            return glimpse;
        };
        let is_large = |cells: &[bool]| area(&view.areas_in_play, cells) > MIN_AREA;
        let since = |old: &Sample| solid(view, &self.differing(old, &glimpse.sample).0);
        let (stirred, noise) = self.differing(previous, &glimpse.sample);
        glimpse.noise = noise;
        if noise > NOISE_OF_A_CUT * self.noise {
            return glimpse;
        }
        let moving = solid(view, &stirred);
        if !is_large(&moving) {
            let has_stopped = !self.is_still && self.has_stopped(at);
            // A black piece on black squares may move and change too little, so an arm is news itself.
            glimpse.is_worth_reading = self.force_next_read
                || (has_stopped
                    && (self.has_had_arm || self.is_reading_owed || is_large(&since(read))));
            let has_come_to_rest = self.has_arm && at - self.last_moved >= RESTING_AFTER;
            glimpse.is_worth_reading |= has_come_to_rest;
            if self.has_arm && !has_come_to_rest {
                glimpse.arms.clone_from(old_arms);
            }
            (glimpse.is_sudden, glimpse.is_shaken) = (false, false);
            return glimpse;
        }
        let mut nodes = [false; NODES];
        for (cell, _) in view
            .cells
            .iter()
            .zip(&stirred)
            .filter(|(_, stirred)| **stirred)
        {
            nodes[usize::from(cell.node)] |= cell.ground != Ground::Off;
        }
        let is_shaken = nodes.iter().filter(|node| **node).count() >= NODES_OF_A_SHAKE;
        let new = since(background);
        let arms = arm_cells(view, &new, &glimpse.sample.inside, old_arms, &moving);
        let without = |cells: &[bool], others: &[bool]| -> Vec<bool> {
            cells
                .iter()
                .zip(others)
                .map(|(cell, other)| cell & !other)
                .collect()
        };
        let is_sudden = area(&view.areas, &without(&arms, old_arms)) > SUDDEN_AREA;
        let has_vanished = area(&view.areas_in_play, &without(old_arms, &arms)) > SUDDEN_AREA;
        let mut clear = without(&new, &arms);
        // A piece that has been put down stands still. What moves beside an arm is its shadow.
        if self.has_arm || is_large(&arms) {
            clear = solid(view, &without(&clear, &stirred));
        }
        // What a hand hid from the last reading is no news unless it has changed since.
        let is_news = || {
            is_large(&clear)
                && is_large(
                    &since(read)
                        .iter()
                        .zip(&clear)
                        .map(|(a, b)| a & b)
                        .collect::<Vec<_>>(),
                )
        };
        let has_left = self.has_had_arm && !is_large(&arms);
        let is_due = !self.is_still && at - self.last_read >= MOVING_INTERVAL;
        let is_worth_reading =
            self.force_next_read || is_sudden || has_vanished || has_left || is_due || is_news();
        Glimpse {
            moving: Some(moving),
            arms,
            is_sudden,
            is_shaken,
            is_worth_reading,
            ..glimpse
        }
    }

    /// The cells of a reading's view that show an arm in motion, if any do.
    pub fn moving_arms(&self, glimpse: &Glimpse) -> Option<Vec<bool>> {
        let moving = glimpse.moving.as_ref().filter(|_| !glimpse.is_sudden)?;
        let cells: Vec<bool> = moving
            .iter()
            .zip(&glimpse.arms)
            .map(|(a, b)| a & b)
            .collect();
        let (width, height) = self.fine;
        (area(&self.view.areas_in_play, &cells) > MIN_AREA).then(|| {
            let rows = (0..height).map(|y| &cells[y / 2 * self.view.width..][..width / 2]);
            rows.flatten().flat_map(|cell| [*cell; 2]).collect()
        })
    }

    /// Takes note of a frame, with its evidence if it was read.
    pub fn note(&mut self, mut glimpse: Glimpse, evidence: Option<&Evidence>, at: f64) {
        let has_moved = glimpse.moving.is_some() || glimpse.is_sudden;
        // A slow drift must not pass for rising noise, so only a frame that is read can raise it.
        self.noise = glimpse
            .noise
            .min(self.noise * if evidence.is_some() { 2.0 } else { 1.0 });
        if has_moved && self.is_still {
            self.last_read = at;
        }
        if has_moved {
            self.last_moved = at;
            self.was_abrupt = glimpse
                .moving
                .as_ref()
                .is_none_or(|moving| area(&self.view.areas_in_play, moving) > ABRUPT_AREA);
        }
        self.is_still = !has_moved && (self.is_still || self.has_stopped(at));
        // A cut changes much of the picture at once, and then only a reading can tell an arm.
        let is_cut = glimpse.is_sudden && glimpse.is_shaken;
        self.has_arm = !is_cut && area(&self.view.areas_in_play, &glimpse.arms) > MIN_AREA;
        self.has_had_arm = self.has_arm || (self.has_had_arm && evidence.is_none());
        if let Some(evidence) = evidence {
            let (width, height) = self.fine;
            // What a reading does not hide and what does not move is a change of light, and stays.
            let is_small = area(&self.view.areas_in_play, &glimpse.arms) < PLAIN_ARM_AREA;
            let is_hidden = |index: usize| {
                let (x, y) = (2 * (index % self.view.width), 2 * (index / self.view.width));
                (self.has_arm
                    && glimpse.arms[index]
                    && (is_small || glimpse.moving.as_ref().is_some_and(|moving| moving[index])))
                    || (x < width && y < height && evidence.seen[y * width + x] != Seen::Now)
            };
            let hidden: Vec<bool> = (0..self.view.len()).map(is_hidden).collect();
            let mut background = glimpse.sample.clone();
            if let Some((_, old)) = &self.read {
                let light = self.light(old, &background);
                for index in (0..self.view.len()).filter(|index| hidden[*index]) {
                    for (channel, plane) in background.colours.0.iter_mut().enumerate() {
                        plane[index] = old.colours.0[channel][index] + light[channel];
                    }
                }
            }
            glimpse.arms = hidden
                .iter()
                .zip(&glimpse.sample.inside)
                .map(|(hidden, inside)| hidden & inside)
                .collect();
            self.read = Some((glimpse.sample.clone(), background));
            (self.last_read, self.force_next_read, self.is_reading_owed) = (at, false, false);
        }
        if has_moved || evidence.is_some() {
            self.previous = Some((glimpse.sample, glimpse.arms));
        }
    }

    /// Whether the next reading matters even if it seems to show nothing new.
    pub fn follows_arm(&self) -> bool {
        self.has_had_arm || self.is_reading_owed || self.force_next_read
    }

    /// Has the board read again once nothing moves.
    pub fn read_when_still(&mut self) {
        self.is_reading_owed = !self.is_still;
    }

    /// Has the next frame read, even if nothing has moved.
    pub fn force_next_read(&mut self) {
        self.force_next_read = true;
    }

    /// Whether nothing has moved for a moment, and what moved before that has been read.
    pub fn is_still(&self) -> bool {
        self.is_still
    }

    /// The seconds for which nothing has moved, if that has been read.
    pub fn still_for(&self, at: f64) -> f64 {
        if self.is_still {
            at - self.last_moved
        } else {
            0.0
        }
    }

    /// Whether an arm was at work in the last frame.
    pub fn has_arm(&self) -> bool {
        self.has_arm
    }

    /// Forgets the frames so far, after a break in the pictures.
    pub fn interrupt(&mut self) {
        (self.previous, self.is_still, self.has_arm) = (None, false, false);
    }

    fn has_stopped(&self, at: f64) -> bool {
        self.was_abrupt || at - self.last_moved >= STILL_AFTER
    }

    /// How far the exposure has shifted.
    fn light(&self, old: &Sample, new: &Sample) -> Colour {
        let some = (0..self.view.len())
            .step_by(13)
            .filter(|&index| old.inside[index] & new.inside[index]);
        median_colour(some.map(|index| new.colours.at(index) - old.colours.at(index)))
    }

    /// The cells that differ, whatever the exposure has done, and the level of noise.
    fn differing(&self, old: &Sample, new: &Sample) -> (Vec<bool>, f32) {
        let usable: Vec<bool> = old
            .inside
            .iter()
            .zip(&new.inside)
            .map(|(a, b)| a & b)
            .collect();
        let mut relit = old.colours.clone();
        for (plane, light) in relit.0.iter_mut().zip(self.light(old, new).to_array()) {
            plane.iter_mut().for_each(|cell| *cell += light);
        }
        let noise = Noise::between(&self.view, &relit, &new.colours, &usable);
        let changes = noise.changes(&self.view, &relit, &new.colours, &usable);
        (changed(&changes), noise.level())
    }
}
