//! Lays the panels out for one table, and turns what is done in them into messages.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiTextureHandle, egui};

use super::board_panel::{board_ui, saved_game_ui, status_ui, warnings_ui};
use super::camera_panel::{CameraPanel, feed_ui};
use super::clock_panel::ClockPanel;
use super::desk::{Desk, Draft};
use super::game_panel::game_panel_ui;
use super::keys::{bound_keys, obey_keys};
use super::middle::{Middle, Reopened};
use super::move_card::MoveCard;
use super::notices::Notice;
use super::pages::Page;
use super::position_editor::PositionEditor;
use super::theme;
use crate::feed::{CameraFeed, CameraFrame, OpenSource, Waker};
use crate::scene::{BoardPicture, ChangeView, Picker, Sketch};
use crate::settings::Settings;
use crate::table::{
    BoardCorners, ChangeSetup, ClockEvent, DoubtPictures, GameClock, GameCommand, GameState,
    GamesFolder, Inspected, KeyPressed, MoveCursor, OpenSavedGame, ReplayCursor, RunErrand,
    SavingFault, SeenBy, SetTags, SetUpRequested, Setup, Table,
};
use crate::tracking::Correction;

/// The shares of the window's width that the side panels take, and their least widths in points.
const LEFT: (f32, f32) = (0.265, 300.0);
const RIGHT: (f32, f32) = (0.19, 272.0);

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    draft: Draft,
    camera: CameraPanel,
    card: MoveCard,
    clock: ClockPanel,
    editor: PositionEditor,
    middle: Middle,
}

#[derive(QueryData)]
pub(super) struct TableParts {
    pub entity: Entity,
    pub table: &'static Table,
    pub state: &'static GameState,
    pub clock: &'static GameClock,
    pub cursor: &'static ReplayCursor,
    pub seen_by: Option<&'static SeenBy>,
    pub corners: Option<&'static BoardCorners>,
    pub pictures: Option<&'static DoubtPictures>,
    pub setup: Option<&'static Setup>,
    pub inspected: Option<&'static Inspected>,
    pub fault: Option<&'static SavingFault>,
}

#[derive(SystemParam)]
pub(super) struct Sights<'w, 's> {
    pub tables: Query<'w, 's, TableParts>,
    pub sources: Query<'w, 's, (&'static CameraFeed, &'static CameraFrame)>,
    pub picture: Res<'w, BoardPicture>,
    pub picker: Picker<'w, 's>,
    pub settings: Res<'w, Settings>,
    pub reopened: Query<'w, 's, Entity, With<Reopened>>,
    pub folder: Res<'w, GamesFolder>,
    pub waker: Res<'w, Waker>,
}

#[derive(SystemParam)]
pub(super) struct Requests<'w, 's> {
    pub world: Commands<'w, 's>,
    pub setups: MessageWriter<'w, ChangeSetup>,
    pub tags: MessageWriter<'w, SetTags>,
    pub saved_games: MessageWriter<'w, OpenSavedGame>,
    pub errands: MessageWriter<'w, RunErrand>,
    pub commands: MessageWriter<'w, GameCommand>,
    pub clocks: MessageWriter<'w, ClockEvent>,
    pub keys: MessageWriter<'w, KeyPressed>,
    pub sources: MessageWriter<'w, OpenSource>,
    pub cursors: MessageWriter<'w, MoveCursor>,
    pub views: MessageWriter<'w, ChangeView>,
    pub sketches: MessageWriter<'w, Sketch>,
}

pub(super) fn show_panels(
    mut contexts: EguiContexts,
    sights: Sights,
    mut requests: Requests,
    mut notice: ResMut<Notice>,
    mut set_ups: MessageReader<SetUpRequested>,
    mut panels: Local<Panels>,
) {
    let picture = contexts.add_image(EguiTextureHandle::Weak(sights.picture.0.id()));
    let table = sights.tables.iter().min_by_key(|parts| parts.table.board);
    let (Ok(context), Some(table)) = (contexts.ctx_mut(), table) else {
        return;
    };
    let Panels {
        draft,
        camera,
        card,
        clock,
        editor,
        middle,
    } = &mut *panels;
    let with_camera = sights.tables.iter().filter(|parts| parts.seen_by.is_some());
    let live = with_camera.min_by_key(|parts| parts.table.board);
    let live = live.as_ref().unwrap_or(&table);
    set_ups.read().for_each(|_| middle.toggle_setup());
    let page_before = middle.page;
    let sketch_before = draft.sketch.clone();
    let mut desk = Desk::new(table.state, table.cursor.clone(), draft);
    let mut views = Vec::new();
    let was_typing = context.text_edit_focused();
    obey_keys(context, &mut desk, &mut views);

    let window = context.viewport_rect();
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(window);
    let ui = &mut egui::Ui::new(context.clone(), "window".into(), whole);
    let frame = egui::Frame::new()
        .fill(theme::PANEL)
        .inner_margin(egui::Margin::symmetric(14, 10));
    let side = |panel: egui::Panel, (share, least): (f32, f32)| {
        panel
            .frame(frame)
            .resizable(false)
            .exact_size((window.width() * share).max(least).round())
    };
    side(egui::Panel::left("camera"), LEFT).show(ui, |ui| {
        if let Some((watched, _)) = sights.watched(live) {
            theme::title_row_ui(ui, theme::caption("Camera"), |ui| {
                if ui.button("Choose a source…").clicked() {
                    middle.show_sources();
                }
            });
            camera.picture_ui(ui, &watched);
            feed_ui(ui, watched.feed);
            ui.separator();
        }
        egui::ScrollArea::vertical().show(ui, |ui| card.ui(ui, &mut desk, table.pictures));
    });
    side(egui::Panel::right("game"), RIGHT).show(ui, |ui| {
        if let Some(input) = clock.ui(ui, table.clock, &table.state.game) {
            requests.clocks.write(ClockEvent {
                table: table.entity,
                input,
            });
        }
        game_panel_ui(ui, &mut desk, editor);
    });
    egui::Panel::top("status")
        .frame(frame)
        .resizable(false)
        .show(ui, |ui| {
            let is_reopened = sights.reopened.contains(table.entity);
            if is_reopened && saved_game_ui(ui) {
                requests.close_saved_game(&sights);
                ui.ctx().request_repaint();
            } else if !is_reopened {
                status_ui(ui, &table.state.status, &mut views);
            }
            middle.tabs_ui(ui);
            warnings_ui(
                ui,
                live.fault,
                sights.watched(live).map(|watched| watched.0),
            );
        });
    notice.ui(ui);
    if middle.page == Page::Board {
        board_ui(ui, &mut desk, picture, &sights.picker, &mut views);
    } else {
        let page = egui::CentralPanel::default().frame(frame);
        page.show(ui, |ui| {
            middle.ui(ui, &sights, live, &mut desk, &mut requests)
        });
    }
    let words = (
        "What stands on the board now?",
        "If a few moves lead there, the game goes on; if not, a new record starts.",
    );
    if let Some(position) = editor.ui(context, words) {
        desk.correct(Correction::SetPosition(position));
        desk.look_at(desk.place.end());
    }
    for action in bound_keys(context, was_typing, &sights.settings.keys, &mut desk) {
        requests.keys.write(KeyPressed {
            table: live.entity,
            action,
        });
        context.request_repaint();
    }

    // The scene reads the sketch in the next update, which a still window would not have.
    if desk.draft.sketch != sketch_before || middle.page != page_before {
        context.request_repaint();
    }
    middle.send_setup(context, live.entity, &mut requests);
    requests.send(table.entity, desk, views);
}

impl Requests<'_, '_> {
    fn send(&mut self, table: Entity, desk: Desk, views: Vec<ChangeView>) {
        let command = |(game, correction)| GameCommand {
            table,
            game,
            correction,
        };
        self.commands
            .write_batch(desk.corrections.into_iter().map(command));
        self.cursors
            .write_batch(desk.cursor.map(|to| MoveCursor { table, to }));
        self.sketches.write(Sketch {
            picked: desk.draft.sketch.picked,
        });
        self.views.write_batch(views);
    }
}
