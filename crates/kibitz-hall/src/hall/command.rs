//! The operator's commands for a round. Boards are named by number.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Absent, Pairings, Points};
use kibitz_game::GameResult;

/// Changes the [`Round`](super::Round). One that cannot be done is answered by [`RoundRefused`].
#[derive(Message, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum RoundCommand {
    /// Takes the next round's pairings, or corrected ones for this round, which keeps its games.
    Pair(Pairings),
    /// Starts the round, or the next after a closed one. Whatever has been played is a warm-up.
    Start,
    /// The same, but the games in progress count.
    StartLate,
    /// Ends the round. Later moves are saved, but are not its own.
    Close,
    /// Undoes [`Close`](Self::Close).
    Reopen,
    /// Goes on from a closed round to the next, which waits to be started.
    Next,
    /// Undoes [`Start`](Self::Start): the round waits again, and its games become warm-ups.
    WarmUp,
    /// Ends the event and leaves round mode, so that every game is broadcast.
    Free,
    /// Names the players of a board, and makes it a pairing if it has none.
    Seat {
        /// The board.
        board: usize,
        /// Who has the white pieces.
        white: String,
        /// Who has the black pieces.
        black: String,
    },
    /// Gives each player the other's colour.
    SwapColours {
        /// Their board.
        board: usize,
    },
    /// Says that a pair sits at another board, whose pair takes theirs. What is being played on a
    /// board stays with the board.
    Move {
        /// Where they were paired.
        board: usize,
        /// Where they sit.
        to: usize,
    },
    /// Takes a game in progress to another board, on which its position has been set up.
    Carry {
        /// Where it began.
        board: usize,
        /// Where it goes on.
        to: usize,
    },
    /// Ends a pairing without a game.
    Forfeit {
        /// The board.
        board: usize,
        /// Who did not come. `None` undoes a forfeit.
        absent: Option<Absent>,
    },
    /// Gives a player a bye.
    Bye {
        /// The player's name.
        player: String,
        /// What it is worth. `None` takes the bye away.
        points: Option<Points>,
    },
    /// Enters a pairing's result, whether or not a camera saw its game.
    SetResult {
        /// The board.
        board: usize,
        /// `None` reopens the game.
        result: Option<GameResult>,
    },
    /// The same in any round of the event. It is a command of its own, because an older recorder
    /// would ignore the round.
    CorrectResult {
        /// The round's name.
        round: String,
        /// The board.
        board: usize,
        /// `None` clears it.
        result: Option<GameResult>,
    },
    /// Says which of a board's games is the pairing's.
    Hold {
        /// The board.
        board: usize,
        /// Its number on that board, from 1. `None` is the next to begin.
        game: Option<usize>,
    },
    /// Gives a board another number. The board that had it takes this one's.
    Renumber {
        /// Its number until now.
        board: usize,
        /// Its new number.
        to: usize,
    },
}

/// A [`RoundCommand`] was refused, and the round is as it was.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct RoundRefused {
    /// One line with the cause and the way out.
    pub reason: String,
}
