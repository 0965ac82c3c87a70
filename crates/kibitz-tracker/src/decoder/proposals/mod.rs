//! What may have happened on the board since a hypothesis's last picture.

mod halves;
mod irregular;
mod legal;
mod rearranged;

use kibitz_game::GameResult;
use shakmaty::{Board, Move};

pub use self::halves::is_half_of_castling;
pub(super) use self::halves::{halves, swapped_by_castling};
pub(super) use self::legal::events_of_move;
pub(crate) use self::rearranged::rearranged;
pub(super) use self::rearranged::{cleared, goes_home};
use super::excursion::Step;
use super::hypothesis::Hypothesis;
use super::observation::Limits;
use super::scorer::Scorer;
use crate::placement::PlacementScorer;

/// One thing that may have happened.
#[derive(Clone)]
pub(super) struct Proposal {
    /// How many of the line's moves still stand.
    pub kept: usize,
    /// Whether the others were never made, and so were not taken back.
    pub is_misread: bool,
    /// The legal moves that follow them.
    pub moves: Vec<Move>,
    pub kind: Kind,
    /// What stands on the board then.
    pub board: Board,
}

/// What has happened besides legal moves and takebacks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Nothing.
    Position,
    /// The board is as it was, and shows no position of the line.
    Stay,
    HalfMove,
    Lifted,
    KingsInCentre(GameResult),
    Step(Step),
    /// The moves follow an illegal one, and not the line.
    PlayOn,
    Cleared,
    Jump,
}

impl Proposal {
    /// One that leaves the line as it is.
    pub fn new(from: &Hypothesis, kind: Kind, board: Board) -> Self {
        Self {
            kept: from.line.len(),
            is_misread: false,
            moves: Vec::new(),
            kind,
            board,
        }
    }
}

/// How widely to search.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    /// The most moves in a row.
    pub plies: usize,
    /// Whether to try takebacks, kings in the centre, half moves and illegal ones.
    pub is_wide: bool,
    /// How many of the proposals of several steps are scored exactly.
    pub finalists: usize,
    pub limits: Limits,
}

/// The likeliest proposals that keep track of every piece. Nothing having moved is among them.
pub(super) fn propose<S: PlacementScorer>(
    from: &Hypothesis,
    scorer: &mut Scorer<S>,
    reach: Reach,
) -> Vec<Proposal> {
    let mut found = legal::propose(from, scorer, reach);
    irregular::propose(from, scorer, reach, &mut found);
    found
}
