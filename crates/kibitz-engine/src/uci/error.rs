//! How an engine can fail.

/// How an engine failed. The message follows the engine's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum EngineFault {
    #[error("was not found")]
    Missing,
    #[error("cannot be started ({0})")]
    Unstartable(String),
    #[error("quit unexpectedly")]
    Crashed,
    #[error("did not answer in time")]
    Hung,
    #[error("writes without end")]
    Flooded,
    #[error("answered with no legal move")]
    IllegalMove,
    #[error("gave no score")]
    NoScore,
    /// With the last line of its stderr.
    #[error("{0}, after saying {1:?}")]
    Explained(Box<Self>, String),
}

/// An engine could not be started, or failed so often that it was given up.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}; check that it is a UCI engine, or name another", self.cause())]
pub struct EngineError {
    pub(super) engine: String,
    pub(super) fault: EngineFault,
}

impl EngineError {
    /// What happened, with no way out.
    #[doc(hidden)]
    pub fn cause(&self) -> String {
        format!("the engine {} {}", self.engine, self.fault)
    }
}
