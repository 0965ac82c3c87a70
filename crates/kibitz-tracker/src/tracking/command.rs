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
    /// Says that these are all the moves of the game, and that the board now shows their end.
    SetMoves(Vec<UciMove>),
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
    /// The position cannot be learnt from the picture.
    #[error(
        "no pieces are in sight there; set the position up in view of the camera and try again"
    )]
    NoPieces,
    /// A move is illegal.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}
