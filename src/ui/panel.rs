//! What every panel's system needs: room to draw in, and the shown game.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Context, Ui};

use super::game_view::{GameView, ViewMemory};
use super::queries::{TableDataItem, UiQueries};
use super::theme;

/// The frame that is being drawn.
#[derive(Resource, Default)]
pub(super) struct UiFrame {
    /// The room that the panels have left so far. `None` between frames.
    pub ui: Option<Ui>,
    /// Whether the grid of all boards covers the window.
    pub shows_all_boards: bool,
    /// Whether a text field had the focus before the panels were drawn.
    pub was_typing: bool,
}

impl UiFrame {
    pub fn new(context: &Context) -> Self {
        Self {
            ui: Some(theme::root_ui(context, "window")),
            shows_all_boards: false,
            was_typing: context.text_edit_focused(),
        }
    }

    /// The room for the panels of one board, unless the grid has taken it.
    pub fn free_ui(&mut self) -> Option<&mut Ui> {
        self.ui.as_mut().filter(|_| !self.shows_all_boards)
    }
}

#[derive(SystemParam)]
pub(super) struct PanelContext<'w, 's> {
    pub frame: ResMut<'w, UiFrame>,
    memory: ResMut<'w, ViewMemory>,
    queries: UiQueries<'w, 's>,
}

pub(super) struct Panel<'a, 'w, 's> {
    pub ui: &'a mut Ui,
    pub view: GameView<'a>,
    pub queries: &'a UiQueries<'w, 's>,
    /// The shown table.
    pub table: TableDataItem<'a, 's>,
    /// The table that the set-up is for: a camera's, or else the shown one.
    pub live: TableDataItem<'a, 's>,
}

impl<'w, 's> PanelContext<'w, 's> {
    /// `None` while no table is shown.
    pub fn panel(&mut self) -> Option<Panel<'_, 'w, 's>> {
        let (ui, queries) = (self.frame.free_ui()?, &self.queries);
        let table = queries.shown()?;
        Some(Panel {
            ui,
            view: GameView::new(
                table.state,
                table.cursor,
                table.capabilities(),
                &mut self.memory,
            ),
            queries,
            table,
            live: queries.live().or_else(|| queries.shown())?,
        })
    }
}
