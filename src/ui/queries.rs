//! What the panels read from the world.

use std::task::Poll;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::game_view::Capabilities;
use super::opened::Opened;
use super::setup::CameraTable;
use kibitz_ecs::feed::{CameraFeed, CameraFrame, Waker};
use kibitz_ecs::settings::{Languages, Settings};
use kibitz_ecs::table::{
    BoardCorners, CursorPictures, DoubtPictures, GameClock, GameState, GamesFolder, Inspected,
    PieceMasks, PlayedOnScreen, ReplayCursor, SavingFault, SeenBy, SelectedTable, Setup, Table,
    VisionTask,
};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::MovePictures;

#[derive(QueryData)]
pub(super) struct TableData {
    pub entity: Entity,
    pub table: &'static Table,
    pub state: &'static GameState,
    pub clock: &'static GameClock,
    pub cursor: &'static ReplayCursor,
    pub seen_by: Option<&'static SeenBy>,
    pub corners: Option<&'static BoardCorners>,
    masks: Option<&'static PieceMasks>,
    pub setup: Option<&'static Setup>,
    pub inspected: Option<&'static Inspected>,
    pub fault: Option<&'static SavingFault>,
    pub opened: Option<&'static Opened>,
    doubt_pictures: Option<&'static DoubtPictures>,
    illustrated: Option<&'static CursorPictures>,
    has_tracker: Has<VisionTask>,
    is_played_on_screen: Has<PlayedOnScreen>,
}

impl TableDataItem<'_, '_> {
    pub fn capabilities(&self) -> Capabilities {
        Capabilities {
            is_live: self.opened.is_none_or(|opened| opened.is_tracking),
            // A remote table has a set-up, and its tracker runs on the other machine.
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

    /// Whether it is a physical board, and not a file or a replay.
    fn is_physical(&self) -> bool {
        self.setup.is_some() && self.table.board > 0
    }
}

#[derive(SystemParam)]
pub(super) struct UiQueries<'w, 's> {
    pub tables: Query<'w, 's, TableData>,
    sources: Query<'w, 's, (&'static CameraFeed, &'static CameraFrame)>,
    selected: Res<'w, SelectedTable>,
    pub settings: Res<'w, Settings>,
    pub languages: Res<'w, Languages>,
    pub folder: Res<'w, GamesFolder>,
    pub waker: Res<'w, Waker>,
    pub alarm: Res<'w, Alarm>,
}

impl<'s> UiQueries<'_, 's> {
    pub fn shown(&self) -> Option<TableDataItem<'_, 's>> {
        self.tables.get(self.selected.0?).ok()
    }

    /// The shown table if it is a physical board, or else the physical board with the lowest
    /// number.
    pub fn live(&self) -> Option<TableDataItem<'_, 's>> {
        let real = self.tables.iter().filter(TableDataItem::is_physical);
        real.min_by_key(|data| (Some(data.entity) != self.selected.0, data.table.board))
    }

    /// The tables that have a tracker. Their games may be changed only through it.
    pub fn tracked(&self) -> Vec<TableDataItem<'_, 's>> {
        let is_tracked = |data: &TableDataItem| data.capabilities().takes_corrections;
        self.tables.iter().filter(is_tracked).collect()
    }

    pub fn close_opened(&self, commands: &mut Commands) {
        for table in self.tables.iter().filter(|table| table.opened.is_some()) {
            commands.entity(table.entity).try_despawn();
        }
    }

    /// `None` for a table without a camera.
    pub fn camera<'a>(&'a self, table: &'a TableDataItem) -> Option<CameraTable<'a>> {
        // A table on another machine is its own source.
        let source = table.seen_by.map_or(table.entity, |seen_by| seen_by.0);
        let (feed, newest) = self.sources.get(source).ok()?;
        Some(CameraTable {
            source,
            setup: table.setup?,
            state: table.state,
            feed,
            picture: newest.0.as_ref().map(|frame| &frame.picture),
            grid: table.corners.and_then(|corners| corners.0),
            masks: table.masks.and_then(|masks| masks.0.as_deref()),
            inspection: table.inspected.and_then(|seen| seen.0.as_deref()),
            settings: &self.settings,
            waker: &self.waker,
        })
    }
}
