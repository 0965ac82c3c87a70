//! The things that make a game hard to read.

use std::fmt;

macro_rules! mishaps {
    ($($(#[$doc:meta])* $kind:ident $name:literal,)*) => {
        /// One way in which a trial is hard: something that happens, or how it all looks.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Mishap {
            $($(#[$doc])* $kind,)*
        }

        impl Mishap {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// A short name for reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

mishaps! {
    /// A hand hovers and leaves.
    Hover "hover",
    /// An arm lies at the edge while the other player moves.
    RestingArm "resting-arm",
    /// A piece is held in the air and put back.
    HeldInAir "held-in-air",
    /// A piece is nudged on its square.
    Adjusted "adjusted",
    /// A piece is slid slowly through legal squares.
    Slid "slid",
    /// Castling with a long pause after the king.
    KingFirst "king-first",
    /// Castling with a long pause after the rook.
    RookFirst "rook-first",
    /// The captured piece leaves well before the other arrives.
    CapturedFirst "captured-first",
    /// A reply comes before the board was ever clear.
    QuickReply "quick-reply",
    /// One to three plies have no picture.
    Unseen "unseen",
    /// A move is taken back.
    Slip "slip",
    /// The players wind back after the game and try another line.
    WindBack "wind-back",
    /// An illegal move is taken back.
    IllegalPutRight "illegal-put-right",
    /// An illegal move ends the footage.
    IllegalLeft "illegal-left",
    /// A lamp is switched.
    Lamp "lamp",
    /// A shadow crosses the board.
    Shadow "shadow",
    /// White balance and exposure drift.
    Drift "drift",
    /// Glare washes out some squares.
    Glare "glare",
    /// Some frames are nearly black.
    DarkFrames "dark-frames",
    /// The board is pushed.
    BumpedBoard "bumped-board",
    /// The camera is knocked.
    BumpedCamera "bumped-camera",
    /// The camera never keeps still.
    HandHeld "hand-held",
    /// The lens is covered for a while.
    BlockedLens "blocked-lens",
    /// One frame is from another moment.
    StrayFrame "stray-frame",
    /// The frames stop and come back, perhaps shifted.
    Dropout "dropout",
    /// A pawn becomes a queen.
    Promotion "promotion",
    /// A pawn becomes a rook, bishop or knight.
    Underpromotion "underpromotion",
    /// The footage begins with an empty board.
    EarlyStart "early-start",
    /// The footage begins with a hand in view.
    HandAtStart "hand-at-start",
    /// The kings tell the result.
    KingsInCentre "kings-in-centre",
    /// The pieces are cleared away.
    ClearUp "clear-up",
    /// A second game follows.
    NewGame "new-game",
    /// A second game follows, with White on the other side.
    ColoursSwapped "colours-swapped",
    /// The game is Chess960.
    Chess960 "chess960",
    /// Pieces of the same woods as the squares.
    WoodOnWood "wood-on-wood",
    /// Black on black and white on white.
    BlackOnBlack "black-on-black",
    /// Brightly painted pieces.
    Painted "painted",
    /// A low side view.
    LowView "low-view",
    /// A view from straight above.
    Overhead "overhead",
    /// A frame taller than wide.
    Portrait "portrait",
    /// The board is set up with a1 light.
    A1Light "a1-light",
    /// The picture is mirrored.
    Mirrored "mirrored",
    /// Another board is in the background.
    SecondBoard "second-board",
    /// The lens bends lines.
    WideLens "wide-lens",
}

impl Mishap {
    /// Whether one short trial cannot hold both.
    pub(super) fn excludes(self, other: Self) -> bool {
        use Mishap::*;
        const AT_MOST_ONE_OF: &[&[Mishap]] = &[
            &[KingFirst, RookFirst],
            &[Promotion, Underpromotion],
            &[EarlyStart, HandAtStart],
            &[WindBack, IllegalLeft, KingsInCentre],
            &[IllegalLeft, ClearUp],
            &[IllegalLeft, NewGame, ColoursSwapped],
            &[NewGame, ColoursSwapped, Chess960],
            // Nobody could tell the new piece by its shape.
            &[Underpromotion, Overhead],
            &[Underpromotion, BlackOnBlack],
            &[WoodOnWood, BlackOnBlack, Painted],
            &[LowView, Overhead, SecondBoard],
            &[LowView, SecondBoard, Portrait],
            &[LowView, SecondBoard, WideLens],
        ];
        self == other
            || AT_MOST_ONE_OF
                .iter()
                .any(|group| group.contains(&self) && group.contains(&other))
    }
}

impl fmt::Display for Mishap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
