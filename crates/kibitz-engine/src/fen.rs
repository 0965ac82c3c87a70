//! A FEN that stands for a position to score, and not for the start of a game.

use shakmaty::Chess;

use kibitz_game::{Start, StartError};

/// The position, or the cause and the way out.
pub fn read_fen(text: &str) -> Result<Chess, String> {
    match text.parse::<Start>() {
        Ok(start) => Ok(start.position().clone()),
        Err(StartError::Impossible(why)) => {
            Err(format!("the FEN is impossible: {why}; correct it"))
        }
        Err(error) => Err(error.to_string()),
    }
}
