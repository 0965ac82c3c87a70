//! Reads a FEN as a position to score, rather than as the start of a game.

use shakmaty::Chess;

use kibitz_game::{Start, StartError};

#[derive(Debug, thiserror::Error)]
pub enum FenError {
    #[error("the FEN is impossible: {0}; correct it")]
    Impossible(String),
    #[error(transparent)]
    Other(StartError),
}

pub fn read_fen(text: &str) -> Result<Chess, FenError> {
    match text.parse::<Start>() {
        Ok(start) => Ok(start.position().clone()),
        Err(StartError::Impossible(why)) => Err(FenError::Impossible(why.to_string())),
        Err(error) => Err(FenError::Other(error)),
    }
}
