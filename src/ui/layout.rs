//! Lays the panels out for one table, and turns what is done in them into messages.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiTextureHandle, egui};

use super::board_panel::{board_ui, status_ui};
use super::camera_panel::{CameraPanel, feed_ui};
use super::clock_panel::ClockPanel;
use super::cursor::MoveCursor;
use super::desk::{Desk, Draft};
use super::game_panel::game_panel_ui;
use super::keys::{bound_keys, obey_keys};
use super::move_card::MoveCard;
use super::notices::Notice;
use super::position_editor::PositionEditor;
use super::theme;
use crate::feed::{CameraFeed, CameraFrame, OpenSource};
use crate::scene::{BoardPicture, ChangeView, Picker, Sketch};
use crate::settings::Settings;
use crate::table::{
    BoardCorners, ClockEvent, DoubtPictures, GameClock, GameCommand, GameState, KeyPressed,
    ReplayCursor, SavingFault, SeenBy, Table,
};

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
}

#[derive(QueryData)]
pub(super) struct TableParts {
    entity: Entity,
    table: &'static Table,
    state: &'static GameState,
    clock: &'static GameClock,
    cursor: &'static ReplayCursor,
    seen_by: Option<&'static SeenBy>,
    corners: Option<&'static BoardCorners>,
    pictures: Option<&'static DoubtPictures>,
    fault: Option<&'static SavingFault>,
}

#[derive(SystemParam)]
pub(super) struct Sights<'w, 's> {
    tables: Query<'w, 's, TableParts>,
    sources: Query<'w, 's, (&'static CameraFeed, &'static CameraFrame)>,
    picture: Res<'w, BoardPicture>,
    picker: Picker<'w, 's>,
    settings: Res<'w, Settings>,
}

#[derive(SystemParam)]
pub(super) struct Requests<'w> {
    commands: MessageWriter<'w, GameCommand>,
    clocks: MessageWriter<'w, ClockEvent>,
    keys: MessageWriter<'w, KeyPressed>,
    sources: MessageWriter<'w, OpenSource>,
    cursors: MessageWriter<'w, MoveCursor>,
    views: MessageWriter<'w, ChangeView>,
    sketches: MessageWriter<'w, Sketch>,
}

pub(super) fn show_panels(
    mut contexts: EguiContexts,
    sights: Sights,
    mut requests: Requests,
    mut notice: ResMut<Notice>,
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
    } = &mut *panels;
    let sketch_before = draft.sketch.clone();
    let mut desk = Desk::new(table.state, *table.cursor, draft);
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
        if let Some(&SeenBy(source)) = table.seen_by
            && let Ok((feed, newest)) = sights.sources.get(source)
        {
            if let Some(origin) = camera.picker_ui(ui) {
                requests.sources.write(OpenSource { source, origin });
                desk.return_to_live();
            }
            let grid = table.corners.and_then(|corners| corners.0);
            camera.picture_ui(ui, newest, grid, &table.state.status);
            feed_ui(ui, feed);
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
            status_ui(ui, &table.state.status, &mut views);
            if let Some(SavingFault(Some(fault))) = table.fault {
                ui.colored_label(theme::WRONG, format!("Not saved yet: {fault}"));
            }
        });
    notice.ui(ui);
    board_ui(ui, &mut desk, picture, &sights.picker, &mut views);
    editor.ui(context, &mut desk);
    for action in bound_keys(context, was_typing, &sights.settings.keys, &mut desk) {
        requests.keys.write(KeyPressed {
            table: table.entity,
            action,
        });
        context.request_repaint();
    }

    // The scene reads the sketch in the next update, which a still window would not have.
    if desk.draft.sketch != sketch_before {
        context.request_repaint();
    }
    requests.send(table.entity, desk, views);
}

impl Requests<'_> {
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
        self.sketches.write(desk.draft.sketch.clone());
        self.views.write_batch(views);
    }
}
