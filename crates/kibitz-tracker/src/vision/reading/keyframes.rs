//! Chooses the frames of a video that get a full reading.
//!
//! A frame is skipped only if all that has changed since the last reading is an arm, or moves with
//! one. Timestamps can add readings but never prevent one, so stop motion and time-lapses lose
//! nothing.

use kibitz_capture::Picture;

use super::arms::arm_cells;
use super::cell::Ground;
use super::change::{Noise, area, changed, solid};
use super::evidence::{Evidence, Visibility};
use super::median::median_colour;
use super::nodes::NODES;
use super::plane::LogColour;
use super::sample::Sample;
use super::view::View;
use crate::vision::{Grid, Probes};

/// The area, in squares, below which a change is noise: a third of a pawn from above.
const MIN_AREA: f32 = 0.08;
/// Fingers cover more squares than this.
const MIN_HAND_AREA: f32 = 0.3;
/// No arm covers or uncovers this many squares from one frame to the next, unless frames are missing.
const SUDDEN_AREA: f32 = 8.0;
/// A movement over this many squares takes more than one frame to end.
const ABRUPT_AREA: f32 = 1.5;
/// A full reading finds any arm that covers this many squares. A smaller one may only touch a
/// piece's top.
const CLEAR_ARM_AREA: f32 = 4.0;
/// Movement around this many of the 81 nodes is more than two arms make: the whole picture moves.
const MIN_SHAKE_NODES: usize = 36;
/// Noise does not grow by this factor from one frame to the next. That is a cut to another picture,
/// whose differences would all be taken for noise.
const CUT_NOISE_FACTOR: f32 = 3.0;
/// The logarithm of a change of brightness that is a cut too. A dark frame is so noisy that nothing
/// would ever seem to differ from it.
const CUT_BRIGHTNESS: f32 = 0.7;
/// The share of the probes that noise may change.
const PROBE_NOISE: f32 = 0.0007;
/// Seconds without movement after which the board is still.
const STILL_AFTER: f64 = 0.09;
/// Seconds after which an arm that does not move is resting, or is a shadow.
const RESTING_AFTER: f64 = 1.5;
/// Seconds between readings while something keeps moving, in case it is not really an arm.
const MOVING_INTERVAL: f64 = 0.49;
/// Seconds between motion samples while the probes show no change, in case it is too faint for
/// them.
const STILL_INTERVAL: f64 = 0.39;

/// A frame at half a reading's resolution, and what has changed in it.
pub(super) struct MotionSample {
    sample: Sample,
    /// The cells that have moved since the frame before. `None` if too few have.
    moving: Option<Vec<bool>>,
    arms: Vec<bool>,
    /// The level of noise against the frame before.
    noise: f32,
    is_sudden: bool,
    /// Whether something as large as a hand has appeared beside the board.
    has_hand_beside: bool,
    /// Whether the whole picture has moved, so that the board must be found again first.
    pub is_shaken: bool,
    pub is_worth_reading: bool,
}

#[derive(Clone, Default)]
pub(super) struct Keyframes {
    view: std::sync::Arc<View>,
    /// The width and height of a reading's view.
    fine: (usize, usize),
    /// The probes of the last frame that was sampled, and its stamp.
    probes: Option<(Probes, f64)>,
    /// The last frame in which anything moved, and its arms. Comparing with it lets slow changes
    /// add up.
    previous: Option<(Sample, Vec<bool>)>,
    /// The last frame that was read, and a copy in which occluded cells keep their earlier colours.
    read: Option<(Sample, Sample)>,
    /// The usual level of noise between frames.
    noise: f32,
    last_moved: f64,
    /// Whether that movement was too large to end in the next frame, unless frames are missing.
    was_abrupt: bool,
    had_hand_beside: bool,
    last_read: f64,
    /// Whether an arm is moving over the board, and whether one has been since the last reading.
    has_arm: bool,
    has_had_arm: bool,
    /// Whether the last reading was dropped.
    is_reading_pending: bool,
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

    /// Whether the probes show that a still board is unchanged. This is far cheaper than a motion
    /// sample.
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

    pub fn motion_sample(&self, picture: &Picture, grid: &Grid, at: f64) -> MotionSample {
        let (view, sample) = (&*self.view, self.view.sample(picture, grid));
        let mut motion_sample = MotionSample {
            sample,
            moving: None,
            arms: vec![false; view.len()],
            noise: self.noise,
            is_sudden: true,
            has_hand_beside: false,
            is_shaken: true,
            is_worth_reading: true,
        };
        let (Some((previous, old_arms)), Some((read, background))) = (&self.previous, &self.read)
        else {
            return motion_sample;
        };
        let is_large = |cells: &[bool]| area(&view.areas_in_play, cells) > MIN_AREA;
        let since = |old: &Sample| solid(view, &self.differing(old, &motion_sample.sample).0);
        let (stirred, noise) = self.differing(previous, &motion_sample.sample);
        motion_sample.noise = noise;
        let light = self.light(previous, &motion_sample.sample);
        if noise > CUT_NOISE_FACTOR * self.noise || light.abs().max_element() > CUT_BRIGHTNESS {
            return motion_sample;
        }
        let moving = solid(view, &stirred);
        if !is_large(&moving) {
            let has_stopped = !self.is_still && self.has_stopped(at);
            // A black piece on black squares may change too little, so an arm is itself a reason to
            // read.
            motion_sample.is_worth_reading = self.force_next_read
                || (has_stopped
                    && (self.has_had_arm || self.is_reading_pending || is_large(&since(read))));
            let has_come_to_rest = self.has_arm && at - self.last_moved >= RESTING_AFTER;
            // A piece on the edge can be moved from beside the board.
            motion_sample.has_hand_beside = area(&view.areas, &moving) > MIN_HAND_AREA;
            let has_withdrawn = self.had_hand_beside && !motion_sample.has_hand_beside;
            motion_sample.is_worth_reading |= has_come_to_rest || has_withdrawn;
            if self.has_arm && !has_come_to_rest {
                motion_sample.arms.clone_from(old_arms);
            }
            (motion_sample.is_sudden, motion_sample.is_shaken) = (false, false);
            return motion_sample;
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
        let is_shaken = nodes.iter().filter(|node| **node).count() >= MIN_SHAKE_NODES;
        let new = since(background);
        let arms = arm_cells(view, &new, &motion_sample.sample.inside, old_arms, &moving);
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
        // Cells that a hand hid from the last reading matter only if they have changed since.
        let has_new_change = || {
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
        let is_worth_reading = self.force_next_read
            || is_sudden
            || has_vanished
            || has_left
            || is_due
            || has_new_change();
        MotionSample {
            moving: Some(moving),
            arms,
            is_sudden,
            is_shaken,
            is_worth_reading,
            ..motion_sample
        }
    }

    /// The cells of a reading's view that show an arm in motion, if any do.
    pub fn moving_arms(&self, motion_sample: &MotionSample) -> Option<Vec<bool>> {
        let moving = motion_sample
            .moving
            .as_ref()
            .filter(|_| !motion_sample.is_sudden)?;
        let cells: Vec<bool> = moving
            .iter()
            .zip(&motion_sample.arms)
            .map(|(a, b)| a & b)
            .collect();
        let (width, height) = self.fine;
        (area(&self.view.areas_in_play, &cells) > MIN_AREA).then(|| {
            let rows = (0..height).map(|y| &cells[y / 2 * self.view.width..][..width / 2]);
            rows.flatten().flat_map(|cell| [*cell; 2]).collect()
        })
    }

    /// Records a frame, with its evidence if it was read.
    pub fn note(&mut self, mut motion_sample: MotionSample, evidence: Option<&Evidence>, at: f64) {
        self.had_hand_beside = motion_sample.has_hand_beside;
        let has_moved = motion_sample.moving.is_some() || motion_sample.is_sudden;
        // A slow drift must not be taken for rising noise, so only a frame that is read can raise
        // it.
        self.noise = motion_sample
            .noise
            .min(self.noise * if evidence.is_some() { 2.0 } else { 1.0 });
        if has_moved && self.is_still {
            self.last_read = at;
        }
        if has_moved {
            self.last_moved = at;
            self.was_abrupt = motion_sample
                .moving
                .as_ref()
                .is_none_or(|moving| area(&self.view.areas_in_play, moving) > ABRUPT_AREA);
        }
        self.is_still = !has_moved && (self.is_still || self.has_stopped(at));
        // A cut changes much of the picture at once, and then only a reading can tell an arm.
        let is_cut = motion_sample.is_sudden && motion_sample.is_shaken;
        self.has_arm = !is_cut && area(&self.view.areas_in_play, &motion_sample.arms) > MIN_AREA;
        self.has_had_arm = self.has_arm || (self.has_had_arm && evidence.is_none());
        if let Some(evidence) = evidence {
            let (width, height) = self.fine;
            // Cells that do not move, and that the reading does not find occluded, are a lasting
            // change of light.
            let is_small = area(&self.view.areas_in_play, &motion_sample.arms) < CLEAR_ARM_AREA;
            let is_hidden = |index: usize| {
                let (x, y) = (2 * (index % self.view.width), 2 * (index / self.view.width));
                (self.has_arm
                    && motion_sample.arms[index]
                    && (is_small
                        || motion_sample
                            .moving
                            .as_ref()
                            .is_some_and(|moving| moving[index])))
                    || (x < width && y < height && evidence.seen[y * width + x] != Visibility::Now)
            };
            let hidden: Vec<bool> = (0..self.view.len()).map(is_hidden).collect();
            let mut background = motion_sample.sample.clone();
            if let Some((_, old)) = &self.read {
                let light = self.light(old, &background);
                for index in (0..self.view.len()).filter(|index| hidden[*index]) {
                    for (channel, plane) in background.colours.0.iter_mut().enumerate() {
                        plane[index] = old.colours.0[channel][index] + light[channel];
                    }
                }
            }
            motion_sample.arms = hidden
                .iter()
                .zip(&motion_sample.sample.inside)
                .map(|(hidden, inside)| hidden & inside)
                .collect();
            self.read = Some((motion_sample.sample.clone(), background));
            (
                self.last_read,
                self.force_next_read,
                self.is_reading_pending,
            ) = (at, false, false);
        }
        if has_moved || evidence.is_some() {
            self.previous = Some((motion_sample.sample, motion_sample.arms));
        }
    }

    /// Whether an arm has been over the board, so that the next reading matters even if it looks
    /// the same.
    pub fn follows_arm(&self) -> bool {
        self.has_had_arm || self.is_reading_pending || self.force_next_read
    }

    /// Requests a reading once nothing moves.
    pub fn read_when_still(&mut self) {
        self.is_reading_pending = !self.is_still;
    }

    /// Requests a reading of the next frame, even if nothing has moved.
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

    /// Whether an arm was moving over the board in the last frame.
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
    fn light(&self, old: &Sample, new: &Sample) -> LogColour {
        let some = (0..self.view.len())
            .step_by(13)
            .filter(|&index| old.inside[index] & new.inside[index]);
        median_colour(some.map(|index| new.colours.at(index) - old.colours.at(index)))
    }

    /// The cells that differ after correcting for exposure, and the level of noise.
    fn differing(&self, old: &Sample, new: &Sample) -> (Vec<bool>, f32) {
        let usable: Vec<bool> = old
            .inside
            .iter()
            .zip(&new.inside)
            .map(|(a, b)| a & b)
            .collect();
        let mut normalised = old.colours.clone();
        for (plane, light) in normalised.0.iter_mut().zip(self.light(old, new).to_array()) {
            plane.iter_mut().for_each(|cell| *cell += light);
        }
        let noise = Noise::between(&self.view, &normalised, &new.colours, &usable);
        let changes = noise.changes(&self.view, &normalised, &new.colours, &usable);
        (changed(&changes), noise.level())
    }
}
