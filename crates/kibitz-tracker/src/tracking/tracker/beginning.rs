//! When a game begins: the first pieces in place, a better first picture, the pieces set up again.

use shakmaty::Position;

use super::Tracker;
use crate::tracking::event::changes;
use crate::tracking::follower::{Follower, Outcome};
use crate::tracking::setup::{Beginning, in_front, is_same_board, resembles};
use crate::tracking::{CommandError, TrackerEvent, costs};
use crate::vision::{Grid, Turns, differing};
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Game, Start};

/// Seconds between looks at a video in which no game is being followed.
const LOOK_INTERVAL: f64 = 0.39;
/// A game of up to this many plies may still turn out to have been misread from its first picture.
const YOUNG_PLIES: usize = 2;
/// Seconds that the shortest game takes, with setting the pieces up again.
const BRIEFEST_GAME: f64 = 5.0;
/// Pieces that show this many times better than in the first picture were not all there then.
const MUCH_PLAINER: f32 = 1.25;
/// The games whose pictures are kept. Older ones can be corrected, but are not read again.
const GAMES_WITH_PICTURES: usize = 2;

impl Tracker {
    pub(super) fn is_time_to_look(&mut self, frame: &Frame) -> bool {
        let is_time = frame.kind == FrameKind::Photo || frame.at - self.last_look >= LOOK_INTERVAL;
        if is_time {
            self.last_look = frame.at;
        }
        is_time
    }

    /// The boards to try, and which of their corners may be a1.
    pub(super) fn boards(&self, frame: &Frame) -> (Vec<Grid>, Turns) {
        match (self.options.corners, self.followers.last()) {
            (None, _) => self.searched_boards(frame),
            (Some(_), Some(last)) if last.has_begun() && !self.has_new_corners => {
                (vec![last.grid()], Turns::Any)
            }
            (Some(corners), _) => (vec![Grid::from_corners(corners)], Turns::AsGiven),
        }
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

    pub(super) fn await_pieces(&mut self, frame: &Frame) -> Vec<TrackerEvent> {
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
            .filter(|beginning| beginning.is_set_up() && !self.is_left_standing(beginning))
            .find(|beginning| !self.lookout.objects_to(&beginning.follower));
        beginning
            .map(|beginning| self.begin(beginning.among(&grids)))
            .unwrap_or_default()
    }

    /// Learns the board again while the game is young, if this picture shows the start better than
    /// the first did: a hand may have been in that one, or a piece missing.
    pub(super) fn begin_better(&mut self, frame: &Frame) -> Option<()> {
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
        self.lookout = Default::default();
        Some(())
    }

    /// Checks whether the pieces have been set up again.
    pub(super) fn look_for_new_game(&mut self, frame: &Frame, outcome: Outcome) -> Option<()> {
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
    pub(super) fn begin_from(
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

    pub(super) fn begin(&mut self, beginning: Beginning) -> Vec<TrackerEvent> {
        // What was read from a board that was still being set up is no game.
        let began = |follower: &Follower| follower.archive.get(0).and_then(|first| first.at);
        let was_brief = !self.has_resumed
            && (self
                .followers
                .last()
                .and_then(began)
                .zip(began(&beginning.follower)))
            .is_some_and(|(old, new)| new - old < BRIEFEST_GAME);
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
                || ((was_premature || (was_brief && sure == 0))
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
        self.followers
            .last_mut()
            .into_iter()
            .for_each(Follower::compact);
        self.followers.push(beginning.follower);
        self.games.push(Game::default());
        (self.has_new_corners, self.lookout) = Default::default();
        self.use_masks();
        if let Some(old) = self.followers.iter_mut().nth_back(GAMES_WITH_PICTURES) {
            old.archive.clear();
        }
        events.extend(self.report(self.followers.len(), false));
        events
    }
}
