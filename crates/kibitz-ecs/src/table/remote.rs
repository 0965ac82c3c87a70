//! Tables that are tracked on another machine.

use std::sync::Arc;

use bevy::prelude::*;

use super::update::TableEvent;
use super::{BoardCorners, DoubtPictures, GameState, SavingFault, Setup, TableUpdate};
use crate::feed::{CameraFeed, CameraFrame};
use kibitz_game::Game;
use kibitz_tracker::tracking::changes;

/// A table whose components come from a recorder elsewhere, to which its commands are sent.
/// It is its own source: the [`CameraFeed`] and the [`CameraFrame`] are on the table.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[require(
    Setup,
    BoardCorners,
    DoubtPictures,
    SavingFault,
    CameraFeed,
    CameraFrame
)]
#[non_exhaustive]
pub struct Remote {
    /// Whether the recorder is being heard. If not, the table shows what it last said.
    pub is_online: bool,
}

impl TableUpdate {
    /// Adds the events that lead from one state of a remote table to the next.
    pub fn add_events_between(&mut self, old: &GameState, new: &GameState) {
        for (number, id, game) in old.numbered_games() {
            if number <= new.retired && new.number_of(id).is_none() {
                self.retired.push(Arc::new(game.clone()));
            }
        }
        let unseen = Game::default();
        for (number, id, game) in new.numbered_games() {
            let before = old.number_of(id).and_then(|number| old.numbered(number));
            let is_left = id == old.id && id != new.id && !id.is_empty();
            for event in changes(number, before.unwrap_or(&unseen), game, is_left) {
                self.events.push(TableEvent {
                    game: number,
                    event,
                    at: game.plies.last().and_then(|ply| ply.at).unwrap_or(0.0),
                    compute_ms: 0.0,
                });
            }
        }
    }
}
