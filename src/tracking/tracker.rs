//! The tracker's interface.

use std::sync::Arc;

use super::{CommandError, Correction, Status, TrackerEvent, TrackerOptions};
use crate::capture::{Frame, Picture};
use crate::game::Game;
use crate::vision::Grid;

/// The board before and after a move, White at the bottom, to judge a doubt by.
#[derive(Debug, Clone)]
pub struct MovePictures {
    /// The last calm picture before the move.
    pub before: Arc<Picture>,
    /// The picture on which it was read.
    pub after: Arc<Picture>,
}

/// Finds the board in one picture and tells White's side from the pieces.
pub fn locate(_picture: &Picture, options: &TrackerOptions) -> Option<Grid> {
    options.corners.map(Grid::from_corners)
}

/// Follows one board. The same inputs in the same order give the same events.
pub struct Tracker {
    options: TrackerOptions,
    games: Vec<Game>,
}

impl Tracker {
    /// A tracker that has seen nothing yet.
    pub fn new(options: TrackerOptions) -> Self {
        Self {
            options,
            games: Vec::new(),
        }
    }

    /// Takes the next frame.
    pub fn see(&mut self, _frame: &Frame) -> Vec<TrackerEvent> {
        Vec::new()
    }

    /// Takes a person's correction of a game, counted from 1.
    pub fn correct(
        &mut self,
        game: usize,
        _correction: &Correction,
    ) -> Result<Vec<TrackerEvent>, CommandError> {
        Err(CommandError::NoSuchGame(game))
    }

    /// Says that no more frames will come. Corrections still work.
    pub fn finish(&mut self) -> Vec<TrackerEvent> {
        Vec::new()
    }

    /// Every game so far, oldest first.
    pub fn games(&self) -> &[Game] {
        &self.games
    }

    /// What the tracker is doing.
    pub fn status(&self) -> Status {
        Status::LookingForBoard
    }

    /// Where the board is in the newest frame.
    pub fn grid(&self) -> Option<Grid> {
        self.options.corners.map(Grid::from_corners)
    }

    /// The white and the black pieces' masks in the last calm picture, White at the bottom.
    pub fn masks(&self) -> Option<Arc<crate::vision::Masks>> {
        None
    }

    /// The pictures of one move, if they are kept. Games and plies count from 1.
    pub fn pictures(&self, _game: usize, _ply: usize) -> Option<MovePictures> {
        None
    }
}
