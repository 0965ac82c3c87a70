//! How unlikely each event between two pictures is.
//!
//! Costs are negative logarithms of odds, on the scale of the pictures' scores, where a pawn in
//! plain sight is worth about 20. None is negative. `benches/mishaps` fits them with `--fit`.

use std::ops::{Add, Sub};

macro_rules! events {
    ($($(#[$doc:meta])* $event:ident = $cost:literal,)*) => {
        /// Something that a hypothesis has to assume.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Event {
            $($(#[$doc])* $event,)*
        }

        impl Event {
            /// Every event, in the order of a [`Tally`].
            pub const ALL: &[Self] = &[$(Self::$event,)*];

            /// How unlikely it is.
            pub const fn cost(self) -> f32 {
                [$($cost,)*][self as usize]
            }
        }
    };
}

events! {
    /// One move, out of about thirty.
    Move = 3.0,
    /// Each further move with no picture in between.
    UnseenMove = 4.5,
    /// A piece moves again with no picture in between, which can explain an illegal move away.
    UnseenStop = 5.0,
    /// A piece goes back to where it stood, with no picture in between.
    UnseenReturn = 10.0,
    /// Each move of a gap beyond the number of squares that the gap alters.
    TracelessMove = 10.0,
    /// Each end of a move that lies under a hand.
    HiddenEnd = 3.5,
    /// A piece is replaced by one of its own side, and the square has not changed.
    UntouchedSquare = 8.0,
    /// A king and a rook that castling would only swap have both changed, and it is not played.
    UnexplainedTouch = 8.0,
    /// A promotion to anything but a queen.
    Underpromotion = 3.8,
    /// Other moves than the one that colour mode names.
    UnnamedMove = 5.0,

    /// Half of a move is made or taken back, and the hand is gone.
    HalfMove = 6.0,
    /// Any other piece is off the board, and the hand is gone.
    Lifted = 9.0,
    /// Either, with a hand in view.
    InHand = 3.5,
    /// That hand leaves, and the move stays unfinished.
    LetGo = 4.0,
    /// The second half of a move, or the lifted piece's landing.
    Finish = 1.5,
    /// A lifted piece is put back.
    PutBack = 3.0,
    /// The board is left alone in mid-move, or while it is being cleared.
    Pause = 4.0,

    /// One move is taken back.
    Takeback = 6.0,
    /// One more is, or any while variations are tried.
    FurtherTakeback = 3.0,
    /// Several are taken back at once.
    WindBack = 11.0,
    /// On top of each move of a variation.
    Analysis = 1.0,
    /// The last move, which was seen badly or with the hand on it, was never made.
    Misread = 3.0,
    /// The piece that has just moved slides further.
    Slide = 2.0,

    /// The kings are put in the centre.
    KingsInCentre = 6.0,
    /// One of them had stepped there as the game's last move.
    KingsStep = 2.0,
    /// A piece is taken off to make room for one of them, which looks like a capture.
    KingsSquareCleared = 2.0,
    /// They are put back where they stood.
    KingsPutBack = 9.0,

    /// A piece goes where no legal move takes it.
    IllegalMove = 9.0,
    /// On top of that, if a hand is at work in the picture.
    IllegalInHand = 4.0,
    /// After that, the other side moves a piece as its kind moves, whatever is in check.
    StepInTurn = 5.0,
    /// After that, any other piece is moved or taken off.
    StrayStep = 7.0,
    /// On top of each legal move after an illegal one.
    PlayOn = 2.0,
    /// Any number of pieces are rearranged at once.
    Jump = 24.0,
    /// They are rearranged once more.
    Rearranged = 5.0,
    /// The players begin to put the pieces away, or to set them up again.
    BeginClearing = 11.0,
    /// They do so before the last move has stood for a moment.
    Haste = 4.0,
    /// Each piece that they then take off its square.
    Removed = 1.0,
    /// Each that they put on a starting square.
    Homed = 2.0,

    /// A picture is passed over.
    PassOver = 14.0,
    /// A picture with a hand in it is passed over.
    PassOverHand = 8.0,
    /// One more is, which shows the same as the one before.
    PassOverAgain = 1.0,

    /// The picture is mirrored, or both kings stand where their queens should.
    Mirrored = 5.0,
    /// The square a1 is light.
    LightA1 = 2.5,
    /// White's pieces are not the ones that look like White's.
    ColoursSwapped = 11.0,
    /// One side's king and queen are set up swapped.
    RoyalsSwapped = 14.0,
}

/// Costs are divided by this before they become probabilities, since the errors of neighbouring
/// cells and pictures are not independent.
pub const TEMPERATURE: f32 = 1.1;

/// A move is shown once it leads "no move" by this much.
pub(super) const FIRM: f32 = 2.0;
/// What the pictures of a hand at work count for against those of a still board.
pub(super) const ONCE_READ: f32 = 3.0;
/// A move is unsure while another is within this much: odds of about 200 to 1.
pub(crate) const DOUBTFUL: f32 = 6.0;
/// Hypotheses within this much of the best get the full search, and are remembered when merged.
pub(super) const CONCEIVABLE: f32 = 10.0;
/// Hypotheses further behind than this are dropped.
pub(super) const HOPELESS: f32 = 30.0;
/// A placement that leaves no more than this of a picture unexplained fits it cleanly.
pub(crate) const CLEAN: f32 = 4.0;
/// One that leaves this much unexplained fits it badly.
pub(crate) const STRAINED: f32 = 11.0;
/// One that leaves this much unexplained is no explanation at all.
pub(super) const REFUTED: f32 = 24.0;

/// How often each event has happened, or the difference of two such counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tally(pub [i16; Event::ALL.len()]);

impl Default for Tally {
    fn default() -> Self {
        Self([0; Event::ALL.len()])
    }
}

impl From<Event> for Tally {
    fn from(event: Event) -> Self {
        let mut tally = Self::default();
        tally.count(event, true);
        tally
    }
}

impl Tally {
    pub(super) fn count(&mut self, event: Event, times: impl Into<usize>) {
        self.0[event as usize] += times.into() as i16;
    }

    /// The cost of all of its events.
    pub fn cost(&self) -> f32 {
        let costs = Event::ALL.iter().zip(self.0);
        costs
            .map(|(event, times)| event.cost() * f32::from(times))
            .sum()
    }
}

// Only differences between hypotheses are used, so counts may wrap in a very long game.
impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| {
            self.0[at].wrapping_add(other.0[at])
        }))
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| {
            self.0[at].wrapping_sub(other.0[at])
        }))
    }
}
