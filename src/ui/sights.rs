//! What the panels read from the world, and the messages that they send to it.

use std::task::Poll;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::desk::{Abilities, Desk};
use super::opened::{Opened, Opener};
use super::setup::Watched;
use kibitz_ecs::feed::{CameraFeed, CameraFrame, OpenSource, Waker};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{
    Annotate, BoardCorners, ChangeSetup, ClockEvent, CursorPictures, DoubtPictures, GameClock,
    GameCommand, GameState, GamesFolder, Inspected, KeyPressed, MoveCursor, PlayedOnScreen,
    ReplayCursor, RunAppAction, SavingFault, SeenBy, SelectedTable, SetTags, Setup, Table,
    VisionTask,
};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::MovePictures;

#[derive(QueryData)]
pub(super) struct TableParts {
    pub entity: Entity,
    pub table: &'static Table,
    pub state: &'static GameState,
    pub clock: &'static GameClock,
    pub cursor: &'static ReplayCursor,
    pub seen_by: Option<&'static SeenBy>,
    pub corners: Option<&'static BoardCorners>,
    pub setup: Option<&'static Setup>,
    pub inspected: Option<&'static Inspected>,
    pub fault: Option<&'static SavingFault>,
    pub opened: Option<&'static Opened>,
    doubt_pictures: Option<&'static DoubtPictures>,
    illustrated: Option<&'static CursorPictures>,
    has_tracker: Has<VisionTask>,
    is_played_on_screen: Has<PlayedOnScreen>,
}

impl TablePartsItem<'_, '_> {
    pub fn abilities(&self) -> Abilities {
        Abilities {
            is_live: self.opened.is_none_or(|opened| opened.is_tracking),
            // A table on another machine has a set-up, and its tracker is there.
            takes_corrections: self.has_tracker || self.setup.is_some(),
            takes_moves: self.is_played_on_screen,
        }
    }

    pub fn pictures_of(&self, game: usize, ply: usize) -> Poll<Option<MovePictures>> {
        let doubtful = self
            .doubt_pictures
            .and_then(|kept| kept.0.get(&(game, ply)).cloned());
        match self.illustrated {
            Some(all) if doubtful.is_none() => all.of(game, ply),
            _ => Poll::Ready(doubtful),
        }
    }

    /// Whether it stands in a room, and is no file or replay.
    fn is_real(&self) -> bool {
        self.setup.is_some() && self.table.board > 0
    }
}

#[derive(SystemParam)]
pub(super) struct Sights<'w, 's> {
    pub tables: Query<'w, 's, TableParts>,
    sources: Query<'w, 's, (&'static CameraFeed, &'static CameraFrame)>,
    selected: Res<'w, SelectedTable>,
    pub settings: Res<'w, Settings>,
    pub folder: Res<'w, GamesFolder>,
    pub waker: Res<'w, Waker>,
    pub alarm: Res<'w, Alarm>,
}

impl<'s> Sights<'_, 's> {
    pub fn shown(&self) -> Option<TablePartsItem<'_, 's>> {
        self.tables.get(self.selected.0?).ok()
    }

    /// The camera's table: the one shown, or else the first.
    pub fn live(&self) -> Option<TablePartsItem<'_, 's>> {
        let real = self.tables.iter().filter(TablePartsItem::is_real);
        real.min_by_key(|parts| (Some(parts.entity) != self.selected.0, parts.table.board))
    }

    /// The tables whose games only their trackers may change.
    pub fn tracked(&self) -> Vec<TablePartsItem<'_, 's>> {
        let is_tracked = |parts: &TablePartsItem| parts.abilities().takes_corrections;
        self.tables.iter().filter(is_tracked).collect()
    }

    /// What is seen of a table that has a camera, and that camera.
    pub fn watched<'a>(&'a self, table: &'a TablePartsItem) -> Option<(Watched<'a>, Entity)> {
        // A table on another machine is its own source.
        let source = table.seen_by.map_or(table.entity, |seen_by| seen_by.0);
        let (feed, newest) = self.sources.get(source).ok()?;
        let watched = Watched {
            setup: table.setup?,
            state: table.state,
            feed,
            picture: newest.0.as_ref().map(|frame| &frame.picture),
            grid: table.corners.and_then(|corners| corners.0),
            inspection: table.inspected.and_then(|seen| seen.0.as_deref()),
            settings: &self.settings,
            waker: &self.waker,
        };
        Some((watched, source))
    }
}

#[derive(SystemParam)]
pub(super) struct Requests<'w, 's> {
    pub world: Commands<'w, 's>,
    pub opener: ResMut<'w, Opener>,
    pub setups: MessageWriter<'w, ChangeSetup>,
    pub tags: MessageWriter<'w, SetTags>,
    pub errands: MessageWriter<'w, RunAppAction>,
    pub commands: MessageWriter<'w, GameCommand>,
    pub clocks: MessageWriter<'w, ClockEvent>,
    pub keys: MessageWriter<'w, KeyPressed>,
    pub sources: MessageWriter<'w, OpenSource>,
    pub cursors: MessageWriter<'w, MoveCursor>,
    annotations: MessageWriter<'w, Annotate>,
}

impl Requests<'_, '_> {
    /// Sends what was done at the desk, and says whether anything was.
    pub fn send(&mut self, table: Entity, desk: &mut Desk) -> bool {
        let is_idle = desk.cursor.is_none() && desk.corrections.is_empty();
        let is_idle = is_idle && desk.annotations.is_empty();
        for (game, correction) in desk.corrections.drain(..) {
            self.commands.write(GameCommand {
                table,
                game,
                correction,
            });
        }
        for (game, annotation) in desk.annotations.drain(..) {
            self.annotations.write(Annotate {
                table,
                game,
                annotation,
            });
        }
        self.cursors
            .write_batch(desk.cursor.take().map(|to| MoveCursor { table, to }));
        !is_idle
    }

    pub fn close_opened(&mut self, sights: &Sights) {
        for table in sights.tables.iter().filter(|table| table.opened.is_some()) {
            self.world.entity(table.entity).try_despawn();
        }
    }
}
