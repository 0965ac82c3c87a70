//! When a game begins: the first pieces in place, a better first picture, the pieces set up again.

use shakmaty::{Chess, Position};

use super::Tracker;
use crate::decoder::{Event, STRAINED};
use crate::placement::differing;
use crate::tracking::event::changes;
use crate::tracking::follower::{Follower, Outcome, PAUSE};
use crate::tracking::setup::{Beginning, in_front, is_same_board, resembles};
use crate::tracking::{CommandError, TrackerEvent};
use crate::vision::{Grid, Probes, Turns};
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Game, Start};

/// Seconds between looks at a video in which no game is being followed.
const LOOK_INTERVAL: f64 = 0.39;
/// A frame in which this share has changed since the last look is another scene, and gets its own.
const SCENE_CUT: f32 = 0.6;
/// A game of up to this many plies may still turn out to have been misread from its first picture.
const YOUNG_PLIES: usize = 2;
/// Nothing has moved yet if that leads every other hypothesis by this much.
const UNTOUCHED_LEAD: f32 = 10.0;
/// Seconds that the shortest game takes, with setting the pieces up again.
const BRIEFEST_GAME: f64 = 5.0;
/// Pieces that show this many times better than in the first picture were not all there then.
const MUCH_PLAINER: f32 = 1.25;
/// The games whose pictures are kept. Older ones can be corrected, but are not read again.
const GAMES_WITH_PICTURES: usize = 2;

impl Tracker {
    pub(super) fn is_time_to_look(&mut self, frame: &Frame) -> bool {
        let probes = Probes::of_picture(&frame.picture);
        let is_cut = self
            .last_probes
            .as_ref()
            .is_some_and(|old| probes.changed_fraction(old) > SCENE_CUT);
        let is_time =
            frame.kind == FrameKind::Photo || is_cut || frame.at - self.last_look >= LOOK_INTERVAL;
        if is_time {
            (self.last_look, self.last_probes) = (frame.at, Some(probes));
        }
        is_time
    }

    /// The positions that a game may start from. Someone who entered one may yet set up the usual
    /// start, which Chess960 looks like.
    fn starts(&self) -> Vec<Start> {
        let own = &self.options.start;
        let usual = (!own.is_usual() && !own.is_chess960()).then(Start::default);
        std::iter::once(own.clone()).chain(usual).collect()
    }

    /// The boards to try, and which of their corners may be a1.
    pub(super) fn boards(&self, frame: &Frame) -> (Vec<Grid>, Turns) {
        match (self.options.corners, self.followers.last()) {
            (None, _) => self.searched_boards(frame),
            (Some(_), Some(last)) if last.has_begun() && !self.has_new_corners => {
                (vec![last.observer.grid()], Turns::Any)
            }
            (Some(corners), _) => (vec![Grid::from_corners(corners)], Turns::AsGiven),
        }
    }

    /// Whether what passes for a start is only the last game, closed after a few moves.
    fn is_left_standing(&self, beginning: &Beginning) -> bool {
        let (new, last) = (&beginning.follower, self.followers.last());
        let played = last.filter(|last| last.has_begun());
        played
            .zip(new.archive.first())
            .is_some_and(|(last, first)| {
                !resembles(
                    &first.evidence,
                    &new.start(),
                    &last
                        .beam
                        .best()
                        .setup
                        .orientation
                        .board(last.beam.best().line.position().board()),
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
        self.found_boards.clone_from(&grids);
        let on_board = |grid: &Grid| {
            let mut best: Option<Beginning> = None;
            for start in self.starts() {
                if best.as_ref().is_some_and(|best| {
                    best.misfit <= Event::Move.cost() && best.follower.beam.best().line.len() == 0
                }) {
                    break;
                }
                let found = self.beginning(frame, grid, &start, turns);
                // The usual start has to stand as it is, or it would pass for an entered opening.
                let is_own = start == self.options.start;
                let found = found.map(|found| {
                    if is_first && is_own {
                        found.caught_up()
                    } else {
                        found
                    }
                });
                let allowed = best
                    .as_ref()
                    .map_or(f32::INFINITY, |best| best.misfit - Event::Move.cost())
                    .min(if is_own { f32::INFINITY } else { STRAINED });
                best = found.filter(|found| found.misfit < allowed).or(best);
            }
            best
        };
        let beginning = in_front(&grids)
            .filter_map(on_board)
            .filter(|beginning| beginning.is_set_up() && !self.is_left_standing(beginning))
            .find(|beginning| !self.standing_tracker.objects_to(&beginning.follower));
        beginning
            .filter(|beginning| !self.is_in_progress(frame, beginning))
            .map(|beginning| self.begin(beginning.among(&grids)))
            .unwrap_or_default()
    }

    /// Learns the board again while the game is young, if this picture shows the start better than
    /// the first did: a hand may have been in that one, or a piece missing.
    pub(super) fn begin_better(&mut self, frame: &Frame) -> Option<()> {
        let follower = self
            .current()
            .filter(|_| !self.has_resumed || self.followers.len() > 1)?;
        let best = follower.beam.best();
        let is_untouched =
            follower.is_in_step()
                && follower.beam.hypotheses().iter().all(|it| {
                    (it.game().len() == 0 && it.is_at_rest()) || it.cost > UNTOUCHED_LEAD
                });
        let is_provisional = (self.first_misfit > 0.0 || !follower.is_in_step())
            && best.game().len() <= YOUNG_PLIES
            && best.game().vouched_part().len() == 0;
        // Where a hand was in the first picture, the bare board passes for one that never moves.
        let has_hand = follower.archive.get(follower.archive.latest())?.hand.any()
            && (follower.observer.has_arm() || self.first_misfit == 0.0);
        let is_sequel = follower.archive.get(0).is_none();
        if has_hand
            || is_sequel
            || !(is_untouched || is_provisional)
            || !self.is_time_to_look(frame)
        {
            return None;
        }
        let follower = self.current()?;
        let turns = if self.options.corners.or(self.options.remembered).is_some() {
            Turns::AsGiven
        } else {
            Turns::Any
        };
        let found =
            self.beginning_as_turned(frame, &follower.observer.grid(), &follower.start(), turns)?;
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
        let mut found = is_better.then(|| found.among(&follower.observer.neighbours))?;
        if follower.beam.best().setup.is_learnt_mirrored {
            found.follower.beam.note_mirror();
        }
        (
            *self.followers.last_mut()?,
            self.first_misfit,
            self.first_support,
        ) = (found.follower, found.misfit, found.support);
        self.standing_tracker = Default::default();
        Some(())
    }

    /// Whether the board has just come to rest with pieces that could not be followed. It then gets a
    /// fresh look, since what was learnt of it may hide a new game.
    fn is_new_pause_in_disorder(&mut self, frame: &Frame) -> bool {
        let is_pause = self.current().is_some_and(|it| {
            !it.account().is_followed()
                && it.has_begun()
                && it.observer.still_for(frame.at) >= PAUSE
        });
        let was_pause = std::mem::replace(&mut self.is_pause_in_disorder, is_pause);
        is_pause && !was_pause && self.next.is_none()
    }

    /// Checks whether the pieces have been set up again.
    pub(super) fn look_for_new_game(&mut self, frame: &Frame, outcome: Outcome) -> Option<()> {
        let is_gone = outcome == Outcome::NoBoard
            && self.current()?.is_out_of_sight()
            && self.is_time_to_look(frame);
        let is_read = matches!(outcome, Outcome::Explained | Outcome::Unexplained);
        let is_due = is_read
            && (self.current()?.observer.is_still()
                || outcome == Outcome::Explained
                || self.is_time_to_look(frame));
        let is_pause = self.is_new_pause_in_disorder(frame);
        let searched = is_gone.then(|| {
            let (grids, turns) = self.boards(frame);
            self.found_boards = grids;
            turns
        });
        let follower = self.current()?;
        let best = follower.beam.best();
        let mut starts = self.starts();
        let is_back = outcome == Outcome::Explained
            && best.line.len() <= YOUNG_PLIES
            && best.line.shared_len(best.game()) == 0;
        let (grids, turns) = if let Some(turns) = searched {
            (self.found_boards.clone(), turns)
        } else if is_pause {
            (vec![follower.observer.grid()], Turns::Any)
        } else if is_due && best.game().len() > 0 && (is_back || outcome == Outcome::Unexplained) {
            let latest = follower.archive.get(follower.archive.latest())?;
            let position = best.setup.orientation.board(best.line.position().board());
            // A board is not learnt from under a hand that is at work.
            let is_clear = latest.hand.is_empty() || !follower.observer.has_arm();
            starts.retain(|start| is_clear && resembles(&latest.evidence, start, &position));
            (vec![follower.observer.grid()], Turns::Any)
        } else {
            return None;
        };
        // A game's own first moves must not pass for a new game, so a young one asks for a closer fit.
        let is_far = differing(
            best.game().position().board(),
            best.setup.start.position().board(),
        )
        .count()
            > 4 * YOUNG_PLIES;
        let allowed =
            self.first_misfit.min(STRAINED) + if is_far { STRAINED } else { Event::Move.cost() };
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
        may_follow_gap: bool,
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
            .find_map(|grid| self.beginning_as_turned(&frame, grid, position, turns));
        let beginning = beginning.ok_or(CommandError::NoPieces)?;
        let pieces = |position: &Chess| position.board().occupied().count();
        let follows_gap = self.games.last().is_some_and(|game| {
            let is_unfinished = game.ending.is_none() && !game.plies.is_empty();
            is_unfinished && pieces(position.position()) <= pieces(&game.position())
        });
        Ok(if may_follow_gap && follows_gap && !position.is_usual() {
            self.begin_after_gap(beginning, true)
        } else {
            self.begin(beginning)
        })
    }

    /// Starts a record for play that has gone on where the game's own record cannot.
    pub(super) fn begin_sequel(
        &mut self,
        frame: &Frame,
        is_last_frame: bool,
    ) -> Option<Vec<TrackerEvent>> {
        let last = self
            .followers
            .last_mut()
            .filter(|last| !last.is_closed && self.next.is_none())?;
        let follower = last.sequel(frame, is_last_frame)?;
        let is_continuation =
            last.beam.best().excursion().is_some() && !follower.start().is_usual();
        Some(self.begin(Beginning {
            follower,
            misfit: 0.0,
            support: self.first_support,
            is_late: false,
            is_continuation,
        }))
    }

    pub(super) fn begin(&mut self, mut beginning: Beginning) -> Vec<TrackerEvent> {
        // What was read from a board that was still being set up is no game.
        let began = |follower: &Follower| follower.archive.first().and_then(|first| first.at);
        let was_brief = !self.has_resumed
            && self
                .followers
                .last()
                .and_then(began)
                .zip(began(&beginning.follower))
                .is_some_and(|(old, new)| new - old < BRIEFEST_GAME);
        let was_premature = self.first_misfit > STRAINED
            || self.began_late
            || beginning.support > MUCH_PLAINER * self.first_support;
        let is_no_game = |last: &Follower| {
            let sure = last
                .game()
                .plies
                .iter()
                .filter(|ply| ply.doubt.is_none())
                .count();
            let (game, best) = (last.game(), last.beam.best());
            let is_empty = !last.has_begun() && game.lost.is_none();
            let is_taken_back = game.plies.len() <= YOUNG_PLIES
                && (game.ending, &game.lost) == (None, &None)
                && !(last.is_closed || last.may_have_gone_on())
                && best.game().vouched_part().len() == 0
                && best.setup.is(&beginning.follower.beam.best().setup);
            is_empty
                || is_taken_back
                || ((was_premature || was_brief)
                    && !last.is_closed
                    && !beginning.is_continuation
                    && sure <= YOUNG_PLIES
                    && last.beam.best().game().vouched_part().len() == 0)
        };
        let mut events = Vec::new();
        if self.followers.last().is_some_and(is_no_game) {
            self.followers.pop();
            let struck = self.games.pop().unwrap_or_default();
            events = changes(self.games.len() + 1, &struck, &Game::default(), false);
            // A part that takes the place of another keeps its number.
            let is_in_place = std::mem::take(&mut beginning.is_continuation);
            beginning.follower.joined.part = struck.part().filter(|_| is_in_place);
        }
        self.clock_tracker
            .begin(self.followers.len(), &beginning.follower);
        events.extend(self.close());
        if let Some(before) = self.games.last().filter(|_| beginning.is_continuation) {
            beginning.follower.joined.part = Some(before.part().unwrap_or(1) + 1);
            self.clock_tracker.carry_over(before, &beginning.follower);
        }
        (self.first_misfit, self.first_support, self.idle_board) =
            (beginning.misfit, beginning.support, None);
        self.followers
            .last_mut()
            .into_iter()
            .for_each(Follower::compact);
        self.followers.push(beginning.follower);
        self.games.push(Game::default());
        (self.began_late, self.pictures_kept) = (beginning.is_late, 0);
        (self.has_new_corners, self.standing_tracker, self.joining) = Default::default();
        self.use_masks();
        if let Some(old) = self.followers.iter_mut().nth_back(GAMES_WITH_PICTURES) {
            old.release_pictures();
        }
        events.extend(self.report(self.followers.len(), false));
        events
    }
}
