//! A game's clock as it stands, to be read at any stamp.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{ByColor, Color};

use kibitz_game::{Clock, ClockReading, Ending, Game, Ply, TimeControl};

/// With no time control, the time used is what is missing from this many seconds.
const UNLIMITED: f64 = 1e7;

/// A game's clock as it stands after the newest input. It changes only with the next one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClockState {
    pub(super) control: Option<TimeControl>,
    /// The clock, under [`Self::stand_in`] where there is no control.
    pub(super) clock: Clock,
    /// The game, with a null move for one that has been pressed and not yet read.
    pub(super) turns: Game,
    /// When the game was closed, or was given its result.
    pub(super) stopped: Option<f64>,
    #[serde(default)]
    pub(super) unmatched_presses: usize,
}

impl ClockState {
    pub(super) fn stand_in() -> Option<TimeControl> {
        UNLIMITED.to_string().parse().ok()
    }

    /// A clock that shows these times at the stamp 0, and knows nothing of what came before.
    pub fn showing(
        control: Option<TimeControl>,
        times: ByColor<f64>,
        running: Option<Color>,
    ) -> Self {
        let mut clock = Clock::new(control.clone().or_else(Self::stand_in));
        let mut turns = Game::default();
        if running == Some(Color::Black) {
            let mut pass = Ply::new(UciMove::Null);
            pass.pressed = Some(-f64::EPSILON);
            turns.plies.push(pass);
        }
        clock.start(-2.0 * f64::EPSILON);
        for (side, time) in times.zip_color() {
            let left = control.as_ref().map_or(UNLIMITED - time, |_| time);
            clock.correct(0.0, side, left);
        }
        let stopped = running.is_none().then_some(0.0);
        Self {
            control,
            clock,
            turns,
            stopped,
            unmatched_presses: 0,
        }
    }

    /// The time control. Without one the clock counts up.
    pub fn control(&self) -> Option<&TimeControl> {
        self.control.as_ref()
    }

    /// Whether the game has been closed or given a result, so that its clock takes no more input.
    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// How many of the game's presses have matched no move.
    pub fn unmatched_presses(&self) -> usize {
        self.unmatched_presses
    }

    /// How a game ends if its flag is claimed at this stamp. `None` if no flag has fallen.
    pub fn claim(&self, game: &Game, at: f64) -> Option<Ending> {
        self.control.as_ref()?;
        let flag = self.reading(at)?.flag?;
        Some(Ending::on_time(flag.side, &game.position()))
    }

    /// The reading at a stamp, or at the stop if that came first.
    pub(super) fn reading_until(&self, at: f64) -> Option<ClockReading> {
        let at = self.stopped.map_or(at, |stopped| stopped.min(at));
        self.clock.reading(&self.turns, at)
    }

    /// What the clock shows at a stamp. With no time control, `left` is the time used.
    pub fn reading(&self, at: f64) -> Option<ClockReading> {
        let mut reading = self
            .clock
            .reading(&self.turns, self.stopped.unwrap_or(at))?;
        reading.running = reading.running.filter(|_| !self.is_stopped());
        if self.control.is_none() {
            reading.left = reading.left.map(|left| UNLIMITED - left);
        }
        Some(reading)
    }
}
