//! How a person puts a record right.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use kibitz_game::{Ending, GameResult, IllegalMove, Start};

/// A person's word on a game. It outranks the pictures, and the moves after it are read again
/// from the evidence kept. Plies count from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Correction {
    /// Removes the last move.
    TakeBack,
    /// Adds a move at the end.
    Play(UciMove),
    /// Puts these moves in place of one ply: another reading, another promotion, the same move to
    /// confirm it, or none to strike it out.
    Replace {
        /// The ply to replace.
        ply: usize,
        /// What was played from there on.
        moves: Vec<UciMove>,
    },
    /// Inserts missed moves before one ply.
    Insert {
        /// The place that the first of them takes.
        ply: usize,
        /// The missed moves.
        moves: Vec<UciMove>,
    },
    /// Says what stands on the board now. If a few legal moves lead there the game goes on;
    /// otherwise a new record starts from it.
    SetPosition(Start),
    /// The same for a game whose moves were missed. If no few moves lead there, it goes on as the
    /// part after a gap.
    GoOnFrom(Start),
    /// Says that these are all the moves of the game, and that the board now shows their end.
    SetMoves(Vec<UciMove>),
    /// Enters the moves that are missing before a game that was joined in progress, or before a part
    /// that follows a gap. The parts then become one game.
    Prepend {
        /// From the usual start, or from the end of the part before.
        moves: Vec<UciMove>,
        /// Whether they are to be marked as guesses.
        are_guessed: bool,
    },
    /// Sets the result, or with `None` reopens the game.
    SetResult(Option<GameResult>),
    /// Sets the result with its reason: a resignation, an agreed draw or a claimed flag.
    End(Ending),
    /// Makes a variation, counted from 0, the game, and the played line a variation.
    PromoteVariation(usize),
    /// Closes the game and waits for the starting position.
    NewGame,
}

/// Why a correction was refused. The record is as it was.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// There is no such game.
    #[error("there is no game {0} yet; set up the pieces first")]
    NoSuchGame(usize),
    /// There is no such move.
    #[error("the game has no such move; choose one from the notation")]
    NoSuchPly,
    /// There is no such variation.
    #[error("the game has no such variation; choose one from the notation")]
    NoSuchVariation,
    /// No few moves lead to the position, and the game is not the one on the board.
    #[error("no few moves lead to that position; enter the missed moves instead")]
    OutOfReach,
    /// The missing moves do not end in a position of the game.
    #[error("those moves do not lead to the position that the game goes on from; check them")]
    Apart,
    /// The part before the gap is not on the same table.
    #[error("the part before the gap is not open; open the game from the library once it is over")]
    NoEarlierPart,
    /// The position cannot be learnt from the picture.
    #[error(
        "no pieces are in sight there; set the position up in view of the camera and try again"
    )]
    NoPieces,
    /// A move is illegal.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}
