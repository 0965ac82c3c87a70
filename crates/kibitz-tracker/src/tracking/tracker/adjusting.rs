//! Options that change while a tracker runs, and corners remembered from another day.

use shakmaty::Position;

use super::Tracker;
use crate::decoder::{STRAINED, Setup};
use crate::tracking::setup::{Beginning, boards};
use crate::tracking::{Inspection, TrackerEvent, TrackerOptions};
use crate::vision::{Grid, Turns};
use kibitz_capture::Frame;
use kibitz_game::Start;

/// A board whose corners are all within this many squares of the remembered ones has not moved.
const UNMOVED: f64 = 0.7;
/// The logarithm of a ratio of brightness that no change of light gives two sides' pieces.
const CLEAR_LEAD: f32 = 0.35;

impl Tracker {
    /// Goes on with other options. A game that has moves is kept: masks and the board's place
    /// change at once, and the start, the turn and the mirror from the next game on.
    pub fn set_options(&mut self, options: TrackerOptions) -> Vec<TrackerEvent> {
        let mut events = Vec::new();
        let old = std::mem::replace(&mut self.options, options);
        let new = &self.options;
        let is_placed_anew = (old.corners, old.remembered, old.mirrored)
            != (new.corners, new.remembered, new.mirrored);
        self.has_new_corners |= is_placed_anew;
        if is_placed_anew || old.start != new.start {
            (self.next, self.last_look) = (None, f64::MIN);
            match self.followers.last_mut().filter(|last| !last.is_closed) {
                Some(follower) if follower.has_begun() => {
                    if let Some(corners) = new.corners.filter(|_| old.corners != new.corners) {
                        let place =
                            Grid::from_corners(corners).facing_like(&follower.observer.grid());
                        follower.observer.move_to(place);
                    }
                }
                Some(_) => {
                    self.followers.pop();
                    self.games.pop();
                    self.standing_tracker = Default::default();
                }
                None => {}
            }
            // A source that has ended, or shows a photo, brings no frame to begin from.
            if let Some(frame) = self.last_frame.clone().filter(|_| self.current().is_none()) {
                events = self.await_pieces(&frame);
            }
        }
        self.use_masks();
        events
    }

    /// What was seen of the last move on the board.
    pub fn inspection(&self) -> Option<Inspection> {
        self.followers.last()?.inspection()
    }

    /// Brings the games being followed into line with the options' masks.
    pub(super) fn use_masks(&mut self) {
        let next = self.next.as_mut().map(|(next, _)| &mut next.follower);
        for follower in self.followers.last_mut().into_iter().chain(next) {
            follower.use_masks(&self.options);
        }
        let ranges = self.current().and_then(|last| last.colouring.ranges());
        if let Some(Err(why)) = ranges.filter(|_| !self.has_warned_of_colours) {
            tracing::warn!("{why}");
            self.has_warned_of_colours = true;
        }
    }

    /// The boards that a search finds. One that lies where the corners are remembered is turned
    /// as they are; and if none is found, those corners are worth a try.
    pub(super) fn searched_boards(&self, frame: &Frame) -> (Vec<Grid>, Turns) {
        let mut found = boards(&frame.picture, &self.options);
        let Some(remembered) = self.options.remembered.map(Grid::from_corners) else {
            return (found, Turns::Any);
        };
        let reach = UNMOVED * remembered.area().sqrt() / 8.0;
        let mut turned = found.iter().map(|grid| grid.facing_like(&remembered));
        match turned.find(|grid| grid.distance_to(&remembered) < reach) {
            Some(unmoved) => (vec![unmoved], Turns::AsGiven),
            None if found.is_empty() => (vec![remembered], Turns::AsGiven),
            None => {
                found.push(remembered);
                (found, Turns::Any)
            }
        }
    }

    /// The game that may begin on a board, with the brighter pieces as White's if it may be turned.
    pub(super) fn beginning_as_turned(
        &self,
        frame: &Frame,
        grid: &Grid,
        start: &Start,
        turns: Turns,
    ) -> Option<Beginning> {
        let options = &self.options;
        let is_oriented = options.mirrored
            || options.corners.is_some()
            || (options.remembered.is_some() && turns == Turns::AsGiven);
        Beginning::new(frame, grid, start, turns, is_oriented)
    }

    /// The game that may begin on a board, turned as the options and the pieces say.
    pub(super) fn beginning(
        &self,
        frame: &Frame,
        grid: &Grid,
        start: &Start,
        turns: Turns,
    ) -> Option<Beginning> {
        let options = &self.options;
        let mut found = self.beginning_as_turned(frame, grid, start, turns);
        // A start that differs from its mirror image shows at once which of the two the picture is.
        let misfit = found.as_ref().map_or(f32::INFINITY, |found| found.misfit);
        let has_twin = Setup::all(start.position(), false)
            .iter()
            .any(|it| it.orientation.is_mirrored && !it.orientation.has_colours_swapped);
        if turns == Turns::Any && !has_twin && misfit > STRAINED {
            let mirrored = self.beginning_as_turned(frame, &grid.mirrored(), start, turns);
            if let Some(mut mirrored) =
                mirrored.filter(|it| it.misfit < 0.25 * misfit.min(4.0 * STRAINED))
            {
                mirrored.follower.beam.note_mirror();
                found = Some(mirrored);
            }
        }
        let is_remembered = options.corners.is_none() && options.remembered.is_some();
        let (found, least_lead) = match turns {
            // The brighter pieces have been taken for White's.
            Turns::Any if options.white_is_darker => (found?, 0.0),
            Turns::AsGiven if is_remembered => match found {
                Some(found) if found.is_set_up() => (found, CLEAR_LEAD),
                _ => return self.beginning(frame, grid, start, Turns::Any),
            },
            _ => return found,
        };
        let first = &found.follower.archive.first()?.evidence;
        let sign = if options.white_is_darker { 1.0 } else { -1.0 };
        let is_turned_round = sign * first.white_lead(start.position().board()) > least_lead;
        let round = || {
            self.beginning_as_turned(
                frame,
                &found.follower.observer.grid().turned(2),
                start,
                Turns::AsGiven,
            )
        };
        // Where the two sides stand differently, that has told the turn already.
        let fits = |turned: &Beginning| turned.misfit <= found.misfit + STRAINED;
        is_turned_round
            .then(round)
            .flatten()
            .filter(fits)
            .or(Some(found))
    }
}
