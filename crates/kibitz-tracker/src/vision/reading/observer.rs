//! Turning the frames of one game into evidence.

mod following;
mod weighing;

use std::sync::Arc;

use shakmaty::Board;

use super::align::{Alignment, Landmarks};
use super::appearance::{Appearance, Odds, Sight};
use super::calm::Calm;
use super::evidence::Evidence;
use super::fitting::Target;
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
    /// Nothing new, or too much movement.
    Nothing,
    /// A picture in which nothing moves.
    Calm(Evidence),
    /// A picture in which all that moves counts as hidden.
    Restless(Evidence),
}

/// A picture with the board found in it.
struct Placed {
    grid: Grid,
    sample: Sample,
    alignment: Alignment,
}

/// All that is learnt about one board, its pieces and its camera.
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
    calm: Calm,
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
        let calm = Calm::new(&silhouettes.view);
        Self {
            neighbours: Vec::new(),
            grid,
            camera: Pose::of_camera(&grid, picture),
            landmarks: Landmarks::new(&silhouettes.view, &appearance, &cover),
            silhouettes,
            appearance,
            placement: placement.clone(),
            cover,
            calm,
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
        self.calm.interrupt();
    }

    /// Looks at a frame. `before` is the last picture that was understood.
    pub fn glance(&mut self, frame: &Frame, before: &Evidence, finder: Finder) -> Glance {
        self.reflect();
        let is_photo = frame.kind == FrameKind::Photo;
        let (mut placed, mut moving) = (None, None);
        if !is_photo {
            if self.calm.is_too_soon(frame.at) {
                return Glance::Nothing;
            }
            let mut glimpse = self.calm.glimpse(&frame.picture, &self.grid);
            if glimpse.is_shaken() {
                placed = self.follow(frame, before, finder);
                if placed.is_none() {
                    return Glance::NoBoard;
                }
                glimpse = self.calm.glimpse(&frame.picture, &self.grid);
            }
            match self.calm.consider(glimpse, frame.at) {
                Some(pause) => moving = pause.moving,
                None => return Glance::Nothing,
            }
        }
        let Some(mut placed) = placed.or_else(|| self.follow(frame, before, finder)) else {
            return Glance::NoBoard;
        };
        let since_search = frame.at - self.last_search;
        let mut relit = self.relight(&placed.sample);
        if moving.is_none() && (is_photo || since_search >= RECHECK_INTERVAL) {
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
            }
        }
        let evidence = self.read(&frame.picture, &placed, relit, moving.as_deref(), before);
        match moving {
            None => Glance::Calm(evidence),
            Some(_) => Glance::Restless(evidence),
        }
    }

    /// Reads the frames after this stamp as soon as they allow, since a move has been completed.
    pub fn hurry(&mut self, at: f64) {
        self.calm.hurry(at);
    }

    /// Reads a saved picture, in which the board lay on `grid`.
    pub fn recall(&mut self, picture: &Picture, grid: Grid, before: &Evidence) -> Evidence {
        self.reflect();
        let placed = self.place(picture, grid);
        self.grid = placed.grid;
        let relit = self.relight(&placed.sample);
        self.read(picture, &placed, relit, None, before)
    }

    /// Whether nothing has moved on the board since the last calm picture of a video.
    pub fn is_settled(&self) -> bool {
        self.calm.is_settled()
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
