//! How a command ends.

use std::process::ExitCode;

use kibitz_ecs::table::GameState;

/// The exit codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done = 0,
    Failed = 1,
    BadUsage = 2,
    LostGame = 3,
}

impl Outcome {
    /// How tracking went.
    pub fn of<'a>(mut tables: impl Iterator<Item = &'a GameState>) -> Self {
        let has_lost = |state: &GameState| {
            state.has_retired_a_lost_game || state.games().any(|game| game.lost.is_some())
        };
        if tables.any(has_lost) {
            Self::LostGame
        } else {
            Self::Done
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// One line with the cause and the way out.
#[derive(Debug)]
pub(super) struct Failure {
    pub outcome: Outcome,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            outcome: Outcome::Failed,
            message: message.into(),
        }
    }

    pub fn usage(message: String) -> Self {
        Self {
            outcome: Outcome::BadUsage,
            message,
        }
    }

    /// The command needs a window, and `instead` is one that does not.
    #[cfg(not(feature = "display"))]
    pub fn no_window(instead: &str) -> Self {
        Self::new(format!(
            "this Kibitz was built without a window; use `{instead}`, or build it with the \
             feature `display`"
        ))
    }

    /// No board was found in this source.
    pub fn no_board(source: impl std::fmt::Display) -> Self {
        Self::new(format!(
            "{source}: no chess board was found; show the whole board in even light, or give \
             --corners"
        ))
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}
