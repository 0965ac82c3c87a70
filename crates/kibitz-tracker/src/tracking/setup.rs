//! Finding a board that is set up for a game.

use std::rc::Rc;

use shakmaty::{Board, Position};

use super::TrackerOptions;
use super::follower::Follower;
use crate::decoder::{Event, Setup};
use crate::placement::PlacementScorer;
use crate::vision::{Calibration, Comparison, Evidence, Grid, ImageScorer, Turns, find_boards};
use kibitz_capture::{Frame, Picture};
use kibitz_game::Start;

/// How much the first picture may disagree with the starting position: a piece or two that are
/// hard to see, but not a board that is half set up.
const MAX_MISFIT: f32 = 30.0;
/// The most squares that may disagree, by what an earlier game taught, for a look to be worth it.
const MAX_ROUGH_FAULTS: usize = 10;

/// Finds the board in one picture and tells White's side from the pieces.
pub fn locate(picture: &Picture, options: &TrackerOptions) -> Option<Grid> {
    if let Some(corners) = options.corners {
        return Some(Grid::from_corners(corners));
    }
    let grid = *boards(picture, options).first()?;
    Some(Calibration::orient(
        picture,
        &grid,
        options.start.position().board(),
    ))
}

/// The boards in a picture, best first, with any corner as a1.
pub(super) fn boards(picture: &Picture, options: &TrackerOptions) -> Vec<Grid> {
    let found = find_boards(picture, options.finder).into_iter();
    found
        .map(|grid| {
            if options.mirrored {
                grid.mirrored()
            } else {
                grid
            }
        })
        .collect()
}

/// The boards that are not in the background, which is where any under half the largest's size are.
pub(super) fn in_front(boards: &[Grid]) -> impl Iterator<Item = &Grid> {
    let largest = boards.iter().map(Grid::area).fold(0.0, f64::max);
    boards
        .iter()
        .filter(move |grid| grid.area() >= 0.5 * largest)
}

pub(super) fn is_same_board(first: &Grid, second: &Grid) -> bool {
    first.middle().distance(second.middle()) < first.area().min(second.area()).sqrt() / 4.0
}

/// A game that one picture may be the beginning of.
pub(super) struct Beginning {
    pub follower: Follower,
    /// How much the picture disagrees with it.
    pub misfit: f32,
    /// How well its pieces show.
    pub support: f32,
    /// Whether it takes moves to explain the picture.
    pub is_late: bool,
    /// Whether it is the last game going on, after a gap or an illegal move.
    pub is_continuation: bool,
}

impl Beginning {
    /// The game that starts from `start` on this board, if the pieces stand about so.
    /// `is_oriented` says that a person has told which side the a-file is on.
    pub fn new(
        frame: &Frame,
        grid: &Grid,
        start: &Start,
        turns: Turns,
        is_oriented: bool,
    ) -> Option<Self> {
        let placement = start.position().board();
        let calibration = Calibration::new(&frame.picture, grid, placement, turns)?;
        let (misfit, support) = (
            misfit(&calibration.evidence, placement),
            calibration.support,
        );
        let setups = Setup::all(
            start.position(),
            !is_oriented && calibration.evidence.is_a1_light(),
        );
        let follower = Follower::new(calibration, start, setups, frame);
        Some(Self {
            follower,
            misfit,
            support,
            is_late: false,
            is_continuation: false,
        })
    }

    /// Allows for a recording that began a move or three late.
    pub fn caught_up(mut self) -> Self {
        let archive = &self.follower.archive;
        let first = archive.observation(0).zip(archive.first());
        if let Some((observation, first)) = first.filter(|_| self.misfit > Event::Move.cost()) {
            let beam = self.follower.beam.caught_up(&observation);
            let left = misfit(
                &first.evidence,
                &beam.best().setup.orientation.board(&beam.best().shown),
            );
            if left < 0.25 * self.misfit {
                (self.follower.beam, self.misfit) = (beam, left);
                self.is_late = true;
                self.follower.sync_with_beam();
            }
        }
        self
    }

    /// Notes the other boards in the picture, so that the game never jumps to one of them.
    pub fn among(mut self, boards: &[Grid]) -> Self {
        let own = self.follower.observer.grid();
        self.follower.observer.neighbours = boards
            .iter()
            .filter(|other| !is_same_board(&own, other))
            .copied()
            .collect();
        self
    }

    pub fn is_set_up(&self) -> bool {
        self.misfit <= MAX_MISFIT
    }
}

fn misfit(evidence: &Evidence, placement: &Board) -> f32 {
    let faults = ImageScorer::new(Comparison::alone(evidence), placement).faults(placement);
    faults.iter().map(|fault| fault.weight).sum()
}

/// Whether a picture of a game looks more like `start`, from any side, than like its own position.
pub(super) fn resembles(evidence: &Evidence, start: &Start, position: &Board) -> bool {
    let alone = Rc::new(Comparison::alone(evidence));
    let own = ImageScorer::new(alone.clone(), position).unmoved();
    let mut placement = start.position().board().clone();
    (0..4).any(|_| {
        placement.rotate_90();
        let mut scorer = ImageScorer::new(alone.clone(), &placement);
        scorer.unmoved() >= own && scorer.faults(&placement).len() <= MAX_ROUGH_FAULTS
    })
}
