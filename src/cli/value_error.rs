//! Why a flag's value is refused.

use kibitz_ecs::settings::MAX_DELAY_SECONDS;

/// Clap puts the flag and its value before the message.
#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("that is no depth; give plies from 1 to 99")]
    Depth,
    #[error("that is no number of a board or of boards; give one from 1 to {0}")]
    BoardNumber(u16),
    #[error("that is no delay; give seconds from 0 to {MAX_DELAY_SECONDS}, like 900")]
    Delay,
    #[error("that is no option; write it like Threads=2")]
    EngineOption,
    #[error("that is no time to think; give seconds above 0 and up to 3600, like 0.5")]
    ThinkingTime,
    #[error("that is not a game's number; the first game is 1")]
    GameNumber,
    #[error("that is not a number of plies; 0 is the starting position")]
    PlyCount,
    #[error("the name does not say what kind of picture to write; end it in .png or .jpg")]
    PictureName,
    #[cfg(feature = "display")]
    #[error("that is no size; write it like 1280x720, with sides from 64 to 4096")]
    Size,
}
