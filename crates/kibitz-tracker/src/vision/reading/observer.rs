//! Turning the frames of one game into evidence.

mod following;
mod weighing;

use std::sync::Arc;

use shakmaty::Board;

use super::align::{Alignment, Landmarks};
use super::appearance::{Appearance, Odds, Sight};
use super::evidence::Evidence;
use super::fitting::Target;
use super::keyframes::{Glimpse, Keyframes};
use super::light::{Relit, in_first_light};
use super::pose::Pose;
use super::relocate::likeness;
use super::sampling::Sample;
use super::silhouettes::{Cover, Silhouettes};
use super::view::View;
use crate::vision::{Finder, Grid};
use kibitz_capture::{Frame, FrameKind, Picture};

/// The likeness from which a picture surely shows the same pieces in the same place.
const SAME_PIECES: f32 = 0.6;
/// Seconds between searches while the board seems to be in place, but unlike before.
const RECHECK_INTERVAL: f64 = 2.98;

/// The pose is fitted again after each of this many first moves, and then after so many more.
const EAGER_LESSONS: u32 = 8;

/// What came of one frame.
pub(crate) enum Glance {
    /// The board is not to be seen.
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
struct Placed {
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
    /// The camera's own pose when the silhouettes were drawn.
    camera: Pose,
    appearance: Appearance,
    placement: Board,
    cover: Cover,
    landmarks: Landmarks,
    keyframes: Keyframes,
    /// The stamps at which a search, and a look at where the board was, last found nothing.
    last_search: f64,
    last_miss: f64,
    lessons: u32,
    /// The last picture read, in full precision, in case it is to be learnt from.
    latest: Option<(Sight, Odds)>,
    /// The same once it is to be, and where it shows pieces if the pose is to be fitted again.
    lesson: Option<(Sight, Odds, Option<Target>)>,
    /// Whether the cover and the landmarks are of another placement.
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
            lessons: 0,
            latest: None,
            lesson: None,
            is_stale: false,
        }
    }

    /// Where the board was last seen.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Takes a person's word on where the board lies now.
    pub fn move_to(&mut self, grid: Grid) {
        self.grid = grid;
        self.keyframes.interrupt();
    }

    /// Looks at a frame. `before` is the last picture that was understood.
    pub fn glance(&mut self, frame: &Frame, before: &Evidence, finder: Finder) -> Glance {
        self.reflect();
        let (picture, at) = (&*frame.picture, frame.at);
        let is_photo = frame.kind == FrameKind::Photo;
        if !is_photo && self.keyframes.is_unchanged(picture, &self.grid, at) {
            return Glance::Nothing;
        }
        let old_grid = self.grid;
        let glimpse = (!is_photo).then(|| self.keyframes.glimpse(picture, &old_grid, at));
        let mut glimpse = match glimpse {
            Some(glimpse) if !glimpse.is_worth_reading && !glimpse.is_shaken => {
                return self.skip(glimpse, at);
            }
            glimpse => glimpse,
        };
        let Some(mut placed) = self.follow(frame, before, finder) else {
            return Glance::NoBoard;
        };
        // What seemed to be a change may have been the camera's sway.
        if self.grid != old_grid {
            glimpse = glimpse.map(|_| self.keyframes.glimpse(picture, &self.grid, at));
        }
        if let Some(glimpse) = glimpse.take_if(|glimpse| !glimpse.is_worth_reading) {
            return self.skip(glimpse, at);
        }
        let moving = glimpse
            .as_ref()
            .and_then(|glimpse| self.keyframes.moving_arms(glimpse));
        let mut relit = self.relight(&placed.sample);
        if moving.is_none() && (is_photo || at - self.last_search >= RECHECK_INTERVAL) {
            let alike = likeness(
                &self.appearance,
                &relit.colours,
                &placed.sample.inside,
                before,
            );
            if alike < SAME_PIECES
                && let Some(found) = self.search(frame, before, finder, alike)
            {
                placed = found;
                self.grid = placed.grid;
                relit = self.relight(&placed.sample);
                self.keyframes.interrupt();
                glimpse = None;
            }
        }
        let evidence = Box::new(self.read(picture, &placed, relit, moving.as_deref(), before));
        let follows_arm = self.keyframes.follows_arm();
        if let Some(glimpse) = glimpse {
            self.keyframes.note(glimpse, Some(&evidence), at);
        }
        Glance::Read {
            evidence,
            follows_arm,
        }
    }

    fn skip(&mut self, glimpse: Glimpse, at: f64) -> Glance {
        self.keyframes.note(glimpse, None, at);
        Glance::Nothing
    }

    /// Has the board read again once it is still.
    pub fn read_when_still(&mut self) {
        self.keyframes.read_when_still();
    }

    /// Has the next frame read, whatever has changed in it.
    pub fn force_next_read(&mut self) {
        self.keyframes.force_next_read();
        (self.last_search, self.last_miss) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    }

    /// Reads a saved picture, in which the board lay on `grid`.
    pub fn recall(&mut self, picture: &Picture, grid: Grid, before: &Evidence) -> Evidence {
        self.reflect();
        let placed = self.place(picture, grid);
        self.grid = placed.grid;
        let relit = self.relight(&placed.sample);
        self.read(picture, &placed, relit, None, before)
    }

    /// Whether nothing in a video has moved since the last picture was read.
    pub fn is_still(&self) -> bool {
        self.keyframes.is_still()
    }

    /// The seconds for which that has been so.
    pub fn still_for(&self, at: f64) -> f64 {
        self.keyframes.still_for(at)
    }

    /// Whether an arm was at work in the last frame of a video. It may hide no square.
    pub fn has_arm(&self) -> bool {
        self.keyframes.has_arm()
    }

    /// Says what stands on the board now.
    pub fn expect(&mut self, placement: &Board) {
        if *placement != self.placement {
            if self.lesson.is_some() {
                self.reflect();
            }
            (self.placement, self.is_stale) = (placement.clone(), true);
        }
    }

    /// Has the last picture read, which showed the expected placement, learnt from.
    pub fn learn(&mut self, evidence: &Evidence) {
        if let Some((sight, odds)) = self.latest.take() {
            self.lessons += 1;
            // Pieces that stand alone show their lean better than the rows of the start do.
            let refits =
                self.lessons <= EAGER_LESSONS || self.lessons.is_multiple_of(EAGER_LESSONS);
            self.lesson = Some((sight, odds, refits.then(|| Target::of_evidence(evidence))));
        }
    }

    /// Does the learning that was put off so that a move could be told first.
    pub fn reflect(&mut self) {
        if let Some((sight, odds, target)) = self.lesson.take() {
            let cover = self.silhouettes.cover(&self.placement);
            self.appearance
                .learn(&self.silhouettes.view, &sight, &odds, &cover);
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

    /// Frees the megabytes that were learnt. It can look at no more frames after that.
    pub fn release(&mut self) {
        self.silhouettes = Arc::new(Silhouettes::new(Arc::default(), self.silhouettes.pose));
        (self.appearance, self.cover, self.landmarks, self.keyframes) = Default::default();
        (self.latest, self.lesson, self.is_stale) = (None, None, false);
    }

    fn view(&self) -> &View {
        &self.silhouettes.view
    }

    fn adopt(&mut self, pose: Pose) {
        if pose != self.silhouettes.pose {
            self.silhouettes = Arc::new(Silhouettes::new(self.silhouettes.view.clone(), pose));
        }
    }

    fn relight(&self, sample: &Sample) -> Relit {
        in_first_light(self.view(), sample, &self.appearance, &self.cover)
    }
}
