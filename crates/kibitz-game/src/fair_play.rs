//! Games for which no advice may be given while they are played.

use super::Game;

/// The tag that marks such a game. It is in the record so that it holds after a restart, and on
/// other machines.
pub const NO_ADVICE_TAG: &str = "NoAdvice";

impl Game {
    /// Whether it is being played online, where scores, books and analysis would be cheating.
    #[doc(hidden)]
    pub fn forbids_advice(&self) -> bool {
        self.ending.is_none() && self.tag(NO_ADVICE_TAG).is_some()
    }
}
