//! Going on with a game that an earlier process left unfinished, once the board shows it.

use shakmaty::Position;

use super::Tracker;
use super::saving::Restored;
use crate::decoder::{Event, Hypothesis, STRAINED};
use crate::tracking::follower::{Load, Outcome};
use crate::tracking::setup::{Beginning, in_front};
use crate::tracking::{Status, TrackerEvent};
use kibitz_capture::Frame;
use kibitz_game::{Game, Saved, Stage, Start};

/// How many looks at a board the saved pictures get before other ways are tried: when they have not
/// found it, as in a camera's first dark frames, and when a hand is over it.
const LOOKS_TO_FIND: usize = 2;
const LOOKS_PAST_A_HAND: usize = 5;
/// About ten seconds, in which no hand can have hidden the board all along.
const LOOKS_BEFORE_GIVING_UP: usize = 25;

/// A saved game that the board may or may not still show.
pub(super) struct Unfinished {
    pub restored: Restored,
    /// The game as it was saved, whatever its follower has read since.
    saved: Hypothesis,
    /// Whether its process died. One that was stopped in order may well be over.
    was_cut_off: bool,
    /// What the last picture read did to it; [`Outcome::Nothing`] before the first.
    outcome: Outcome,
    looks: usize,
}

impl Tracker {
    /// Offers a game to go on with. Its last saved moment becomes stamp 0, so no clock is charged
    /// for the time in between.
    pub fn offer(&mut self, saved: &Saved, load: Load) {
        self.unfinished = saved.live.as_ref().and_then(|live| {
            let mut restored = Restored::new(saved, -live.at, load)?;
            let follower = &mut restored.beginning.follower;
            let hypothesis = follower.beam.best().clone();
            follower.read_the_rest();
            follower.observer.force_next_read();
            Some(Unfinished {
                outcome: if follower.has_eyes() {
                    Outcome::Nothing
                } else {
                    Outcome::Unexplained
                },
                restored,
                saved: hypothesis,
                was_cut_off: live.stage == Stage::Playing,
                looks: 0,
            })
        });
    }

    /// Whether the first game is the one that was offered.
    pub fn has_resumed(&self) -> bool {
        self.has_resumed
    }

    /// Whether the board may yet turn out to show the offered game.
    pub(super) fn may_resume(&self) -> bool {
        let offered = self.unfinished.as_ref();
        offered.is_some_and(|it| it.looks < LOOKS_BEFORE_GIVING_UP) && self.followers.is_empty()
    }

    /// Whether no picture has yet spoken against the offered game.
    pub(super) fn seems_to_resume(&self) -> bool {
        let offered = self.unfinished.as_ref().filter(|_| self.may_resume());
        offered.is_some_and(|it| it.looks == 0)
    }

    pub(super) fn offered_game(&self) -> Option<&Game> {
        Some(&self.unfinished.as_ref()?.restored.game)
    }

    /// Takes a frame while it is open whether the board shows the offered game or a new one.
    pub(super) fn try_resuming(&mut self, frame: &Frame) -> Option<Vec<TrackerEvent>> {
        let mut unfinished = self
            .unfinished
            .take()
            .filter(|_| self.followers.is_empty())?;
        let follower = &mut unfinished.restored.beginning.follower;
        unfinished.outcome = match (follower.see(frame, self.options.finder), unfinished.outcome) {
            (Outcome::Nothing, Outcome::NoBoard) => Outcome::Nothing,
            (Outcome::Nothing, earlier) | (earlier, _) => earlier,
        };
        let (best, outcome) = (follower.beam.best(), unfinished.outcome);
        if outcome == Outcome::Explained && best.line.len() == 0 {
            return None;
        }
        // Winding a long way back may as well be the first moves of another game.
        if outcome == Outcome::Explained
            && best.played.is_some() == unfinished.saved.played.is_some()
        {
            return Some(self.resume(unfinished));
        }
        let is_lost =
            outcome == Outcome::Explained || matches!(follower.status(), Status::Lost { .. });
        let latest = follower.archive.get(follower.archive.latest());
        let patience = match outcome {
            Outcome::NoBoard => LOOKS_TO_FIND,
            _ if latest.is_some_and(|latest| latest.hand.any()) => LOOKS_PAST_A_HAND,
            _ => 1,
        };
        let last_look = self.last_look;
        if outcome != Outcome::Nothing && self.is_time_to_look(frame) {
            let relearnt = self.relearnt(frame, &unfinished);
            unfinished.looks += usize::from(self.idle_board.is_some());
            if unfinished.looks >= patience || is_lost {
                if let Some(beginning) = relearnt {
                    unfinished.restored.beginning = beginning;
                    return Some(self.resume(unfinished));
                }
                self.last_look = last_look;
                let events = self.await_pieces(frame);
                if !self.followers.is_empty() {
                    return Some(events);
                }
                if is_lost && (unfinished.was_cut_off || outcome != Outcome::Explained) {
                    return Some(self.resume(unfinished));
                }
                if unfinished.looks >= LOOKS_BEFORE_GIVING_UP
                    && !unfinished
                        .restored
                        .beginning
                        .follower
                        .account()
                        .is_cleared()
                {
                    self.unfinished = Some(unfinished);
                    return self.give_up_resuming();
                }
            }
        }
        self.unfinished = Some(unfinished);
        Some(Vec::new())
    }

    /// Says that the offered game is lost, if a board has been in view and has not shown it.
    pub(super) fn give_up_resuming(&mut self) -> Option<Vec<TrackerEvent>> {
        let is_lost = |it: &mut Unfinished| {
            it.looks > 0
                && it.saved.ending().is_none()
                && !it.restored.beginning.follower.account().is_cleared()
        };
        let mut unfinished = self
            .unfinished
            .take_if(is_lost)
            .filter(|_| self.followers.is_empty())?;
        let loss = Some("the board showed another position after a restart".into());
        unfinished
            .restored
            .beginning
            .follower
            .beam
            .reset(Hypothesis {
                loss,
                ..unfinished.saved.clone()
            });
        let mut events = self.resume(unfinished);
        events.extend(self.close());
        Some(events)
    }

    fn resume(&mut self, unfinished: Unfinished) -> Vec<TrackerEvent> {
        self.has_resumed = true;
        let joining = std::mem::take(&mut self.joining);
        let events = self.adopt(unfinished.restored);
        self.joining = joining;
        events
    }

    /// Learns the board from this frame alone, if it shows about the game's last position. That
    /// serves where no pictures were kept, or the camera or the light has changed too much.
    fn relearnt(&mut self, frame: &Frame, unfinished: &Unfinished) -> Option<Beginning> {
        let (grids, turns) = self.boards(frame);
        self.idle_board = in_front(&grids).next().copied();
        let position = unfinished.saved.line.position();
        let last = Start::new(position.clone());
        let mut found = in_front(&grids)
            .filter_map(|grid| Some(Beginning::new(frame, grid, &last, turns, true)?.caught_up()))
            .find(|found| found.misfit <= STRAINED + Event::Move.cost())?;
        // A game's first moves are close to the start of the next.
        let start = &self.options.start;
        let anew = Beginning::new(frame, &found.follower.grid(), start, turns, true);
        let is_start = position.board() == start.position().board();
        if anew.is_some_and(|anew| anew.misfit < found.misfit || is_start) {
            return None;
        }
        let old = &unfinished.restored.beginning.follower;
        found.follower.take_over(old, &unfinished.saved);
        Some(found.among(&grids))
    }
}
