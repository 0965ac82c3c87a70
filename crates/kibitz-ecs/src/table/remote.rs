//! Tables that are tracked on another machine.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::journal_writer::{JournalWriter, Report};
use super::systems::Announcer;
use super::update::TableEvent;
use super::{BoardCorners, DoubtPictures, GameState, SavingFault, Setup};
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

/// Reports what has happened at a remote table as a tracker would have: in messages and in the
/// events file.
#[derive(SystemParam)]
pub struct Echo<'w> {
    announcer: Announcer<'w>,
    writer: Res<'w, JournalWriter>,
}

impl Echo<'_> {
    /// Announces what leads from one state to the next.
    pub fn announce(&mut self, table: Entity, board: usize, old: &GameState, new: &GameState) {
        let mut report = Report::default();
        let is_gone = |(number, id, _): &(usize, &str, _)| {
            *number <= new.retired && new.number_of(id).is_none()
        };
        for (.., game) in old.numbered_games().filter(is_gone) {
            self.announcer.retire(table, Arc::new(game.clone()));
        }
        let unseen = Game::default();
        for (number, id, game) in new.numbered_games() {
            let before = old.number_of(id).and_then(|number| old.numbered(number));
            let is_left = id == old.id && id != new.id && !id.is_empty();
            for event in changes(number, before.unwrap_or(&unseen), game, is_left) {
                let notice = TableEvent {
                    game: number,
                    event,
                    at: game.plies.last().and_then(|ply| ply.at).unwrap_or(0.0),
                    compute_ms: 0.0,
                };
                self.announcer.announce(table, notice.clone());
                report.record.notices.push(notice);
            }
        }
        self.writer.submit(board, report, &default());
    }
}
