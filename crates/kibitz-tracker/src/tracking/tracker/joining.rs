//! Joining a game in progress, and going on after a gap.
//!
//! While no game explains the board, its first clear picture is scanned and followed in the
//! background. That becomes a game once somebody has played on it.

use shakmaty::Board;

use super::Tracker;
use crate::tracking::TrackerEvent;
use crate::tracking::candidate::Candidate;
use crate::tracking::follower::{Follower, Gap, Outcome};
use crate::tracking::scan::Sighting;
use crate::tracking::scan_timer::{MAX_CHANGE_WHEN_STILL, ScanTimer};
use crate::tracking::setup::{Beginning, in_front, is_same_board};
use crate::vision::{Grid, Probes, Turns};
use kibitz_capture::Frame;

/// The plies that show that somebody plays. After a result it takes more, since players analyse.
const PLIES_OF_PLAY: usize = 2;
const PLIES_OF_PLAY_AFTER_A_RESULT: usize = 4;

#[derive(Default)]
pub(super) struct Joining {
    candidate: Option<Candidate>,
    timer: ScanTimer,
    /// The board when it last passed for a start, and the recogniser saw another position.
    refuted: Option<Probes>,
    /// Whether a person has closed a game, so that only the starting position begins another.
    pub awaits_start: bool,
}

impl Joining {
    pub fn follower(&mut self) -> Option<&mut Follower> {
        Some(&mut self.candidate.as_mut()?.beginning.follower)
    }

    /// The pieces that the last scan was sure of, by the grid that it chose, while none has moved.
    pub fn recognised(&self) -> Option<(&Board, Grid)> {
        let follower = &self.candidate.as_ref()?.beginning.follower;
        let is_unmoved = follower.is_in_step() && follower.beam.best().line.len() == 0;
        is_unmoved.then(|| (&follower.joined.first_sight, follower.observer.grid()))
    }
}

impl Tracker {
    /// Takes a frame after the current game has.
    pub(super) fn join(&mut self, frame: &Frame) -> Option<Vec<TrackerEvent>> {
        let is_explained = |it: &Follower| it.is_in_step() && !it.is_out_of_sight();
        if self.current().is_some_and(is_explained) {
            (self.joining.candidate, self.joining.timer) = Default::default();
            return None;
        }
        if let Some(follower) = self.joining.follower() {
            let outcome = follower.see(frame, self.options.finder);
            if outcome == Outcome::Explained && follower.shows_position_clearly() {
                follower.look_again(frame, &self.known_set);
            }
            let is_lost = follower.lost().is_some() || follower.is_out_of_sight();
            if !is_lost && (follower.is_playing() || follower.account().is_followed()) {
                return self.begin_joined(frame, false);
            }
        }
        if self.is_astray()
            && let Some((grid, turns)) = self.board_to_scan(frame)
            && let Some(candidate) = self.candidate(frame, &grid, turns)
        {
            self.joining.candidate = Some(candidate);
        }
        None
    }

    /// Whether a picture that is about the start shows a game in progress. From a low view, rough
    /// outlines cannot tell the two apart.
    pub(super) fn is_in_progress(&mut self, frame: &Frame, beginning: &Beginning) -> bool {
        let (follower, best) = (&beginning.follower, beginning.follower.beam.best());
        let is_plain = beginning.misfit == 0.0 && !beginning.is_late && !follower.has_low_view();
        if is_plain || !follower.start().is_usual() {
            return false;
        }
        let grid = follower.observer.grid();
        let probes = Probes::of_board(&frame.picture, &grid);
        let is_same = |old: &Probes| probes.changed_fraction(old) < MAX_CHANGE_WHEN_STILL;
        let sees_other = || {
            let seen = Sighting::new(&frame.picture, &grid, &Default::default(), false);
            let board = best.setup.orientation.board(&best.shown);
            // Moves that were inferred from a low view need more support.
            seen.refutes(&board)
                || (beginning.is_late && follower.has_low_view() && !seen.confirms(&board))
        };
        let is_refuted = self.joining.refuted.as_ref().is_some_and(is_same) || sees_other();
        self.joining.refuted = is_refuted.then_some(probes);
        is_refuted
    }

    /// Whether the board may show a game in progress that nothing follows.
    fn is_astray(&self) -> bool {
        let Some(current) = self.current() else {
            let may_join = self.options.start.is_usual() || !self.followers.is_empty();
            return may_join && !self.joining.awaits_start && !self.seems_to_resume();
        };
        let account = current.account();
        // After an illegal move the pieces are still known, and the first legal position begins a
        // sequel. A scan would change their kinds to make an ignored check legal.
        let awaits_sequel = !current.is_joined() && account.excursion().is_some();
        let is_unread = !account.is_followed() || (current.lost().is_some() && !awaits_sequel);
        let is_new_game = self
            .next
            .as_ref()
            .is_some_and(|(next, _)| next.follower.is_playing());
        !is_new_game && (current.is_out_of_sight() || (is_unread && !account.is_tidied()))
    }

    /// The board, if it is still and has changed since it was last scanned.
    fn board_to_scan(&mut self, frame: &Frame) -> Option<(Grid, Turns)> {
        let (grid, turns) = match self.current() {
            Some(current) if !current.is_out_of_sight() => (current.grid(), Turns::Any),
            Some(current) => {
                let others = &current.observer.neighbours;
                let is_own = |it: &&Grid| others.iter().all(|other| !is_same_board(it, other));
                (*in_front(&self.found_boards).find(is_own)?, Turns::Any)
            }
            None if self.options.corners.is_some() && self.followers.is_empty() => {
                (self.idle_board?, Turns::AsGiven)
            }
            None => (self.idle_board?, Turns::Any),
        };
        let in_sight = self.current().filter(|it| !it.is_out_of_sight());
        // A recording may begin a moment before a move, so its first frame is worth a try.
        let is_first = self.followers.is_empty() && !self.joining.timer.has_checked();
        let is_still = is_first || in_sight.is_some_and(|it| it.observer.is_still());
        self.joining
            .timer
            .is_due(frame, &grid, is_still)
            .then_some((grid, turns))
    }

    fn candidate(&self, frame: &Frame, grid: &Grid, turns: Turns) -> Option<Candidate> {
        let last = self.followers.last();
        let is_swapped =
            last.is_some_and(|it| it.beam.best().setup.orientation.has_colours_swapped);
        let white_is_darker = self.options.white_is_darker != is_swapped;
        let seen = Sighting::new(
            &frame.picture,
            grid,
            &self.known_set.examples(),
            white_is_darker,
        );
        let last_game = self.games.last().or(self.offered_game());
        let mut candidate = Candidate::new(frame, &seen, turns, last_game)?;
        let others = last.map_or(&self.found_boards, |it| &it.observer.neighbours);
        candidate.beginning = candidate.beginning.among(others);
        Some(candidate)
    }

    /// Makes the candidate a game, if somebody has played on it.
    pub(super) fn begin_joined(
        &mut self,
        frame: &Frame,
        is_last_frame: bool,
    ) -> Option<Vec<TrackerEvent>> {
        let has_result = self.games.last().is_some_and(|game| game.ending.is_some());
        let candidate = self.joining.candidate.take_if(|it| {
            let needed = match (has_result, is_last_frame && it.follows_gap) {
                (true, _) => PLIES_OF_PLAY_AFTER_A_RESULT,
                (false, true) => 1,
                (false, false) => PLIES_OF_PLAY,
            };
            it.plies_of_play(is_last_frame) >= needed
        })?;
        if candidate.has_gained_pieces(frame) {
            return None;
        }
        let mut events = self.give_up_resuming().unwrap_or_default();
        events.extend(
            self.begin_after_gap(candidate.beginning, candidate.follows_gap && !has_result),
        );
        Some(events)
    }

    /// Ends the last game, and begins its next part or another game.
    pub(super) fn begin_after_gap(
        &mut self,
        mut beginning: Beginning,
        is_same_game: bool,
    ) -> Vec<TrackerEvent> {
        let (is_open, mut events) = (self.current().is_some(), Vec::new());
        if let Some(last) = self
            .followers
            .last_mut()
            .filter(|_| is_open || is_same_game)
        {
            let illegal_move = last.lost().filter(|it| it.starts_with("illegal move"));
            let reason = illegal_move.unwrap_or_else(|| Gap::REASON.to_owned());
            if is_same_game || last.beam.best().ending().is_some() || !last.has_begun() {
                let reason = is_same_game.then_some(reason);
                last.gap = Some(Gap { reason });
            } else {
                last.beam.note_loss("the board went on to another game");
            }
            last.is_succeeded = true;
            events = self.report(self.followers.len(), false);
        }
        beginning.is_continuation = is_same_game;
        if beginning.follower.archive.get(0).is_some() {
            beginning.follower.make_room_for_earlier_moves();
        }
        events.extend(self.begin(beginning));
        events
    }
}
