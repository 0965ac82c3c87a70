//! The one way out of a table: a [`TableUpdate`] becomes components and messages.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    AppAction, BoardRest, CommandRefused, DoubtPictures, DoubtRaised, GameClock, GameEnded,
    GameRetired, GameState, LineRevised, MovePlayed, Refusal, RunAppAction, VisionTask,
};
use kibitz_game::Game;
use kibitz_tracker::tracking::{Rest, Status, TrackerEvent};

/// What has changed at a table, whatever feeds it.
#[derive(Default)]
pub struct TableUpdate {
    pub state: Option<GameState>,
    pub pictures: Option<DoubtPictures>,
    pub clock: Option<GameClock>,
    pub rest: Option<Rest>,
    pub actions: Vec<AppAction>,
    pub events: Vec<TableEvent>,
    pub refusals: Vec<Refusal>,
    /// The games that have left the table.
    pub retired: Vec<Arc<Game>>,
    pub detected: Detected,
    /// How many more supplies have been tracked to their end.
    pub finished: usize,
}

/// A tracker's event, with the table's number for its game.
#[derive(Debug, Clone)]
pub struct TableEvent {
    pub game: usize,
    pub event: TrackerEvent,
    /// The stamp of the newest frame.
    pub at: f64,
    /// The time from that frame, or from the command, to the answer.
    pub compute_ms: f64,
}

/// The most that a table's tracker has found so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detected {
    #[default]
    Nothing,
    Board,
    Game,
}

impl From<&Status> for Detected {
    fn from(status: &Status) -> Self {
        match status {
            Status::LookingForBoard => Self::Nothing,
            Status::AwaitingPieces => Self::Board,
            _ => Self::Game,
        }
    }
}

impl From<GameState> for TableUpdate {
    fn from(state: GameState) -> Self {
        let state = Some(state);
        Self { state, ..default() }
    }
}

impl From<Refusal> for TableUpdate {
    fn from(refusal: Refusal) -> Self {
        Self {
            refusals: vec![refusal],
            ..default()
        }
    }
}

impl TableUpdate {
    /// Adds a later update. Only the newest state is kept, but every event is.
    pub(super) fn merge(&mut self, later: Self) {
        self.state = later.state.or(self.state.take());
        self.pictures = later.pictures.or(self.pictures.take());
        self.clock = later.clock.or(self.clock.take());
        self.rest = later.rest.or(self.rest.take());
        self.actions.extend(later.actions);
        self.events.extend(later.events);
        self.refusals.extend(later.refusals);
        self.retired.extend(later.retired);
        self.detected = self.detected.max(later.detected);
        self.finished += later.finished;
    }

    /// Shows it to all systems that are ordered after the calling one.
    pub fn apply(self, table: Entity, commands: &mut Commands) {
        commands.run_system_cached_with(apply_update, (table, self));
    }
}

/// The only system of Kibitz that writes a [`GameState`].
fn apply_update(
    In((table, update)): In<(Entity, TableUpdate)>,
    mut states: Query<&mut GameState>,
    (mut clocks, mut rests): (Query<&mut GameClock>, Query<&mut BoardRest>),
    mut pictures: Query<&mut DoubtPictures>,
    mut tasks: Query<&mut VisionTask>,
    mut commands: Commands,
) {
    if let (Some(new), Ok(mut state)) = (update.state, states.get_mut(table)) {
        state.set_if_neq(new);
    }
    if let (Some(new), Ok(mut clock)) = (update.clock, clocks.get_mut(table)) {
        clock.set_if_neq(new);
    }
    if let (Some(new), Ok(mut rest)) = (update.rest, rests.get_mut(table)) {
        rest.set_if_neq(BoardRest(new));
    }
    if let (Some(new), Ok(mut pictures)) = (update.pictures, pictures.get_mut(table))
        && !(pictures.0.is_empty() && new.0.is_empty())
    {
        *pictures = new;
    }
    if let Ok(mut task) = tasks.get_mut(table) {
        task.detected = task.detected.max(update.detected);
        task.finished += update.finished;
    }
    for game in update.retired {
        commands.write_message(GameRetired { table, game });
    }
    for action in update.actions {
        commands.write_message(RunAppAction(table, action));
    }
    for event in update.events {
        event.write_message(table, &mut commands);
    }
    for refusal in update.refusals {
        commands.write_message(CommandRefused::new(table, refusal.to_string()));
    }
}

impl TableEvent {
    fn write_message(self, table: Entity, commands: &mut Commands) {
        let Self { game, at, .. } = self;
        match self.event {
            TrackerEvent::Moved { ply, uci, .. } => commands.write_message(MovePlayed {
                table,
                game,
                ply,
                uci,
                at,
            }),
            TrackerEvent::Revised { ply, .. } => {
                commands.write_message(LineRevised { table, game, ply })
            }
            TrackerEvent::Doubted { ply, doubt, .. } => commands.write_message(DoubtRaised {
                table,
                game,
                ply,
                doubt,
            }),
            TrackerEvent::Ended { ending, lost, .. } => commands.write_message(GameEnded {
                table,
                game,
                ending,
                lost,
            }),
        };
    }
}
