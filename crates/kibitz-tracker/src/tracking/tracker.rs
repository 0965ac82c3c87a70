//! A whole evening on one board: waiting for the pieces, one game after another, corrections.

mod adjusting;
mod beginning;
mod joining;
mod learning;
mod resuming;
mod saving;
mod standing;

use std::sync::Arc;

use super::event::changes;
use super::follower::{Follower, Outcome, with_moves};
use super::setup::Beginning;
use super::timing::{ClockInput, ClockState, ClockTracker};
use super::{
    CommandError, Correction, KnownSet, MovePictures, Status, TrackerEvent, TrackerOptions,
};
use crate::decoder::{Alternative, Tally};
use crate::vision::{Grid, Masks, Probes};
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Ending, Game};
use shakmaty::uci::UciMove;

/// Seconds for which the starting position has to stand before it ends the game before it.
const NEW_GAME_AFTER: f64 = 1.99;

/// Follows one board. The same inputs in the same order give the same events.
pub struct Tracker {
    options: TrackerOptions,
    /// One for each game. All but the last are closed.
    followers: Vec<Follower>,
    /// The games as they were last reported.
    games: Vec<Game>,
    /// A saved game that may become the first, and whether it has.
    unfinished: Option<resuming::Unfinished>,
    has_resumed: bool,
    /// How much the current game's first picture disagreed with its start.
    first_misfit: f32,
    /// How well the pieces showed in it.
    first_support: f32,
    /// Whether it took moves to explain it.
    began_late: bool,
    /// A new game that the board seems to be set up for, and since when.
    next: Option<(Beginning, f64)>,
    /// The board, while no game is followed on it.
    idle_board: Option<Grid>,
    /// All that the last search found.
    found_boards: Vec<Grid>,
    joining: joining::Joining,
    known_set: KnownSet,
    /// Whether that has grown since it was last asked for.
    has_learnt: bool,
    /// How many of its pictures are of the current game.
    pictures_kept: usize,
    /// When a board or a start was last looked for, and what the picture was like.
    last_look: f64,
    last_probes: Option<Probes>,
    last_frame: Option<Frame>,
    /// Whether the options have placed the board anew since the last game began.
    has_new_corners: bool,
    is_pause_in_disorder: bool,
    has_warned_of_colours: bool,
    clock_tracker: ClockTracker,
    standing_tracker: standing::StandingTracker,
}

impl Tracker {
    /// A tracker that has seen nothing yet.
    pub fn new(options: TrackerOptions) -> Self {
        Self {
            clock_tracker: ClockTracker::new(options.time_control.clone()),
            options,
            followers: Vec::new(),
            games: Vec::new(),
            unfinished: None,
            has_resumed: false,
            first_misfit: 0.0,
            first_support: 0.0,
            began_late: false,
            next: None,
            idle_board: None,
            found_boards: Vec::new(),
            joining: joining::Joining::default(),
            known_set: KnownSet::default(),
            has_learnt: false,
            pictures_kept: 0,
            last_look: f64::NEG_INFINITY,
            last_probes: None,
            last_frame: None,
            has_new_corners: false,
            is_pause_in_disorder: false,
            has_warned_of_colours: false,
            standing_tracker: standing::StandingTracker::default(),
        }
    }

    /// Takes the next frame.
    pub fn see(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
        self.clock_tracker.advance(frame);
        let mut events = self.follow(frame);
        events.extend(self.join(frame).unwrap_or_default());
        self.note_standing(frame);
        if let (Some(follower), Some(game)) = (self.followers.last(), self.games.last())
            && !follower.is_closed
            && (self.clock_tracker.watch(follower, game)
                || follower.lost().is_some() != game.lost.is_some())
        {
            events.extend(self.report(self.followers.len(), false));
        }
        events
    }

    /// Learns from the last frame. [`Self::see`] puts that off so as to answer sooner, and does it
    /// before the next frame if no one has called this.
    pub fn run_deferred_work(&mut self) {
        let next = self.next.as_mut().map(|(next, _)| &mut next.follower);
        self.followers
            .last_mut()
            .into_iter()
            .chain(next)
            .chain(self.joining.follower())
            .for_each(Follower::run_deferred_work);
    }

    /// Takes what was done to the clock at a stamp, in order with the frames.
    pub fn operate_clock(&mut self, at: f64, input: &ClockInput) -> Vec<TrackerEvent> {
        let newest = self.followers.last_mut().zip(self.games.last());
        self.clock_tracker.take(at, input, newest);
        match self.followers.len() {
            0 => Vec::new(),
            game => self.report(game, false),
        }
    }

    /// The newest game's clock. Photos have none.
    pub fn clock(&self) -> Option<&Arc<ClockState>> {
        self.clock_tracker.state()
    }

    /// The stamps of the presses and promotion keys that are now known to match no move, each once.
    /// `is_finished` says that no more frames will come.
    pub fn take_unmatched_keys(&mut self, is_finished: bool) -> Vec<f64> {
        self.clock_tracker.take_unmatched(is_finished)
    }

    fn follow(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
        self.last_frame = Some(frame.clone());
        self.use_masks();
        if self.current().is_none() {
            let resumed = self.try_resuming(frame);
            return resumed.unwrap_or_else(|| self.await_pieces(frame));
        }
        let finder = self.options.finder;
        let Some(follower) = self.followers.last_mut() else {
            return Vec::new();
        };
        let outcome = follower.see(frame, finder);
        if outcome == Outcome::Explained {
            follower.look_at_promotions(frame, &self.known_set);
        }
        let is_clear = outcome == Outcome::Explained && follower.shows_position_clearly();
        if is_clear {
            follower.look_again(frame, &self.known_set);
        }
        // What looked like a new game was a stray picture.
        if outcome == Outcome::Explained && follower.beam.best().played.is_none() {
            self.next = None;
        }
        if let Some((next, since)) = &mut self.next {
            next.follower.see(frame, finder);
            let has_stood = frame.kind == FrameKind::Video && frame.at - *since >= NEW_GAME_AFTER;
            if next.follower.is_playing() && !next.follower.is_out_of_sight() {
                let begins = (has_stood && next.follower.is_in_step()) || next.follower.has_begun();
                follower.is_succeeded = begins;
                if begins {
                    follower.beam.conclude();
                }
                let next = self.next.take_if(|_| begins);
                return next.map(|(next, _)| self.begin(next)).unwrap_or_default();
            }
            self.next.take_if(|_| outcome == Outcome::Explained);
        }
        if matches!(outcome, Outcome::Explained | Outcome::Unexplained) {
            self.begin_better(frame);
        }
        self.look_for_new_game(frame, outcome);
        if let Some(events) = self.begin_sequel(frame, false) {
            return events;
        }
        let events = match outcome {
            Outcome::Explained | Outcome::Unexplained => self.report(self.followers.len(), false),
            Outcome::Nothing | Outcome::NoBoard => Vec::new(),
        };
        if is_clear {
            self.learn_set(frame);
        }
        events
    }

    /// Takes a person's correction of a game, counted from 1.
    pub fn correct(
        &mut self,
        game: usize,
        correction: &Correction,
    ) -> Result<Vec<TrackerEvent>, CommandError> {
        let is_last = game >= self.followers.len();
        let follower = game
            .checked_sub(1)
            .and_then(|index| self.followers.get_mut(index));
        match (correction, follower) {
            (Correction::NewGame, _) if is_last => {
                self.joining = Default::default();
                self.joining.awaits_start = true;
                return Ok(self.close());
            }
            (Correction::NewGame, _) => return Ok(Vec::new()),
            (Correction::SetPosition(position) | Correction::GoOnFrom(position), follower) => {
                if !follower.is_some_and(|it| it.name_pieces(position) || it.bridge_to(position)) {
                    let may_follow_gap = matches!(correction, Correction::GoOnFrom(_));
                    return self.begin_from(position, is_last, may_follow_gap);
                }
            }
            (_, None) => return Err(CommandError::NoSuchGame(game)),
            (Correction::TakeBack, Some(follower)) => {
                follower.take_back()?;
                self.clock_tracker.is_taking_back = true;
            }
            (Correction::Play(uci), Some(follower)) => follower.append(&[*uci])?,
            (Correction::Replace { ply, moves }, Some(follower)) => {
                follower.rewrite(*ply, moves, true)?
            }
            (Correction::Insert { ply, moves }, Some(follower)) => {
                follower.rewrite(*ply, moves, false)?
            }
            (Correction::Prepend { .. }, Some(follower)) if follower.joined.part.is_some() => {
                return Err(CommandError::NoEarlierPart);
            }
            (Correction::Prepend { moves, are_guessed }, Some(follower)) => {
                follower.prepend(&with_moves(&Game::default(), moves, *are_guessed)?)?
            }
            (Correction::SetMoves(moves), Some(follower)) => follower.set_moves(moves)?,
            (Correction::SetResult(result), Some(follower)) => {
                follower.set_ending(result.map(Ending::entered))
            }
            (Correction::End(ending), Some(follower)) => follower.set_ending(Some(*ending)),
            (Correction::PromoteVariation(index), Some(follower)) => {
                follower.promote_variation(*index)?
            }
        }
        Ok(self.report(game, false))
    }

    /// Puts the part before a gap, with the missing moves at its end, before a game's own moves.
    pub fn prepend(
        &mut self,
        game: usize,
        beginning: &Game,
    ) -> Result<Vec<TrackerEvent>, CommandError> {
        let follower = game
            .checked_sub(1)
            .and_then(|it| self.followers.get_mut(it));
        follower
            .ok_or(CommandError::NoSuchGame(game))?
            .prepend(beginning)?;
        Ok(self.report(game, false))
    }

    /// Gives a part another number, after two earlier ones have become one.
    pub fn set_part(&mut self, game: usize, part: usize) {
        self.followers[game - 1].joined.part = Some(part);
        self.games[game - 1].set_part(Some(part));
    }

    /// Says that no more frames will come. Corrections still work.
    pub fn finish(&mut self) -> Vec<TrackerEvent> {
        let mut events = Vec::new();
        if let Some(frame) = self.last_frame.clone() {
            // A move may show in the very last frame alone.
            let next = self.next.as_mut().map(|(next, _)| &mut next.follower);
            let open = self
                .followers
                .last_mut()
                .filter(|last| !last.is_closed)
                .into_iter()
                .chain(next)
                .chain(self.joining.follower());
            let moving = open.filter(|it| {
                frame.kind == FrameKind::Video && (!it.observer.is_still() || it.observer.has_arm())
            });
            if moving.map(|it| it.observer.force_next_read()).count() > 0 {
                events = self.see(&frame);
            }
            events.extend(self.begin_sequel(&frame, true).unwrap_or_default());
            events.extend(self.begin_joined(&frame, true).unwrap_or_default());
        }
        events.extend(self.give_up_resuming().unwrap_or_default());
        // Pieces that were set up again, and never moved, are no game.
        let is_idle = |follower: &Follower| !follower.has_begun() && follower.is_playing();
        if self.followers.len() > 1 && self.current().is_some_and(is_idle) {
            self.followers.pop();
            self.games.pop();
            self.clock_tracker.truncate(self.games.len());
        }
        events.extend(self.close());
        events
    }

    /// The games that the decoder has weighed for the newest one, each with how much more it costs
    /// than the best and the difference in events that is part of that. Costs are fitted on these.
    pub fn alternatives(&self) -> Vec<(Vec<UciMove>, f32, Tally)> {
        let all = self.followers.last().into_iter().flat_map(|last| {
            let own = (last.beam.best().game().ucis_after(0), 0.0, Tally::default());
            let others = last.beam.alternatives().chain(last.beam.other_setups());
            let best = last.beam.best().game();
            let whole = move |it: &Alternative| {
                [it.line.ucis_after(0), best.ucis_after(it.rejoins_at)].concat()
            };
            std::iter::once(own).chain(others.map(move |it| (whole(&it), it.gap, it.tally)))
        });
        all.collect()
    }

    /// Every game so far, oldest first.
    pub fn games(&self) -> &[Game] {
        &self.games
    }

    /// What the tracker is doing.
    pub fn status(&self) -> Status {
        // Until another frame comes, a game that was closed is still what the board shows.
        match (
            self.current().or(self
                .followers
                .last()
                .filter(|_| self.last_look == f64::NEG_INFINITY)),
            self.idle_board,
        ) {
            (Some(follower), _) => follower.status(),
            (None, Some(_)) => Status::AwaitingPieces,
            (None, None) => Status::LookingForBoard,
        }
    }

    /// Where the board is in the newest frame.
    pub fn grid(&self) -> Option<Grid> {
        match self.followers.last() {
            Some(follower) if self.idle_board.is_none() => {
                (!follower.is_out_of_sight()).then(|| follower.grid())
            }
            _ => self.idle_board,
        }
    }

    /// The white and the black pieces' masks in the last picture read, White at the bottom.
    pub fn masks(&self) -> Option<Arc<Masks>> {
        self.followers.last().map(|follower| follower.masks.clone())
    }

    /// The pictures of one move, if they are kept. Games and plies count from 1.
    pub fn pictures(&self, game: usize, ply: usize) -> Option<MovePictures> {
        self.followers.get(game.checked_sub(1)?)?.pictures(ply)
    }

    /// The game that is being followed.
    fn current(&self) -> Option<&Follower> {
        self.followers.last().filter(|follower| !follower.is_closed)
    }

    fn close(&mut self) -> Vec<TrackerEvent> {
        self.next = None;
        let Some(follower) = self
            .followers
            .last_mut()
            .filter(|follower| !follower.is_closed)
        else {
            return Vec::new();
        };
        if !follower.is_succeeded && follower.account().is_cleared() {
            follower.beam.conclude();
        }
        follower.is_closed = true;
        self.last_look = f64::NEG_INFINITY;
        self.report(self.followers.len(), true)
    }

    /// Writes a game down anew, and tells what has changed.
    fn report(&mut self, game: usize, ends: bool) -> Vec<TrackerEvent> {
        let (follower, old) = (&mut self.followers[game - 1], &self.games[game - 1]);
        let new = self.clock_tracker.transcribe(game, follower, old);
        let old = std::mem::replace(&mut self.games[game - 1], new);
        changes(game, &old, &self.games[game - 1], ends)
    }
}
