//! Following one game, from its first picture to its last.

mod joined;
mod phase;
mod restoring;
mod sequel;

use std::sync::Arc;

use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Ply, Start};

use self::joined::Joined;
pub use self::joined::with_moves;
pub(super) use self::phase::Gap;
pub(super) use self::restoring::{Load, restore};
use super::album::Album;
use super::archive::{Archive, StoredObservation};
use super::colouring::Colouring;
use super::promotion::Promotions;
use super::rest::RestTimer;
use super::thumbnails::MovePictures;
use crate::decoder::{
    Activity, Beam, Hypothesis, Limits, MAX_RESTING_ARM, Observation, STRAINED, Setup, firm_part,
};
use crate::vision::{Calibration, Evidence, Finder, FrameResult, Grid, Masks, Observer};

/// The least change, in squares, that is worth decoding: a corner of a hidden pawn.
const MIN_CHANGE: f32 = 0.03;
/// The change, in squares, that a pawn makes by leaving one square.
const CHANGE_OF_A_MOVE: f32 = 0.15;
/// Seconds of stillness that follow a real move, and no step of setting up.
pub(super) const PAUSE: f64 = 1.2;
/// Seconds for which the board may be out of sight before that is said.
const OUT_OF_SIGHT: f64 = 2.0;
/// Seconds without a view of the board in which a game may have gone on and been tidied away.
const LONG_GAP: f64 = 5.0;
/// So many pictures in a row may be spoilt by a hand and be dropped. The next one counts.
const MAX_SPOILT: usize = 3;

/// What a frame did to a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    NoBoard,
    /// It told nothing new.
    Nothing,
    /// It was read, and shows a position of the best hypothesis.
    Explained,
    /// It was read, and shows none.
    Unexplained,
}

pub(super) struct Follower {
    pub observer: Observer,
    pub archive: Archive,
    pub album: Album,
    pub beam: Beam,
    pub promotions: Promotions,
    pub colouring: Colouring,
    pub masks: Arc<Masks>,
    /// The plies that were read from a journal. They keep their doubts until they are read again.
    pub restored: Vec<Ply>,
    /// Whether no more pictures will come.
    pub is_closed: bool,
    /// Whether that is because another game has begun.
    pub is_succeeded: bool,
    /// Set if the board was joined again at a later position.
    pub gap: Option<Gap>,
    pub joined: Joined,
    /// The stamp of the last picture with no hand in it.
    pub seen_at_rest: f64,
    timing: Timing,
    rest_timer: RestTimer,
}

/// When things were seen. Stamps only delay what is said, and never decide what is read.
#[derive(Clone, Copy)]
struct Timing {
    /// The newest frame's stamp and kind.
    now: (f64, FrameKind),
    /// Whether the board has been left alone since the newest picture.
    has_paused: bool,
    /// Since when the board has been out of sight.
    unseen_since: Option<f64>,
    /// The stamp of the last frame that showed it.
    last_seen: f64,
    /// Whether there has been a long gap since the board last stood still in the game's position.
    follows_gap: bool,
    /// Since when it has differed from the game, and in how many pictures.
    differs_since: Option<(f64, usize)>,
    /// How many pictures with a hand have been dropped since the last one that was understood.
    spoilt: usize,
}

impl Follower {
    /// `setups` come likeliest first.
    pub fn new(calibration: Calibration, start: &Start, setups: Vec<Setup>, frame: &Frame) -> Self {
        let setup = setups
            .first()
            .cloned()
            .unwrap_or_else(|| Setup::plain(start.position()));
        let beam = Beam::new(Hypothesis::new(&setup, setup.start.clone(), 0), setups);
        let mut follower = Self::with(
            calibration.observer,
            Archive::new(calibration.evidence.hidden),
            beam,
            &calibration.evidence,
            frame,
        );
        follower.keep(calibration.evidence);
        follower.add_thumbnail(frame);
        follower
    }

    fn with(
        observer: Observer,
        archive: Archive,
        beam: Beam,
        latest: &Evidence,
        frame: &Frame,
    ) -> Self {
        Self {
            masks: Arc::new(latest.masks(beam.best().setup.orientation)),
            observer,
            archive,
            album: Album::default(),
            beam,
            promotions: Promotions::default(),
            colouring: Colouring::default(),
            restored: Vec::new(),
            is_closed: false,
            is_succeeded: false,
            gap: None,
            joined: Joined::default(),
            seen_at_rest: frame.at,
            rest_timer: RestTimer::default(),
            timing: Timing {
                now: (frame.at, frame.kind),
                has_paused: false,
                unseen_since: None,
                last_seen: frame.at,
                follows_gap: false,
                differs_since: None,
                spoilt: 0,
            },
        }
    }

    pub fn start(&self) -> Start {
        Start::new(self.beam.best().setup.start.position().clone())
    }

    /// Where the board is, with the game's own a1.
    pub fn grid(&self) -> Grid {
        self.observer
            .grid()
            .oriented(self.beam.best().setup.orientation)
    }

    pub fn see(&mut self, frame: &Frame, finder: Finder) -> Outcome {
        let outcome = self.observe(frame, finder);
        self.time_rest(outcome);
        outcome
    }

    fn observe(&mut self, frame: &Frame, finder: Finder) -> Outcome {
        self.run_deferred_work();
        let is_settled =
            self.observer.is_still() && self.is_in_step() && self.beam.best().played.is_none();
        let timing = &mut self.timing;
        timing.follows_gap &= !is_settled;
        timing.now = (frame.at, frame.kind);
        timing.has_paused |=
            frame.kind == FrameKind::Photo || self.observer.still_for(frame.at) >= PAUSE;
        let Some(before) = self.archive.get(self.beam.best().picture) else {
            return Outcome::Nothing;
        };
        let result = self.observer.observe(frame, &before.evidence, finder);
        if matches!(result, FrameResult::NoBoard) {
            timing.unseen_since.get_or_insert(frame.at);
            return Outcome::NoBoard;
        }
        timing.follows_gap |=
            frame.kind == FrameKind::Video && frame.at - timing.last_seen >= LONG_GAP;
        (timing.unseen_since, timing.last_seen) = (None, frame.at);
        let FrameResult::Read {
            evidence,
            follows_arm,
        } = result
        else {
            return Outcome::Nothing;
        };
        self.rest_timer.hand = self.archive.hand_in(&evidence);
        let has_hand = self.rest_timer.hand.any();
        if !has_hand && !self.observer.has_arm() {
            self.seen_at_rest = frame.at;
        }
        if (follows_arm
            && (!has_hand
                || !self.observer.has_arm()
                || self
                    .beam
                    .best()
                    .line
                    .last()
                    .is_some_and(|(_, origin)| origin.is_held)))
            || self.is_news(&evidence)
        {
            self.decode(*evidence, frame)
        } else {
            self.timing.spoilt *= usize::from(has_hand);
            Outcome::Nothing
        }
    }

    fn is_news(&self, evidence: &Evidence) -> bool {
        // Check the cheap measures before the full comparison.
        self.archive
            .get(self.archive.latest())
            .is_none_or(|latest| {
                !latest.evidence.hidden.is_subset(evidence.hidden)
                    || evidence.occupancy_change_since(&latest.evidence) > 2.0 * CHANGE_OF_A_MOVE
                    || evidence.change_since(&latest.evidence) > MIN_CHANGE
            })
    }

    fn keep(&mut self, mut evidence: Evidence) -> usize {
        self.colouring.apply(&mut evidence);
        let is_repeat = self
            .archive
            .get(self.archive.latest())
            .is_some_and(|latest| {
                latest.evidence.hidden.is_subset(evidence.hidden)
                    && evidence.occupancy_change_since(&latest.evidence) < CHANGE_OF_A_MOVE
            });
        let hand = self.archive.hand_in(&evidence);
        let is_moving = self.is_moving();
        self.archive.push(StoredObservation {
            is_repeat,
            is_moving,
            has_moving_arm: self.observer.has_arm() && (is_moving || hand.any()),
            follows_pause: self.timing.has_paused,
            hand,
            evidence,
            at: self.video_time(),
        })
    }

    fn is_moving(&self) -> bool {
        self.video_time().is_some() && !self.observer.is_still()
    }

    fn video_time(&self) -> Option<f64> {
        (self.timing.now.1 == FrameKind::Video).then_some(self.timing.now.0)
    }

    /// Moves the beam on by one kept picture.
    pub fn read(&mut self, picture: usize, limits: Limits) {
        if let Some(observation) = self.archive.observation(picture) {
            self.beam = self.beam.advanced(&observation, limits);
        }
    }

    fn decode(&mut self, evidence: Evidence, frame: &Frame) -> Outcome {
        let is_moving = self.is_moving();
        let has_hand = frame.kind == FrameKind::Video && self.archive.hand_in(&evidence).any();
        let (old, picture) = (self.beam.clone(), self.keep(evidence));
        let is_clear = self
            .archive
            .observation(picture)
            .is_some_and(|it| it.facts().is_clear());
        self.read(picture, Limits::default());
        // A picture with a hand or with movement is a poor one to compare the next with, so it is kept
        // only for what it tells. Nothing is lost: all that has changed is still new against the picture before it.
        let (was, is) = (old.best(), self.beam.best());
        let is_spoilt = is.picture != picture || (!is.is_followed() && was.is_followed());
        let is_held = |it: &Hypothesis| it.line.last().is_some_and(|(_, origin)| origin.is_held);
        let is_same = (&is.board, &is.shown, is_held(is)) == (&was.board, &was.shown, is_held(was))
            && is.line.has_same_moves(&was.line)
            && was.picture == self.archive.previous(picture)
            && firm_part(&old).len() == firm_part(&self.beam).len();
        self.timing.spoilt = if is_spoilt { self.timing.spoilt + 1 } else { 0 };
        let is_dropped = if is_spoilt {
            self.observer.has_arm() && self.timing.spoilt <= MAX_SPOILT
        } else {
            is_same && (!is_clear || is_moving)
        };
        self.observer.read_when_still();
        if is_dropped && frame.kind == FrameKind::Video {
            self.archive.pop();
            self.beam = old;
            return Outcome::Nothing;
        }
        self.timing.has_paused = false;
        if is_moving && !is_clear {
            // A move is shown once it has been seen twice.
            let last = self.beam.best().line.last();
            let is_uncovered = |square| {
                self.archive.get(picture).is_some_and(|it| {
                    it.hand.into_iter().all(|hand| {
                        hand.distance(self.beam.best().setup.orientation.square(square)) > 1
                    })
                })
            };
            if last.is_some_and(|(last, origin)| {
                origin.is_held && origin.picture == picture && has_hand && is_uncovered(last.to())
            }) {
                self.observer.force_next_read();
            }
        }
        self.add_thumbnail(frame);
        self.after_reading(picture)
    }

    /// Acts on the picture that was read last.
    fn after_reading(&mut self, picture: usize) -> Outcome {
        let shows_position = |beam: &Beam| beam.best().settled.0 == picture;
        if let Some(latest) = self.archive.get(picture) {
            self.masks = Arc::new(latest.evidence.masks(self.beam.best().setup.orientation));
        }
        self.sync_with_beam();
        if let Some(latest) = self.archive.get(picture)
            && self.shows_position_clearly()
        {
            self.observer.learn(&latest.evidence);
        }
        let best = self.beam.best();
        self.archive
            .trim(|picture| self.beam.needs(picture), best.game());
        if shows_position(&self.beam) {
            Outcome::Explained
        } else {
            Outcome::Unexplained
        }
    }

    /// Whether the newest picture surely shows the line's last position, with no hand at work.
    pub fn shows_position_clearly(&self) -> bool {
        let (best, latest) = (self.beam.best(), self.archive.latest());
        let is_held = best.line.last().is_some_and(|(_, origin)| origin.is_held);
        let picture = self.archive.get(latest);
        best.settled.0 == latest
            && best.misfit < STRAINED
            && !is_held
            && !self.beam.is_provisional()
            && picture.is_some_and(|it| it.hand.count() <= MAX_RESTING_ARM)
    }

    /// Brings all else into line with the beam.
    pub fn sync_with_beam(&mut self) {
        let (best, now) = (self.beam.best(), self.timing.now.0);
        // The light is measured on the bare squares, and pieces that are astray must not pass for those.
        self.observer
            .expect(&best.setup.orientation.board(&best.shown));
        let is_mid_move = matches!(best.activity, Activity::MidMove { .. })
            && best.picture == self.archive.latest();
        self.timing.differs_since = match self.timing.differs_since {
            _ if self.is_in_step() => None,
            Some((since, pictures)) if !is_mid_move && pictures > 0 => Some((since, pictures + 1)),
            _ => Some((now, usize::from(!is_mid_move))),
        };
    }

    fn add_thumbnail(&mut self, frame: &Frame) {
        let (number, grid) = (self.archive.latest(), self.observer.grid());
        self.archive.thumbnails.add(number, &frame.picture, grid);
    }

    /// Does the work that was put off so that a move could be told first.
    pub fn run_deferred_work(&mut self) {
        self.archive.thumbnails.shrink();
        self.observer.apply_pending_update();
    }

    /// Lets go of all that no correction will need, once another game has begun.
    pub fn compact(&mut self) {
        let best = self.beam.best();
        self.archive.compact(best.settled.0, best.game());
    }

    /// Lets go of all that reading its pictures again would need.
    pub fn release_pictures(&mut self) {
        self.archive.clear();
        self.observer.release();
    }

    /// Whether the game has a move that is shown.
    pub fn has_begun(&self) -> bool {
        firm_part(&self.beam).len() > 0
    }

    /// Whether its last moves may have been made while the board was not seen.
    pub fn may_have_gone_on(&self) -> bool {
        let best = self.beam.best();
        self.timing.follows_gap && (best.played.is_some() || !self.is_in_step())
    }

    pub fn is_out_of_sight(&self) -> bool {
        let is_long = |since: f64| {
            self.video_time()
                .is_none_or(|now| now - since >= OUT_OF_SIGHT)
        };
        self.timing.unseen_since.is_some_and(is_long)
    }

    pub fn pictures(&self, ply: usize) -> Option<MovePictures> {
        let best = self.beam.best();
        let line = best.game().cut(ply);
        let (_, origin) = line.last().filter(|_| line.len() == ply)?;
        let thumbnail = |number| self.archive.thumbnails.get(number, best.setup.orientation);
        Some(MovePictures {
            before: thumbnail(origin.before)?,
            after: thumbnail(origin.picture)?,
        })
    }
}
