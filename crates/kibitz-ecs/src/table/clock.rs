//! A table's clock, as a component and as messages.

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;

use crate::settings::KeyAction;
use kibitz_game::{ClockReading, Ending, Game};
use kibitz_tracker::tracking::{ClockInput, ClockState};

/// The clock of a table's current game. It changes with each input and move, not as time passes.
#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct GameClock {
    pub(super) state: Option<Arc<ClockState>>,
    pub(super) time: SourceTime,
}

impl GameClock {
    /// The clock, once a game is seen on a video.
    pub fn state(&self) -> Option<&ClockState> {
        self.state.as_deref()
    }

    /// What it shows at this moment.
    pub fn reading(&self) -> Option<ClockReading> {
        self.state()?.reading(self.time.stamp(Instant::now()))
    }

    /// How a game ends if its flag is claimed at this moment. `None` if no flag has fallen.
    pub fn claim(&self, game: &Game) -> Option<Ending> {
        self.state()?.claim(game, self.time.stamp(Instant::now()))
    }

    /// The clock, the stamp to read it at now, and whether stamps pass as seconds do.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Option<(Arc<ClockState>, f64, bool)> {
        let stamp = self.time.stamp(Instant::now());
        Some((self.state.clone()?, stamp, self.time.moment.is_some()))
    }

    /// The reverse of [`Self::snapshot`].
    #[doc(hidden)]
    pub fn from_snapshot(state: Arc<ClockState>, at: f64, is_live: bool) -> Self {
        let moment = is_live.then(Instant::now);
        Self {
            state: Some(state),
            time: SourceTime { at, moment },
        }
    }
}

/// Marks a table whose clock is an online game's, and not its tracker's.
#[derive(Component, Debug, Clone, Copy)]
pub struct OnlineClock;

/// Relates the computer's clock to a source's stamps.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct SourceTime {
    /// The newest frame's stamp.
    pub at: f64,
    /// When it arrived, unless its source runs at no set pace.
    pub moment: Option<Instant>,
}

impl SourceTime {
    pub fn stamp(&self, moment: Instant) -> f64 {
        let since = |then| moment.saturating_duration_since(then).as_secs_f64();
        self.at + self.moment.map_or(0.0, since)
    }
}

/// Does something to a table's clock. It is stamped as it reaches the table, and never dropped.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct ClockEvent {
    /// The table.
    pub table: Entity,
    /// What is done.
    pub input: ClockInput,
}

/// A bound key was pressed on the computer's own keyboard.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyPressed {
    /// The table that it is meant for.
    pub table: Entity,
    /// What the key is bound to.
    pub action: KeyAction,
}

/// Somebody at a table asked for the set-up.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetUpRequested {
    /// The table.
    pub table: Entity,
}
