//! A whole evening on one board: waiting for the pieces, one game after another, corrections.

mod adjusting;
mod resuming;
mod saving;

use std::sync::Arc;

use shakmaty::Position;

use super::event::changes;
use super::follower::{Follower, Outcome};
use super::setup::{Beginning, in_front, is_same_board, resembles};
use super::timing::{ClockInput, ClockState, Timekeeper};
use super::{CommandError, Correction, MovePictures, Status, TrackerEvent, TrackerOptions, costs};
use crate::capture::{Frame, FrameKind};
use crate::game::{Game, Reason, Start};
use crate::vision::{Grid, Masks, Turns, differing};

/// Seconds between looks at a video in which no game is being followed.
const LOOK_INTERVAL: f64 = 0.39;
/// Seconds for which the starting position has to stand before it ends the game before it.
const NEW_GAME_AFTER: f64 = 1.99;
/// A game of up to this many plies may still turn out to have been misread from its first picture.
const YOUNG_PLIES: usize = 2;
/// Pieces that show this many times better than in the first picture were not all there then.
const MUCH_PLAINER: f32 = 1.25;
/// The games whose pictures are kept. Older ones can be corrected, but are not read again.
const GAMES_WITH_PICTURES: usize = 2;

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
    /// A new game that the board seems to be set up for, and since when.
    next: Option<(Beginning, f64)>,
    /// The board, while no game is followed on it.
    idle_board: Option<Grid>,
    last_look: f64,
    last_frame: Option<Frame>,
    /// Whether the options have placed the board anew since the last game began.
    has_new_corners: bool,
    has_warned_of_colours: bool,
    timekeeper: Timekeeper,
}

impl Tracker {
    /// A tracker that has seen nothing yet.
    pub fn new(options: TrackerOptions) -> Self {
        Self {
            timekeeper: Timekeeper::new(options.time_control.clone()),
            options,
            followers: Vec::new(),
            games: Vec::new(),
            unfinished: None,
            has_resumed: false,
            first_misfit: 0.0,
            first_support: 0.0,
            next: None,
            idle_board: None,
            last_look: f64::NEG_INFINITY,
            last_frame: None,
            has_new_corners: false,
            has_warned_of_colours: false,
        }
    }

    /// Takes the next frame.
    pub fn see(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
        self.timekeeper.advance(frame);
        let mut events = self.follow(frame);
        if let (Some(follower), Some(game)) = (self.followers.last(), self.games.last())
            && !follower.is_closed
            && self.timekeeper.watch(follower, game)
        {
            events.extend(self.report(self.followers.len(), false));
        }
        events
    }

    /// Takes what was done to the clock at a stamp, in order with the frames.
    pub fn operate_clock(&mut self, at: f64, input: &ClockInput) -> Vec<TrackerEvent> {
        let newest = self.followers.last_mut().zip(self.games.last());
        self.timekeeper.take(at, input, newest);
        match self.followers.len() {
            0 => Vec::new(),
            game => self.report(game, false),
        }
    }

    /// The newest game's clock. Photos have none.
    pub fn clock(&self) -> Option<&Arc<ClockState>> {
        self.timekeeper.state()
    }

    fn follow(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
        self.last_frame = Some(frame.clone());
        self.use_masks();
        if self.current().is_none() {
            let resumed = self.try_resuming(frame);
            return resumed.unwrap_or_else(|| self.await_pieces(frame));
        }
        let finder = self.options.finder;
        if let Some((next, since)) = &mut self.next {
            next.follower.see(frame, finder);
            let is_quiet = next.follower.trouble.is_none() && !next.follower.is_out_of_sight();
            let has_stood = frame.kind == FrameKind::Video && frame.at - *since >= NEW_GAME_AFTER;
            if is_quiet {
                let begins = has_stood || next.follower.has_begun();
                let next = self.next.take_if(|_| begins);
                return next.map(|(next, _)| self.begin(next)).unwrap_or_default();
            }
        }
        let Some(follower) = self.followers.last_mut() else {
            return Vec::new();
        };
        let outcome = follower.see(frame, finder);
        if outcome == Outcome::Explained {
            self.next = None;
        }
        if matches!(outcome, Outcome::Explained | Outcome::Unexplained) {
            self.begin_better(frame);
        }
        self.look_for_new_game(frame, outcome);
        match outcome {
            Outcome::Explained | Outcome::Unexplained => self.report(self.followers.len(), false),
            Outcome::Nothing | Outcome::NoBoard => Vec::new(),
        }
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
            (Correction::NewGame, _) if is_last => return Ok(self.close()),
            (Correction::NewGame, _) => return Ok(Vec::new()),
            (Correction::SetPosition(position), follower) => {
                if !follower.is_some_and(|follower| follower.bridge_to(position)) {
                    return self.begin_from(position, is_last);
                }
            }
            (_, None) => return Err(CommandError::NoSuchGame(game)),
            (Correction::TakeBack, Some(follower)) => {
                follower.take_back()?;
                self.timekeeper.is_taking_back = true;
            }
            (Correction::Play(uci), Some(follower)) => follower.append(&[*uci])?,
            (Correction::Replace { ply, moves }, Some(follower)) => {
                follower.rewrite(*ply, moves, true)?
            }
            (Correction::Insert { ply, moves }, Some(follower)) => {
                follower.rewrite(*ply, moves, false)?
            }
            (Correction::SetResult(result), Some(follower)) => follower.set_result(*result),
            (Correction::PromoteVariation(index), Some(follower)) => {
                follower.promote_variation(*index)?
            }
        }
        Ok(self.report(game, false))
    }

    /// Says that no more frames will come. Corrections still work.
    pub fn finish(&mut self) -> Vec<TrackerEvent> {
        // Pieces that were set up again, and never moved, are no game.
        let is_idle = |follower: &Follower| !follower.has_begun() && follower.trouble.is_none();
        if self.followers.len() > 1 && self.current().is_some_and(is_idle) {
            self.followers.pop();
            self.games.pop();
            self.timekeeper.truncate(self.games.len());
        }
        self.close()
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
            (Some(follower), _) => match self.games.last().and_then(|game| game.ending) {
                Some(ending) if ending.reason == Reason::Flag => Status::Ended(ending),
                _ => follower.status(),
            },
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

    /// The white and the black pieces' masks in the last calm picture, White at the bottom.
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

    fn is_time_to_look(&mut self, frame: &Frame) -> bool {
        let is_time = frame.kind == FrameKind::Photo || frame.at - self.last_look >= LOOK_INTERVAL;
        if is_time {
            self.last_look = frame.at;
        }
        is_time
    }

    /// The boards to try, and which of their corners may be a1.
    fn boards(&self, frame: &Frame) -> (Vec<Grid>, Turns) {
        match (self.options.corners, self.followers.last()) {
            (None, _) => self.searched_boards(frame),
            (Some(_), Some(last)) if last.has_begun() && !self.has_new_corners => {
                (vec![last.grid()], Turns::Any)
            }
            (Some(corners), _) => (vec![Grid::from_corners(corners)], Turns::AsGiven),
        }
    }

    fn await_pieces(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
        if !self.is_time_to_look(frame) {
            return Vec::new();
        }
        let (grids, turns) = self.boards(frame);
        let is_first = self.followers.is_empty();
        self.idle_board = in_front(&grids).next().copied();
        let beginning = in_front(&grids)
            .filter_map(|grid| self.beginning(frame, grid, &self.options.start, turns))
            .map(|beginning| {
                if is_first {
                    beginning.caught_up()
                } else {
                    beginning
                }
            })
            .find(|beginning| beginning.is_set_up() && !self.is_left_standing(beginning));
        beginning
            .map(|beginning| self.begin(beginning.among(&grids)))
            .unwrap_or_default()
    }

    /// Whether what passes for a start is only the last game, closed after a few moves.
    fn is_left_standing(&self, beginning: &Beginning) -> bool {
        let (new, last) = (&beginning.follower, self.followers.last());
        let played = last.filter(|last| last.has_begun());
        played.zip(new.archive.get(0)).is_some_and(|(last, first)| {
            !resembles(
                &first.evidence,
                &new.start,
                last.beam.best().line.position().board(),
            )
        })
    }

    /// Learns the board again while the game is young, if this picture shows the start better than
    /// the first did: a hand may have been in that one, or a piece missing.
    fn begin_better(&mut self, frame: &Frame) -> Option<()> {
        let follower = self.current()?;
        let (best, stories) = (follower.beam.best(), follower.beam.stories());
        let is_untouched = stories
            .iter()
            .all(|story| story.game().len() == 0 || story.cost > costs::CONCEIVABLE);
        let is_provisional = (self.first_misfit > 0.0 || follower.trouble.is_some())
            && best.game().len() <= YOUNG_PLIES
            && !best.game().is_vouched();
        let has_hand = follower.archive.get(follower.archive.latest())?.has_hand;
        if has_hand || !(is_untouched || is_provisional) {
            return None;
        }
        let turns = if self.options.corners.or(self.options.remembered).is_some() {
            Turns::AsGiven
        } else {
            Turns::Any
        };
        let found = Beginning::new(frame, &follower.grid(), &follower.start, turns)?;
        let found = if is_untouched {
            found
        } else {
            found.caught_up()
        };
        let is_better = if is_untouched {
            found.misfit <= self.first_misfit
        } else {
            found.misfit < 0.25 * self.first_misfit
        };
        let is_better =
            is_better || (found.is_set_up() && found.support > MUCH_PLAINER * self.first_support);
        let found = is_better.then(|| found.among(&follower.observer.neighbours))?;
        (
            *self.followers.last_mut()?,
            self.first_misfit,
            self.first_support,
        ) = (found.follower, found.misfit, found.support);
        Some(())
    }

    /// Checks whether the pieces have been set up again.
    fn look_for_new_game(&mut self, frame: &Frame, outcome: Outcome) -> Option<()> {
        let is_gone = outcome == Outcome::NoBoard
            && self.current()?.is_out_of_sight()
            && self.is_time_to_look(frame);
        let follower = self.current()?;
        let best = follower.beam.best();
        let mut starts = vec![self.options.start.clone()];
        // After a study or an ending, an ordinary game may follow. Chess960 looks like one.
        if !self.options.start.is_usual() && !self.options.start.is_chess960() {
            starts.push(Start::default());
        }
        let is_back = outcome == Outcome::Explained
            && best.line.len() <= YOUNG_PLIES
            && best.line.shared_len(best.game()) == 0;
        let (grids, turns) = if is_gone {
            self.boards(frame)
        } else if best.game().len() > 0 && (is_back || outcome == Outcome::Unexplained) {
            let latest = &follower.archive.get(follower.archive.latest())?.evidence;
            starts.retain(|start| resembles(latest, start, best.line.position().board()));
            (vec![follower.grid()], Turns::Any)
        } else {
            return None;
        };
        // A game's own first moves must not pass for a new game, so a young one asks for a closer fit.
        let is_far = differing(
            best.game().position().board(),
            follower.start.position().board(),
        )
        .count()
            > 4 * YOUNG_PLIES;
        let allowed = self.first_misfit.min(costs::STRAINED)
            + if is_far { costs::STRAINED } else { costs::MOVE };
        let neighbours = &follower.observer.neighbours;
        let found = in_front(&grids)
            .filter(|grid| neighbours.iter().all(|other| !is_same_board(grid, other)))
            .flat_map(|grid| {
                starts
                    .iter()
                    .filter_map(|start| self.beginning(frame, grid, start, turns))
            })
            .map(|beginning| {
                if is_back && best.line.len() > 0 {
                    beginning.caught_up()
                } else {
                    beginning
                }
            })
            .find(|beginning| beginning.misfit <= allowed)?;
        self.next = Some((found.among(neighbours), frame.at));
        Some(())
    }

    /// Starts a record from a position that a person says stands on the board.
    fn begin_from(
        &mut self,
        position: &Start,
        is_last: bool,
    ) -> Result<Vec<TrackerEvent>, CommandError> {
        let frame = self
            .last_frame
            .clone()
            .filter(|_| is_last)
            .ok_or(CommandError::OutOfReach)?;
        let (grids, turns) = match self.followers.last().filter(|last| last.has_begun()) {
            Some(follower) => (vec![follower.grid()], Turns::AsGiven),
            None => self.boards(&frame),
        };
        let beginning = grids
            .iter()
            .find_map(|grid| Beginning::new(&frame, grid, position, turns));
        Ok(self.begin(beginning.ok_or(CommandError::NoPieces)?))
    }

    fn begin(&mut self, beginning: Beginning) -> Vec<TrackerEvent> {
        // What was read from a board that was still being set up is no game.
        let was_premature = self.first_misfit > costs::STRAINED
            || beginning.support > MUCH_PLAINER * self.first_support;
        let is_no_game = |last: &Follower| {
            let sure = last
                .game()
                .plies
                .iter()
                .filter(|ply| ply.doubt.is_none())
                .count();
            let is_empty = !last.has_begun() && last.game().lost.is_none();
            is_empty
                || (was_premature
                    && !last.is_closed
                    && sure <= YOUNG_PLIES
                    && !last.beam.best().game().is_vouched())
        };
        let mut events = Vec::new();
        if self.followers.last().is_some_and(is_no_game) {
            self.followers.pop();
            let struck = self.games.pop().unwrap_or_default();
            events = changes(self.games.len() + 1, &struck, &Game::default(), false);
        }
        self.timekeeper
            .begin(self.followers.len(), &beginning.follower);
        events.extend(self.close());
        (self.first_misfit, self.first_support, self.idle_board) =
            (beginning.misfit, beginning.support, None);
        self.followers.push(beginning.follower);
        self.games.push(Game::default());
        self.has_new_corners = false;
        self.use_masks();
        if let Some(old) = self.followers.iter_mut().nth_back(GAMES_WITH_PICTURES) {
            old.archive.clear();
        }
        events.extend(self.report(self.followers.len(), false));
        events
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
        follower.is_closed = true;
        self.last_look = f64::NEG_INFINITY;
        self.report(self.followers.len(), true)
    }

    /// Writes a game down anew, and tells what has changed.
    fn report(&mut self, game: usize, ends: bool) -> Vec<TrackerEvent> {
        let (follower, old) = (&mut self.followers[game - 1], &self.games[game - 1]);
        let new = self.timekeeper.transcribe(game, follower, old);
        let old = std::mem::replace(&mut self.games[game - 1], new);
        changes(game, &old, &self.games[game - 1], ends)
    }
}
