//! Following one game, from its first picture to its last.

mod judging;
mod restoring;

use std::sync::Arc;

use shakmaty::Bitboard;

pub(super) use self::restoring::{Load, restore};
use super::album::Album;
use super::archive::{Archive, Exhibit};
use super::beam::{Beam, Reading};
use super::castling::may_become_castling;
use super::colouring::Colouring;
use super::costs;
use super::line::Line;
use super::promotion::Promotions;
use super::story::Story;
use super::thumbnails::MovePictures;
use super::transcript::firm_part;
use super::trouble::Trouble;
use crate::vision::{Evidence, Finder, Glance, Grid, Masks, Observer, Survey};
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::Start;

/// The least change, in squares, that is worth reading: a corner of a hidden pawn.
const LEAST_CHANGE: f32 = 0.03;
/// The change, in squares, that a pawn makes by leaving one square.
const CHANGE_OF_A_MOVE: f32 = 0.15;
/// With no more squares hidden, a picture is still learnt from: an arm may rest there all game.
const HIDDEN_BY_A_RESTING_ARM: usize = 6;
/// Seconds of stillness that follow a real move, and no step of setting up.
const REST: f64 = 1.2;
/// Seconds for which the board may be out of sight before that is said.
const OUT_OF_SIGHT: f64 = 2.0;
/// What a frame did to a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    NoBoard,
    /// It told nothing new.
    Nothing,
    /// It was read, and shows a position of the best story.
    Explained,
    /// It was read, and shows none.
    Unexplained,
}

pub(super) struct Follower {
    pub start: Start,
    pub observer: Observer,
    pub archive: Archive,
    pub album: Album,
    pub beam: Beam,
    pub trouble: Option<Trouble>,
    /// Whether the board has left the game, for variations or for the start.
    was_left: bool,
    /// How many moves the game had when the board was last left alone.
    rested: usize,
    /// A longer game that a picture nearly showed, since the best story's last move.
    nearly_played: Option<Line>,
    /// The longest line that the best story has had, until that takes another way.
    furthest: Line,
    /// Why the game had been lost when the board left it, if so.
    left_in_trouble: Option<String>,
    pub promotions: Promotions,
    /// Whether no more pictures will come.
    pub is_closed: bool,
    /// Whether that is because the pieces have been set up again.
    pub is_succeeded: bool,
    /// Whether the next calm picture is to be read even if it seems to show nothing new.
    pub is_curious: bool,
    /// The stamp of the last calm picture with no hand in it.
    pub seen_at_rest: f64,
    /// The squares that lie outside the picture, so that hiding them takes no hand.
    outside: Bitboard,
    /// The stamp from which the board has been out of sight.
    unseen_since: Option<f64>,
    /// The newest frame's stamp and kind.
    now: (f64, FrameKind),
    pub masks: Arc<Masks>,
    pub colouring: Colouring,
}

impl Follower {
    pub fn new(survey: Survey, start: Start, frame: &Frame) -> Self {
        let line = Line::new(start.position().clone());
        let mut follower = Self {
            beam: Beam::new(Story::new(line.clone(), 0)),
            furthest: line,
            start,
            observer: survey.observer,
            archive: Archive::default(),
            album: Album::default(),
            trouble: None,
            was_left: false,
            rested: 0,
            nearly_played: None,
            left_in_trouble: None,
            promotions: Promotions::default(),
            is_closed: false,
            is_succeeded: false,
            is_curious: false,
            seen_at_rest: frame.at,
            outside: survey.evidence.hidden,
            unseen_since: None,
            now: (frame.at, frame.kind),
            masks: Arc::new(survey.evidence.masks()),
            colouring: Colouring::default(),
        };
        follower.keep(survey.evidence);
        follower.illustrate(frame);

        follower
    }

    pub fn grid(&self) -> Grid {
        self.observer.grid()
    }

    pub fn see(&mut self, frame: &Frame, finder: Finder) -> Outcome {
        self.reflect();
        self.note_rest(frame);
        self.now = (frame.at, frame.kind);
        let Some(before) = self.archive.get(self.beam.best().picture) else {
            return Outcome::Nothing;
        };
        let glance = self.observer.glance(frame, &before.evidence, finder);
        if matches!(glance, Glance::NoBoard) {
            self.unseen_since.get_or_insert(frame.at);
            return Outcome::NoBoard;
        }
        self.unseen_since = None;
        if matches!(&glance, Glance::Calm(evidence) if evidence.hidden.is_subset(self.outside)) {
            self.seen_at_rest = frame.at;
        }
        // A black piece on black squares may move and change too little, so a hand is news itself.
        if let Glance::Restless(evidence) = &glance {
            self.is_curious |= !evidence.hidden.is_subset(self.outside);
        }
        match glance {
            Glance::Calm(evidence) if self.is_curious => {
                self.is_curious = false;
                self.read(evidence, frame)
            }
            Glance::Calm(evidence) if self.is_news(&evidence) => self.read(evidence, frame),
            Glance::Restless(evidence) if self.is_news(&evidence) => self.glimpse(evidence, frame),
            _ => Outcome::Nothing,
        }
    }

    /// Notes whether the position that the last picture showed has stood undisturbed until this frame.
    fn note_rest(&mut self, frame: &Frame) {
        let best = self.beam.best();
        let has_stood = |at: f64| self.observer.is_settled() && frame.at - at >= REST;
        let shown = self
            .archive
            .get(best.picture)
            .filter(|_| best.settled().0 == self.archive.latest());
        if shown.is_some_and(|shown| !shown.has_hand && shown.at.is_none_or(has_stood))
            && best.played.is_none()
        {
            self.rested = best.line.sure_part().len();
        }
    }

    /// Traffic is far quicker to tell than change, so it is asked first.
    fn is_news(&self, evidence: &Evidence) -> bool {
        self.archive
            .get(self.archive.latest())
            .is_none_or(|latest| {
                !latest.evidence.hidden.is_subset(evidence.hidden)
                    || evidence.traffic_since(&latest.evidence) > 2.0 * CHANGE_OF_A_MOVE
                    || evidence.change_since(&latest.evidence) > LEAST_CHANGE
            })
    }

    fn keep(&mut self, mut evidence: Evidence) -> usize {
        self.colouring.apply(&mut evidence);
        let latest = self.archive.get(self.archive.latest());
        let is_repeat = latest.is_some_and(|latest| {
            latest.evidence.hidden.is_subset(evidence.hidden)
                && evidence.traffic_since(&latest.evidence) < CHANGE_OF_A_MOVE
        });
        self.archive.push(Exhibit {
            is_repeat,
            has_hand: !evidence.hidden.is_subset(self.outside),
            evidence,
            at: self.video_time(),
        })
    }

    fn video_time(&self) -> Option<f64> {
        (self.now.1 == FrameKind::Video).then_some(self.now.0)
    }

    pub fn reading(&self, picture: usize) -> Reading<'_> {
        Reading {
            archive: &self.archive,
            picture,
            floor: 0,
            is_thorough: true,
        }
    }

    fn read(&mut self, evidence: Evidence, frame: &Frame) -> Outcome {
        let picture = self.keep(evidence);
        self.beam = self.beam.advanced(self.reading(picture));
        self.digest(frame)
    }

    /// Reads a picture with movement in it, but takes from it only moves that are in plain sight.
    fn glimpse(&mut self, evidence: Evidence, frame: &Frame) -> Outcome {
        let picture = self.keep(evidence);
        let beam = self.beam.advanced(Reading {
            is_thorough: false,
            ..self.reading(picture)
        });
        let (old, new) = (self.beam.best(), beam.best());
        let is_plain = new.picture == picture
            && new.line.len() > old.line.len()
            && new.line.shared_len(&old.line) == old.line.len()
            && new.shown == new.line.placement()
            && !may_become_castling(&new.line)
            && (beam.stories().iter())
                .all(|other| other.cost >= costs::DOUBTFUL || other.line.has_same_moves(&new.line));
        if !is_plain {
            self.archive.pop();
            return Outcome::Nothing;
        }
        self.beam = beam;
        self.digest(frame)
    }

    /// Acts on the picture that was read last.
    fn digest(&mut self, frame: &Frame) -> Outcome {
        self.illustrate(frame);
        let picture = self.archive.latest();
        if let Some(latest) = self
            .archive
            .get(picture)
            .filter(|latest| !latest.has_hand && self.beam.best().settled().0 == picture)
        {
            self.promotions
                .weigh(&mut self.beam, &self.archive, &latest.evidence);
        }
        let outcome = self.take_stock();
        let best = self.beam.best();
        if let Some(latest) = self.archive.get(self.archive.latest()) {
            self.masks = Arc::new(latest.evidence.masks());
            let is_sure = best.strained.is_empty()
                && best
                    .line
                    .last()
                    .is_none_or(|(_, origin)| !origin.strained || origin.picture != best.picture);
            if outcome == Outcome::Explained
                && is_sure
                && (latest.evidence.hidden & !self.outside).count() <= HIDDEN_BY_A_RESTING_ARM
            {
                self.observer.learn(&latest.evidence);
            }
        }
        let stories = self.beam.stories();
        self.archive.trim(
            |picture| {
                (stories.iter())
                    .any(|story| story.picture == picture || story.settled().0 == picture)
            },
            best.game(),
        );
        outcome
    }

    fn illustrate(&mut self, frame: &Frame) {
        let (number, grid) = (self.archive.latest(), self.grid());
        self.archive.thumbnails.add(number, &frame.picture, grid);
    }

    /// Does the work that was put off so that a move could be told first.
    pub fn reflect(&mut self) {
        self.archive.thumbnails.shrink();
        self.observer.reflect();
    }

    /// Lets go of all that no correction will need, once another game has begun.
    pub fn compact(&mut self) {
        let best = self.beam.best();
        self.archive.compact(best.settled().0, best.game());
    }

    /// Whether any story worth the name has a move.
    pub fn has_begun(&self) -> bool {
        firm_part(&self.beam).len() > 0
    }

    pub fn is_out_of_sight(&self) -> bool {
        let is_long = |since: f64| {
            self.video_time()
                .is_none_or(|now| now - since >= OUT_OF_SIGHT)
        };
        self.unseen_since.is_some_and(is_long)
    }

    pub fn pictures(&self, ply: usize) -> Option<MovePictures> {
        let line = self.beam.best().game().cut(ply);
        let (_, origin) = line.last().filter(|_| line.len() == ply)?;
        Some(MovePictures {
            before: self.archive.thumbnails.get(origin.before)?,
            after: self.archive.thumbnails.get(origin.picture)?,
        })
    }
}
