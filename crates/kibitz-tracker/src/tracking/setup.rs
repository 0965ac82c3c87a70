//! Finding a board that is set up for a game.

use shakmaty::{Board, Position};

use super::beam::Reading;
use super::follower::Follower;
use super::{TrackerOptions, costs};
use crate::vision::{Comparison, Evidence, Grid, Judge, Survey, Turns, find_boards};
use kibitz_capture::{Frame, Picture};
use kibitz_game::Start;

/// How much the first picture may disagree with the starting position: a piece or two that are
/// hard to see, but not a board that is half set up.
const MOST_MISFIT: f32 = 30.0;
/// The most squares that may disagree, by what an earlier game taught, for a look to be worth it.
const MOST_ROUGH_FAULTS: usize = 10;

/// Finds the board in one picture and tells White's side from the pieces.
pub fn locate(picture: &Picture, options: &TrackerOptions) -> Option<Grid> {
    if let Some(corners) = options.corners {
        return Some(Grid::from_corners(corners));
    }
    let grid = *boards(picture, options).first()?;
    Some(Survey::orient(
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
}

impl Beginning {
    /// The game that starts from `start` on this board, if the pieces stand about so.
    pub fn new(frame: &Frame, grid: &Grid, start: &Start, turns: Turns) -> Option<Self> {
        let placement = start.position().board();
        let survey = Survey::new(&frame.picture, grid, placement, turns)?;
        let (misfit, support) = (misfit(&survey.evidence, placement), survey.support);
        let follower = Follower::new(survey, start.clone(), frame);
        Some(Self {
            follower,
            misfit,
            support,
        })
    }

    /// Allows for a recording that began a move or three late.
    pub fn caught_up(mut self) -> Self {
        if self.misfit > costs::MOVE {
            let reading = self.follower.reading(0);
            let beam = self.follower.beam.afresh(Reading {
                is_thorough: false,
                ..reading
            });
            let left = (self.follower.archive.get(0))
                .map(|first| misfit(&first.evidence, &beam.best().shown));
            if let Some(left) = left.filter(|left| *left < 0.25 * self.misfit) {
                (self.follower.beam, self.misfit) = (beam, left);
                self.follower.take_stock();
            }
        }
        self
    }

    /// Notes the other boards in the picture, so that the game never jumps to one of them.
    pub fn among(mut self, boards: &[Grid]) -> Self {
        let own = self.follower.grid();
        self.follower.observer.neighbours = boards
            .iter()
            .filter(|other| !is_same_board(&own, other))
            .copied()
            .collect();
        self
    }

    pub fn is_set_up(&self) -> bool {
        self.misfit <= MOST_MISFIT
    }
}

fn misfit(evidence: &Evidence, placement: &Board) -> f32 {
    let faults = Judge::new(&Comparison::alone(evidence), placement).faults(placement);
    faults.iter().map(|fault| fault.weight).sum()
}

/// Whether a picture of a game looks more like `start`, from any side, than like its own position.
pub(super) fn resembles(evidence: &Evidence, start: &Start, position: &Board) -> bool {
    let alone = Comparison::alone(evidence);
    let own = Judge::new(&alone, position).unmoved();
    let mut placement = start.position().board().clone();
    (0..4).any(|_| {
        placement.rotate_90();
        let mut judge = Judge::new(&alone, &placement);
        judge.unmoved() >= own && judge.faults(&placement).len() <= MOST_ROUGH_FAULTS
    })
}
