//! The error for a broadcast that cannot start, and logging of faults that last.

use std::fmt::Display;

use crate::secret::SecretError;
use kibitz_ecs::table::OutputError;
use kibitz_game::JournalError;

/// Why a broadcast cannot begin: one line with the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BroadcastError(pub(super) String);

impl From<std::io::Error> for BroadcastError {
    fn from(error: std::io::Error) -> Self {
        let cause = kibitz_game::cause(&error);
        Self(format!(
            "the broadcast cannot start ({cause}); close other programs"
        ))
    }
}

impl From<SecretError> for BroadcastError {
    fn from(error: SecretError) -> Self {
        Self(error.to_string())
    }
}

impl From<OutputError> for BroadcastError {
    fn from(error: OutputError) -> Self {
        Self(error.to_string())
    }
}

/// Why a broadcast's file could not be written.
#[derive(Debug, thiserror::Error)]
pub(super) enum WriteError {
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Disk(#[from] JournalError),
}

/// Logs a recurring fault once, and logs again when it is over.
#[derive(Default)]
pub(super) struct FaultLog(Option<String>);

impl FaultLog {
    pub fn report(&mut self, fault: impl Display) {
        let fault = Some(fault.to_string());
        if let Some(new) = fault.as_ref().filter(|_| fault != self.0) {
            tracing::warn!("{new}");
        }
        self.0 = fault;
    }

    pub fn is_failing(&self) -> bool {
        self.0.is_some()
    }

    /// Logs this message if there was a fault.
    pub fn end(&mut self, message: impl Display) {
        if self.0.take().is_some() {
            tracing::info!("{message}");
        }
    }
}
