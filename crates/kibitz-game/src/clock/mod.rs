//! The rules of the chess clock. Nothing here reads a clock: every moment is a stamp in seconds.

mod completion;
mod control;
mod replay;
mod side_clock;
mod words;

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

pub use control::{TimeControl, TimeControlError};
use replay::replay;

use super::Game;

/// The clock of one game.
///
/// It stores only the actions that people took on it. All times are recomputed from the stamps of
/// the game's current plies ([`Ply::pressed`](super::Ply::pressed), else
/// [`Ply::at`](super::Ply::at)), so a revised game gets the right times with no update to the
/// clock.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    control: Option<TimeControl>,
    started: Option<f64>,
    /// In order of their stamps.
    interventions: Vec<(f64, Intervention)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Intervention {
    Pause,
    Resume,
    TakeBack,
    SetWhite(f64),
    SetBlack(f64),
}

/// What a clock shows at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ClockReading {
    /// Each side's seconds, never below zero.
    pub left: ByColor<f64>,
    /// The seconds of simple delay that the side to move has before its time runs.
    pub delay_left: f64,
    /// Whose time is running: nobody's before the start, in a pause and after the end.
    pub running: Option<Color>,
    /// Whether it is paused.
    pub is_paused: bool,
    /// Whether a side's time depends on a move that had no press.
    pub is_estimate: ByColor<bool>,
    /// The first flag that fell.
    pub flag: Option<Flag>,
}

/// A side ran out of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flag {
    /// Whose time it was.
    pub side: Color,
    /// How many plies had been completed.
    pub after: usize,
    /// Whether that depends on a move that had no press.
    pub is_estimate: bool,
}

impl Clock {
    /// A clock that has not started. With no control it only measures how long each move takes.
    pub fn new(control: Option<TimeControl>) -> Self {
        Self {
            control,
            ..Self::default()
        }
    }

    /// The time control.
    pub fn control(&self) -> Option<&TimeControl> {
        self.control.as_ref()
    }

    /// Starts the first player's time, once. Without this the clock starts with the first ply.
    pub fn start(&mut self, at: f64) {
        self.started = self.started.or(Some(at).filter(|at| at.is_finite()));
    }

    /// Stops both sides' time.
    pub fn pause(&mut self, at: f64) {
        self.intervene(at, Intervention::Pause);
    }

    /// Ends a pause.
    pub fn resume(&mut self, at: f64) {
        self.intervene(at, Intervention::Resume);
    }

    /// Sets the seconds that a side has at this moment. That raises its flag and makes its time
    /// exact.
    pub fn correct(&mut self, at: f64, side: Color, left: f64) {
        if left.is_finite() {
            let left = left.max(0.0);
            let set = side.fold_wb(Intervention::SetWhite(left), Intervention::SetBlack(left));
            self.intervene(at, set);
        }
    }

    /// Gives back the time since the last remaining ply, because the players took moves back.
    ///
    /// Do not call this when a misread move is revised.
    pub fn take_back(&mut self, at: f64) {
        self.intervene(at, Intervention::TakeBack);
    }

    fn intervene(&mut self, at: f64, intervention: Intervention) {
        if at.is_finite() {
            let place = self
                .interventions
                .partition_point(|(other, _)| *other <= at);
            self.interventions.insert(place, (at, intervention));
        }
    }

    /// What the clock shows at any stamp, past or present. `None` if it has no time control.
    ///
    /// While the players press, a last move that awaits its press leaves the mover's time running.
    /// A game that has ended shows the times after its last move.
    pub fn reading(&self, game: &Game, at: f64) -> Option<ClockReading> {
        let awaits_press = match &game.plies[..] {
            [.., before, last] => before.pressed.is_some() && last.pressed.is_none(),
            _ => false,
        };
        let plies = game.plies.len() - usize::from(awaits_press && game.ending.is_none());
        replay(self, game, plies, at).1
    }

    /// Sets each ply's [`time`](super::Ply::time), and the game's `TimeControl` tag.
    pub fn write_times(&self, game: &mut Game) {
        let (times, _) = replay(self, game, game.plies.len(), f64::MAX);
        for (ply, time) in game.plies.iter_mut().zip(times) {
            ply.time = time;
        }
        if let Some(control) = &self.control {
            game.set_tag("TimeControl", control.to_string());
        }
    }
}
