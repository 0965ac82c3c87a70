//! What goes wrong: a refusal at the start, and a fault that lasts.

use std::fmt::Display;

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

impl From<kibitz_ecs::table::OutputError> for BroadcastError {
    fn from(error: kibitz_ecs::table::OutputError) -> Self {
        Self(error.to_string())
    }
}

/// A fault that is met again and again, and said once.
#[derive(Default)]
pub(super) struct Trouble(Option<String>);

impl Trouble {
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

    /// Says so, if there was a fault.
    pub fn end(&mut self, relief: impl Display) {
        if self.0.take().is_some() {
            tracing::info!("{relief}");
        }
    }
}
