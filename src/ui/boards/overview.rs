//! The operator's view of many boards: a strip under the chosen one, or a grid of all.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Sense, StrokeKind, Ui};

use super::attention::Attention;
use super::ink::Ink;
use super::players::time_left;
use super::tile::{GAP, Tile, arrange, tile_size};
use super::{miniature, turn};
use crate::ui::exhibition::Wishes;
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
pub(in crate::ui) struct Parts {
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
pub(in crate::ui) struct Choices {
    shows_grid: bool,
    /// Present while the window follows the action.
    director: Option<Director>,
}

/// Shows all the boards, once there are several.
#[derive(SystemParam)]
pub(in crate::ui) struct Overview<'w, 's> {
    tables: Query<'w, 's, Parts>,
    feeds: Query<'w, 's, &'static CameraFeed>,
    selected: Res<'w, SelectedTable>,
    theme: Res<'w, Theme>,
    time: Res<'w, Time<Real>>,
    alarm: Res<'w, Alarm>,
    wishes: Option<ResMut<'w, Wishes>>,
    commands: Commands<'w, 's>,
    choices: Local<'s, Choices>,
}

/// A board, and what is wrong at it.
type Listed<'w, 's> = (PartsItem<'w, 's>, Option<Attention>);

impl Overview<'_, '_> {
    /// Takes a strip of the window, or all of it for the grid. Says whether it took all.
    pub fn ui(&mut self, ui: &mut Ui) -> bool {
        let tables = self.tables.iter().filter(|parts| parts.table.board > 0);
        let mut boards: Vec<Listed> = tables
            .map(|parts| {
                let feed = self
                    .feeds
                    .get(parts.seen_by.map_or(parts.entity, |source| source.0));
                let attention = Attention::of(parts.state, feed.ok(), parts.fault, parts.remote);
                (parts, attention)
            })
            .collect();
        if boards.len() < 2 {
            return false;
        }
        boards.sort_by_key(|(parts, _)| parts.table.board);
        let (choices, theme, selected) = (&mut *self.choices, &*self.theme, self.selected.0);
        let (shows_grid, mut clicked) = (choices.shows_grid, None);
        let contents = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                choices.ui(ui);
                if let Some(wishes) = &mut self.wishes {
                    ui.separator();
                    wishes_ui(ui, wishes, selected);
                }
                clicked = troubles_ui(ui, &boards, selected, theme);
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
            (egui::Panel::bottom("boards").frame(frame).resizable(false)).show(ui, contents)
        };
        if clicked.is_some() {
            *choices = Choices::default();
        }
        let followed = choices.follow(self.time.elapsed_secs_f64(), &boards, selected);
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

impl Choices {
    fn ui(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.shows_grid, false, "One board");
        ui.selectable_value(&mut self.shows_grid, true, "All boards");
        let mut follows = self.director.is_some();
        if ui.checkbox(&mut follows, "Follow the action").changed() {
            self.director = follows.then(Director::default);
        }
    }

    /// The table to turn to. None is while the operator looks back or has a file open.
    fn follow(&mut self, now: f64, boards: &[Listed], selected: Option<Entity>) -> Option<Entity> {
        let tables = || boards.iter().map(|(parts, _)| parts);
        let shown = tables().find(|parts| Some(parts.entity) == selected)?;
        let director = self
            .director
            .as_mut()
            .filter(|_| *shown.cursor == ReplayCursor::default())?;
        let rivals = tables().map(|parts| BoardCandidate {
            board: parts.table.board,
            game: &parts.state.game,
            is_playing: turn(parts.state).is_some(),
            time_left: time_left(parts.clock),
        });
        let board = director.choose(now, &rivals.collect::<Vec<_>>(), false)?;
        Some(tables().find(|parts| parts.table.board == board)?.entity)
    }
}

fn wishes_ui(ui: &mut Ui, wishes: &mut Wishes, selected: Option<Entity>) {
    ui.weak("Public screen");
    let pinned = selected.map(|table| (Boards::Feature, Some(table), "This board"));
    let choices = [
        (Boards::Auto, None, "Auto"),
        (Boards::Grid, None, "Grid"),
        (Boards::Feature, None, "The action"),
    ];
    for (boards, pinned, words) in choices.into_iter().chain(pinned) {
        if ui
            .selectable_value(wishes, Wishes { boards, pinned }, words)
            .changed()
        {
            ui.ctx().request_repaint();
        }
    }
}

/// Counts the boards in trouble, for those that have scrolled away. A click goes to the next.
fn troubles_ui(
    ui: &mut Ui,
    boards: &[Listed],
    selected: Option<Entity>,
    theme: &Theme,
) -> Option<Entity> {
    let troubled = boards
        .iter()
        .filter_map(|(parts, trouble)| Some(((*trouble)?, parts.entity)));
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

/// Says whether it was clicked.
fn tile_ui(
    ui: &mut Ui,
    rect: egui::Rect,
    board: &Listed,
    is_selected: bool,
    theme: &Theme,
) -> bool {
    let ((parts, attention), ink) = (board, Ink::new(ui.painter().clone(), theme));
    let flag = attention.map(|trouble| (trouble.words(), colour(trouble, theme)));
    let tile = Tile {
        board: parts.table.board,
        game: &parts.state.game,
        diagram: &miniature(&parts.state.game),
        clock: parts.clock,
        turn: turn(parts.state),
        flag: flag
            .as_ref()
            .map(|(words, colour)| (words.as_str(), *colour)),
    };
    tile.paint(&ink, rect);
    if is_selected {
        ink.painter
            .rect_stroke(rect.expand(3.0), 6.0, (2.0, ink.text), StrokeKind::Outside);
    }
    let response = ui.interact(rect, ui.id().with(parts.entity), Sense::CLICK);
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}
