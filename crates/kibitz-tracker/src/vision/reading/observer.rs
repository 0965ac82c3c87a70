//! Turning the frames of one game into evidence.

mod follow;
mod measure;

use std::sync::Arc;

use glam::DVec3;
use shakmaty::Board;

use super::align::{Alignment, Landmarks};
use super::appearance::{Appearance, Features, LogOdds};
use super::evidence::Evidence;
use super::keyframes::{Keyframes, MotionSample};
use super::light::{Normalised, in_first_light};
use super::pose::Pose;
use super::pose_fit::PoseTarget;
use super::relocate::similarity;
use super::sample::Sample;
use super::silhouettes::{Cover, Silhouettes};
use super::view::View;
use crate::vision::{Finder, Grid};
use kibitz_capture::{Frame, FrameKind, Picture};

/// At this similarity, a picture certainly shows the same pieces in the same place.
const SAME_PIECES: f32 = 0.6;
/// Seconds between searches while the board seems to be in place, but looks different.
const RECHECK_INTERVAL: f64 = 2.98;

/// The pose is refitted at each of this many first updates, and then once in this many.
const POSE_REFIT_INTERVAL: u32 = 8;

/// The result of processing one frame.
pub(crate) enum FrameResult {
    /// The board is not visible.
    NoBoard,
    /// Nothing has changed, or only where an arm is.
    Nothing,
    Read {
        evidence: Box<Evidence>,
        /// Whether an arm has been over the board since the last picture without one.
        follows_arm: bool,
    },
}

/// A picture with the board found in it.
struct AlignedPicture {
    grid: Grid,
    sample: Sample,
    alignment: Alignment,
}

/// All that is learnt about one board, its pieces and its camera.
#[derive(Clone)]
pub(crate) struct Observer {
    /// Other boards in the picture.
    pub neighbours: Vec<Grid>,
    grid: Grid,
    silhouettes: Arc<Silhouettes>,
    /// The pose estimated from the grid alone, when the silhouettes were drawn.
    camera: Pose,
    appearance: Appearance,
    placement: Board,
    cover: Cover,
    landmarks: Landmarks,
    keyframes: Keyframes,
    /// When a full search, and a check of the board's last place, last failed.
    last_search: f64,
    last_miss: f64,
    updates: u32,
    /// The last picture read, in full precision, in case it is to be learnt from.
    latest: Option<(Features, LogOdds)>,
    /// That picture once it is to be learnt from, with its piece masks if the pose is to be
    /// refitted.
    pending_update: Option<(Features, LogOdds, Option<PoseTarget>)>,
    /// Whether the cover and the landmarks are for an earlier placement.
    is_stale: bool,
}

impl Observer {
    pub(super) fn new(
        picture: &Picture,
        grid: Grid,
        silhouettes: Arc<Silhouettes>,
        appearance: Appearance,
        placement: &Board,
    ) -> Self {
        let cover = silhouettes.cover(placement);
        let keyframes = Keyframes::new(&silhouettes.view);
        Self {
            neighbours: Vec::new(),
            grid,
            camera: Pose::of_camera(&grid, picture),
            landmarks: Landmarks::new(&silhouettes.view, &appearance, &cover),
            silhouettes,
            appearance,
            placement: placement.clone(),
            cover,
            keyframes,
            last_search: f64::NEG_INFINITY,
            last_miss: f64::NEG_INFINITY,
            updates: 0,
            latest: None,
            pending_update: None,
            is_stale: false,
        }
    }

    /// Where the board was last seen.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Where the pieces' lean puts the camera, in squares from a1's outer corner.
    pub fn camera(&self) -> DVec3 {
        /// From further away, all pieces lean alike.
        const MAX_HEIGHT: f64 = 40.0;
        let pose = &self.silhouettes.pose;
        let height = pose.spread.recip().min(MAX_HEIGHT);
        (4.0 - pose.lean * height).extend(height)
    }

    /// Moves the board to where the user says that it is.
    pub fn move_to(&mut self, grid: Grid) {
        self.grid = grid;
        self.keyframes.interrupt();
    }

    /// Processes a frame. `before` is the last picture that was explained.
    pub fn observe(&mut self, frame: &Frame, before: &Evidence, finder: Finder) -> FrameResult {
        self.apply_pending_update();
        let (picture, at) = (&*frame.picture, frame.at);
        let is_photo = frame.kind == FrameKind::Photo;
        if !is_photo && self.keyframes.is_unchanged(picture, &self.grid, at) {
            return FrameResult::Nothing;
        }
        let old_grid = self.grid;
        let motion_sample =
            (!is_photo).then(|| self.keyframes.motion_sample(picture, &old_grid, at));
        let mut motion_sample = match motion_sample {
            Some(motion_sample) if !motion_sample.is_worth_reading && !motion_sample.is_shaken => {
                return self.skip(motion_sample, at);
            }
            motion_sample => motion_sample,
        };
        let Some(mut placed) = self.follow(frame, before, finder) else {
            return FrameResult::NoBoard;
        };
        // What seemed to be a change may have been the camera's sway.
        if self.grid != old_grid {
            motion_sample =
                motion_sample.map(|_| self.keyframes.motion_sample(picture, &self.grid, at));
        }
        if let Some(motion_sample) =
            motion_sample.take_if(|motion_sample| !motion_sample.is_worth_reading)
        {
            return self.skip(motion_sample, at);
        }
        let moving = motion_sample
            .as_ref()
            .and_then(|motion_sample| self.keyframes.moving_arms(motion_sample));
        let mut normalised = self.normalise_light(&placed.sample);
        if moving.is_none() && (is_photo || at - self.last_search >= RECHECK_INTERVAL) {
            let alike = similarity(
                &self.appearance,
                &normalised.colours,
                &placed.sample.inside,
                before,
            );
            if alike < SAME_PIECES
                && let Some(found) = self.search(frame, before, finder, alike)
            {
                placed = found;
                self.grid = placed.grid;
                normalised = self.normalise_light(&placed.sample);
                self.keyframes.interrupt();
                motion_sample = None;
            }
        }
        let evidence = Box::new(self.read(picture, &placed, normalised, moving.as_deref(), before));
        let follows_arm = self.keyframes.follows_arm();
        if let Some(motion_sample) = motion_sample {
            self.keyframes.note(motion_sample, Some(&evidence), at);
        }
        FrameResult::Read {
            evidence,
            follows_arm,
        }
    }

    fn skip(&mut self, motion_sample: MotionSample, at: f64) -> FrameResult {
        self.keyframes.note(motion_sample, None, at);
        FrameResult::Nothing
    }

    /// Requests a reading once the board is still.
    pub fn read_when_still(&mut self) {
        self.keyframes.read_when_still();
    }

    /// Requests a reading of the next frame, even if nothing has changed.
    pub fn force_next_read(&mut self) {
        self.keyframes.force_next_read();
        (self.last_search, self.last_miss) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    }

    /// Reads a saved picture, in which the board lay on `grid`.
    pub fn recall(&mut self, picture: &Picture, grid: Grid, before: &Evidence) -> Evidence {
        self.apply_pending_update();
        let placed = self.place(picture, grid);
        self.grid = placed.grid;
        let normalised = self.normalise_light(&placed.sample);
        self.read(picture, &placed, normalised, None, before)
    }

    /// Whether nothing in a video has moved since the last picture was read.
    pub fn is_still(&self) -> bool {
        self.keyframes.is_still()
    }

    /// The seconds for which that has been so.
    pub fn still_for(&self, at: f64) -> f64 {
        self.keyframes.still_for(at)
    }

    /// Whether an arm was moving in the last frame of a video, even if it hid no square.
    pub fn has_arm(&self) -> bool {
        self.keyframes.has_arm()
    }

    /// Sets the placement that is now on the board.
    pub fn expect(&mut self, placement: &Board) {
        if *placement != self.placement {
            if self.pending_update.is_some() {
                self.apply_pending_update();
            }
            (self.placement, self.is_stale) = (placement.clone(), true);
        }
    }

    /// Queues the last picture read for learning. It must have shown the expected placement.
    pub fn learn(&mut self, evidence: &Evidence) {
        if let Some((features, odds)) = self.latest.take() {
            self.updates += 1;
            // Pieces that stand alone show their lean better than the rows of the start do.
            let refits = self.updates <= POSE_REFIT_INTERVAL
                || self.updates.is_multiple_of(POSE_REFIT_INTERVAL);
            self.pending_update = Some((
                features,
                odds,
                refits.then(|| PoseTarget::of_evidence(evidence)),
            ));
        }
    }

    /// Updates the model from the queued picture. This is deferred so that the move is reported
    /// first.
    pub fn apply_pending_update(&mut self) {
        if let Some((features, odds, target)) = self.pending_update.take() {
            let cover = self.silhouettes.cover(&self.placement);
            self.appearance
                .learn(&self.silhouettes.view, &features, &odds, &cover);
            if let Some(target) = target {
                self.adopt(target.refine(
                    &self.placement,
                    self.silhouettes.pose,
                    &self.camera,
                    0.05,
                    0,
                ));
            }
            self.is_stale = true;
        }
        if std::mem::take(&mut self.is_stale) {
            self.cover = self.silhouettes.cover(&self.placement);
            self.landmarks = Landmarks::new(self.view(), &self.appearance, &self.cover);
        }
    }

    /// Frees the learnt model, which takes megabytes. No more frames can be processed after that.
    pub fn release(&mut self) {
        self.silhouettes = Arc::new(Silhouettes::new(Arc::default(), self.silhouettes.pose));
        (self.appearance, self.cover, self.landmarks, self.keyframes) = Default::default();
        (self.latest, self.pending_update, self.is_stale) = (None, None, false);
    }

    fn view(&self) -> &View {
        &self.silhouettes.view
    }

    fn adopt(&mut self, pose: Pose) {
        if pose != self.silhouettes.pose {
            self.silhouettes = Arc::new(Silhouettes::new(self.silhouettes.view.clone(), pose));
        }
    }

    fn normalise_light(&self, sample: &Sample) -> Normalised {
        in_first_light(self.view(), sample, &self.appearance, &self.cover)
    }
}
