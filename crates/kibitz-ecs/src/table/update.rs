//! What a tracker's task leaves for the next update.

use std::sync::Arc;

use super::app_actions::AppAction;
use super::{DoubtPictures, GameClock, GameState};
use kibitz_game::Game;
use kibitz_tracker::tracking::{Standing, Status, TrackerEvent};
use kibitz_tracker::vision::{Grid, Masks};

/// A tracker's event, with the table's number for its game.
#[derive(Debug, Clone)]
pub(super) struct TableEvent {
    pub game: usize,
    pub event: TrackerEvent,
    /// The stamp of the newest frame.
    pub at: f64,
    /// The time from that frame, or from the command, to the answer.
    pub compute_ms: f64,
}

/// The most that a table's camera has ever shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detected {
    #[default]
    Nothing,
    Board,
    Game,
}

impl Detected {
    pub(super) fn of(status: &Status) -> Self {
        match status {
            Status::LookingForBoard => Self::Nothing,
            Status::AwaitingPieces => Self::Board,
            _ => Self::Game,
        }
    }
}

/// Changes to the record. They pass through the writer, so that they are saved before they show.
#[derive(Default)]
pub(super) struct TableUpdate {
    pub state: Option<(GameState, DoubtPictures)>,
    pub clock: Option<GameClock>,
    pub actions: Vec<AppAction>,
    pub notices: Vec<TableEvent>,
    pub refusals: Vec<String>,
    /// The games that have left the table.
    pub retired: Vec<Arc<Game>>,
    pub detected: Detected,
    /// How many supplies have been tracked to their end.
    pub finished: usize,
}

impl TableUpdate {
    /// Adds a later one. Only the newest state matters, but every notice does.
    pub fn absorb(&mut self, later: Self) {
        self.state = later.state.or(self.state.take());
        self.clock = later.clock.or(self.clock.take());
        self.actions.extend(later.actions);
        self.notices.extend(later.notices);
        self.refusals.extend(later.refusals);
        self.retired.extend(later.retired);
        self.detected = self.detected.max(later.detected);
        self.finished += later.finished;
    }
}

/// Where the tracker sees the board and the pieces.
#[derive(Clone, Default)]
pub struct View {
    pub grid: Option<Grid>,
    pub masks: Option<Arc<Masks>>,
    pub standing: Option<Standing>,
}

impl View {
    pub fn has_masks(&self, masks: &Option<Arc<Masks>>) -> bool {
        self.masks.as_ref().map(Arc::as_ptr) == masks.as_ref().map(Arc::as_ptr)
    }
}
