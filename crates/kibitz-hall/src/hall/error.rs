//! Why a round command is refused.

use kibitz_game::JournalError;

/// Each message gives the cause and the way out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RoundError {
    #[error("there is no board 0; boards count from 1")]
    BoardZero,
    #[error("no camera here sees board {0}; choose one that is tracked")]
    UntrackedBoard(usize),
    #[error("no pair sits at board {0}; choose another, or seat one there")]
    NoPair(usize),
    #[error("board {0} has no game in progress; move the pair without it")]
    NothingToCarry(usize),
    #[error("board {0} has a game in progress; choose a free board")]
    BoardInUse(usize),
    #[error("board {board} has no game {number}; count its games from 1")]
    NoSuchGame { board: usize, number: usize },
    #[error("that game is board {0}'s; give that pair another first")]
    GameTaken(usize),
    #[error("\"{0}\" has no bye; give the player's name as it is paired")]
    NoBye(String),
    #[error("{player} is paired on board {board}; enter a forfeit there, or seat another player")]
    AlreadyPaired { player: String, board: usize },
    #[error("there are no pairings; load a file that has some")]
    NoPairings,
    #[error("these are not the pairings of round {0}, which is in play; close it first")]
    OtherPairings(String),
    #[error(
        "round {0} has been played; give the next round's pairings, or `free` the boards for a new event"
    )]
    PlayedAlready(String),
    #[error("round {0} has not been played; give one that the standings show")]
    NoSuchRound(String),
    #[error("there is no round; {0}")]
    NoRound(&'static str),
    #[error("round {0} has not started; {1}")]
    NotStarted(String, &'static str),
    #[error("round {0} is in play; {1}")]
    InPlay(String, &'static str),
    #[error("round {0} is closed; {1}")]
    Closed(String, &'static str),
    #[error(transparent)]
    SavedGame(#[from] JournalError),
}
