//! The operator's view of many boards: a strip under the chosen one, or a grid of all.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Sense, StrokeKind, Ui};

use super::attention::Attention;
use super::painter::ThemedPainter;
use super::players::time_left;
use super::tile::{GAP, Tile, arrange, tile_size};
use super::{miniature, turn};
use crate::ui::exhibition::PublicLayout;
use crate::ui::panel::UiFrame;
use kibitz_ecs::feed::CameraFeed;
use kibitz_ecs::settings::{Boards, Theme};
use kibitz_ecs::table::exhibit::{BoardCandidate, Director};
use kibitz_ecs::table::{
    GameClock, GameState, Remote, ReplayCursor, SavingFault, SeenBy, SelectTable, SelectedTable,
    Table,
};
use kibitz_shell::Alarm;

/// The side of a diagram in the strip, and the least in the grid, in points.
const SMALL: f32 = 80.0;
const MIN_IN_GRID: f32 = 110.0;

#[derive(QueryData)]
pub(in crate::ui) struct BoardData {
    entity: Entity,
    table: &'static Table,
    state: &'static GameState,
    clock: &'static GameClock,
    cursor: &'static ReplayCursor,
    seen_by: Option<&'static SeenBy>,
    fault: Option<&'static SavingFault>,
    remote: Option<&'static Remote>,
}

/// What the operator has chosen.
#[derive(Default)]
pub(in crate::ui) struct OverviewState {
    shows_grid: bool,
    /// Present while the window follows the action.
    director: Option<Director>,
}

/// Shows all the boards, once there are several.
#[derive(SystemParam)]
pub(in crate::ui) struct BoardsOverview<'w, 's> {
    tables: Query<'w, 's, BoardData>,
    feeds: Query<'w, 's, &'static CameraFeed>,
    selected: Res<'w, SelectedTable>,
    theme: Res<'w, Theme>,
    time: Res<'w, Time<Real>>,
    alarm: Res<'w, Alarm>,
    layout: Option<ResMut<'w, PublicLayout>>,
    commands: Commands<'w, 's>,
    state: Local<'s, OverviewState>,
}

/// A board, and why it needs attention.
type ListedBoard<'w, 's> = (BoardDataItem<'w, 's>, Option<Attention>);

pub(in crate::ui) fn show_overview(mut frame: ResMut<UiFrame>, mut overview: BoardsOverview) {
    frame.shows_all_boards = frame.ui.as_mut().is_some_and(|ui| overview.ui(ui));
}

impl BoardsOverview<'_, '_> {
    /// Takes a strip of the window, or all of it for the grid. Returns whether it took all.
    fn ui(&mut self, ui: &mut Ui) -> bool {
        let tables = self.tables.iter().filter(|data| data.table.board > 0);
        let mut boards: Vec<ListedBoard> = tables
            .map(|data| {
                let feed = self
                    .feeds
                    .get(data.seen_by.map_or(data.entity, |source| source.0));
                let attention = Attention::of(data.state, feed.ok(), data.fault, data.remote);
                (data, attention)
            })
            .collect();
        if boards.len() < 2 {
            return false;
        }
        boards.sort_by_key(|(data, _)| data.table.board);
        let (state, theme, selected) = (&mut *self.state, &*self.theme, self.selected.0);
        let (shows_grid, mut clicked) = (state.shows_grid, None);
        let contents = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                state.ui(ui);
                if let Some(layout) = &mut self.layout {
                    ui.separator();
                    public_layout_ui(ui, layout, selected);
                }
                clicked = attention_ui(ui, &boards, selected, theme);
            });
            let places = if shows_grid { grid_ui } else { strip_ui };
            places(ui, boards.len(), &mut |ui, index, rect| {
                let board = &boards[index];
                if tile_ui(ui, rect, board, Some(board.0.entity) == selected, theme) {
                    clicked = Some(board.0.entity);
                }
            });
        };
        let frame = egui::Frame::new().fill(theme.panels.background.egui());
        let frame = frame.inner_margin(egui::Margin::symmetric(10, 6));
        if shows_grid {
            egui::CentralPanel::default()
                .frame(frame)
                .show(ui, contents)
        } else {
            egui::Panel::bottom("boards")
                .frame(frame)
                .resizable(false)
                .show(ui, contents)
        };
        if clicked.is_some() {
            *state = OverviewState::default();
        }
        let followed = state.follow(self.time.elapsed_secs_f64(), &boards, selected);
        if followed.is_some() {
            self.alarm.within(std::time::Duration::from_secs(2));
        }
        if let Some(table) = clicked.or(followed.filter(|table| Some(*table) != selected)) {
            self.commands.write_message(SelectTable(table));
            ui.ctx().request_repaint();
        }
        shows_grid
    }
}

impl OverviewState {
    fn ui(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.shows_grid, false, "One board");
        ui.selectable_value(&mut self.shows_grid, true, "All boards");
        let mut follows = self.director.is_some();
        if ui.checkbox(&mut follows, "Follow the action").changed() {
            self.director = follows.then(Director::default);
        }
    }

    /// The table to select. `None` while the operator views an earlier move or an opened file.
    fn follow(
        &mut self,
        now: f64,
        boards: &[ListedBoard],
        selected: Option<Entity>,
    ) -> Option<Entity> {
        let tables = || boards.iter().map(|(data, _)| data);
        let shown = tables().find(|data| Some(data.entity) == selected)?;
        let director = self
            .director
            .as_mut()
            .filter(|_| *shown.cursor == ReplayCursor::default())?;
        let rivals = tables().map(|data| BoardCandidate {
            board: data.table.board,
            game: &data.state.game,
            is_playing: turn(data.state).is_some(),
            time_left: time_left(data.clock),
        });
        let board = director.choose(now, &rivals.collect::<Vec<_>>(), false)?;
        Some(tables().find(|data| data.table.board == board)?.entity)
    }
}

fn public_layout_ui(ui: &mut Ui, layout: &mut PublicLayout, selected: Option<Entity>) {
    ui.weak("Public screen");
    let pinned = selected.map(|table| (Boards::Feature, Some(table), "This board"));
    let choices = [
        (Boards::Auto, None, "Auto"),
        (Boards::Grid, None, "Grid"),
        (Boards::Feature, None, "The action"),
    ];
    for (boards, pinned, words) in choices.into_iter().chain(pinned) {
        if ui
            .selectable_value(layout, PublicLayout { boards, pinned }, words)
            .changed()
        {
            ui.ctx().request_repaint();
        }
    }
}

/// A button that counts the boards that need attention. A click selects the next of them.
fn attention_ui(
    ui: &mut Ui,
    boards: &[ListedBoard],
    selected: Option<Entity>,
    theme: &Theme,
) -> Option<Entity> {
    let troubled = boards
        .iter()
        .filter_map(|(data, trouble)| Some(((*trouble)?, data.entity)));
    let mut troubled: Vec<_> = troubled.collect();
    troubled.sort_by_key(|(trouble, _)| *trouble);
    let words = match troubled.len() {
        1 => "1 board needs attention".to_owned(),
        count => format!("{count} boards need attention"),
    };
    let button = egui::Button::new(RichText::new(words).color(colour(troubled.first()?.0, theme)));
    let place = troubled
        .iter()
        .position(|(_, table)| Some(*table) == selected);
    let next = troubled[place.map_or(0, |place| (place + 1) % troubled.len())].1;
    let right = egui::Layout::right_to_left(egui::Align::Center);
    let button = ui.with_layout(right, |ui| {
        ui.add(button).on_hover_text("Go to the next of them")
    });
    button.inner.clicked().then_some(next)
}

fn colour(trouble: Attention, theme: &Theme) -> egui::Color32 {
    let panels = &theme.panels;
    if trouble.is_urgent() {
        panels.bad
    } else {
        panels.warning
    }
    .egui()
}

/// Draws the tile with an index in a rectangle.
type TileUi<'a> = &'a mut dyn FnMut(&mut Ui, usize, egui::Rect);

fn strip_ui(ui: &mut Ui, count: usize, tile_ui: TileUi) {
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| flow_ui(ui, count, SMALL, tile_ui));
    });
}

fn grid_ui(ui: &mut Ui, count: usize, tile_ui: TileUi) {
    let places = arrange(
        ui.available_rect_before_wrap().shrink(GAP / 2.0),
        count,
        MIN_IN_GRID,
    );
    if places.len() == count {
        places
            .into_iter()
            .enumerate()
            .for_each(|(index, rect)| tile_ui(ui, index, rect));
    } else {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| flow_ui(ui, count, MIN_IN_GRID, tile_ui));
            });
    }
}

fn flow_ui(ui: &mut Ui, count: usize, side: f32, tile_ui: TileUi) {
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    for index in 0..count {
        let (rect, _) =
            ui.allocate_exact_size(tile_size(side) + egui::Vec2::splat(GAP), Sense::hover());
        if ui.is_rect_visible(rect) {
            tile_ui(ui, index, rect.shrink(GAP / 2.0));
        }
    }
}

/// Returns whether it was clicked.
fn tile_ui(
    ui: &mut Ui,
    rect: egui::Rect,
    board: &ListedBoard,
    is_selected: bool,
    theme: &Theme,
) -> bool {
    let ((data, attention), english) = (board, kibitz_language::Language::default().into());
    let canvas = ThemedPainter::new(ui.painter().clone(), theme, &english);
    let flag = attention.map(|trouble| (trouble.words(), colour(trouble, theme)));
    let tile = Tile {
        board: data.table.board,
        game: &data.state.game,
        diagram: &miniature(&data.state.game),
        clock: data.clock,
        turn: turn(data.state),
        flag: flag
            .as_ref()
            .map(|(words, colour)| (words.as_str(), *colour)),
    };
    tile.paint(&canvas, rect);
    if is_selected {
        canvas.painter.rect_stroke(
            rect.expand(3.0),
            6.0,
            (2.0, canvas.text),
            StrokeKind::Outside,
        );
    }
    let response = ui.interact(rect, ui.id().with(data.entity), Sense::CLICK);
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}
