//! Why a table refuses a command.

use std::path::PathBuf;

use kibitz_game::{AnnotationError, JournalError};
use kibitz_tracker::tracking::CommandError;

/// Each is one line with the cause and the way out. The record stays as it was.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Correction(#[from] CommandError),
    #[error(transparent)]
    Annotation(#[from] AnnotationError),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{}: it cannot be opened; use the .pgn beside it", .0.display())]
    CannotReopen(PathBuf),
    #[error("this board has no camera; choose one that is being tracked")]
    NoCamera,
    #[error("this board has no game; give it a camera, or open a saved game")]
    NoGame,
    #[error("this board is being tracked; close its source first")]
    BeingTracked,

    // Keys.
    #[error("that key may have come from another table's clock; use the buttons under the clock")]
    OtherTablesClock,
    #[error("no move has been read yet; press the key again during a game")]
    NoMoveYet,
    #[error(
        "the game on the board has no move yet; give an earlier game its result in the library"
    )]
    ResultBeforeMoves,
    #[error("the game already has a result; clear that first")]
    HasResult,
    #[error("no flag has fallen; correct the time first if the clock is wrong")]
    NoFlagFell,

    // A game against an engine.
    #[error("that game is over; go to the last one, or begin another")]
    NotCurrentGame,
    #[error("the game is over; take a move back, or begin another")]
    GameOver,
    #[error("it is the engine's turn; wait for its move")]
    EnginesTurn,
    #[error("the engine has answered that move; take moves back")]
    EngineHasReplied,
    #[error("a game on Lichess is being played, so no engine may run; finish that first")]
    OnlineGame,
}
