//! The operator's window: the order of its panels, each of which is a system.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::actions::{self, UiAction};
use super::added_panels::{AddedPanels, show_added_panels};
use super::advice::AdvicePanel;
use super::board_panel::{self, DiagramFlipped};
use super::game_view::ViewMemory;
use super::help::{self, HelpDialog};
use super::library::{self, LibraryPage};
use super::pages::{self, Page};
use super::panel::{PanelContext, UiFrame};
use super::position_editor::PositionEditor;
use super::queries::UiQueries;
use super::setup::{self, SetupPage};
use super::splitters::{self, Splitters};
use super::{
    boards, corrections, game_panel, hall, header, inspector, keys, left_panel, notices, opponent,
    playback, scoresheet, theme, timeline,
};
use kibitz_ecs::feed::PluginSet;
use kibitz_ecs::table::{Annotate, GameCommand, MoveCursor};

pub(super) fn plugin(app: &mut App) {
    // Each panel takes its room from what the earlier ones have left.
    let edges = (
        left_panel::show_left_panel,
        game_panel::show_right_panel,
        header::show_header,
        actions::apply_actions,
        notices::show_notice,
    );
    let middle = (
        timeline::show_timeline.run_if(in_state(Page::Board)),
        board_panel::show_board.run_if(in_state(Page::Board)),
        scoresheet::show_scoresheet.run_if(in_state(Page::Scoresheet)),
        inspector::show_inspector.run_if(in_state(Page::Inspector)),
        library::show_library.run_if(in_state(Page::Library)),
        setup::show_setup.run_if(in_state(Page::SetUp)),
        hall::show_round.run_if(in_state(Page::Round)),
    );
    let overlays = (
        splitters::show_grips,
        corrections::show_position_dialog,
        super::missing_moves::show_missing_moves,
        super::scan_dialog::show_scan_dialog,
        opponent::show_lichess_dialog,
        help::show_help,
    );
    let frame = (
        begin_frame,
        boards::show_overview,
        prepare_view,
        keys::handle_shortcuts,
        edges.chain_ignore_deferred(),
        middle.chain_ignore_deferred(),
        overlays.chain_ignore_deferred(),
        (keys::send_clock_keys, playback::advance_playback).chain_ignore_deferred(),
        setup::send_setup,
        send_requests,
        end_frame,
        show_added_panels.run_if(resource_exists::<AddedPanels>),
    );
    app.init_state::<Page>()
        .init_resource::<UiFrame>()
        .init_resource::<ViewMemory>()
        .init_resource::<Splitters>()
        .init_resource::<DiagramFlipped>()
        .init_resource::<HelpDialog>()
        .init_resource::<PositionEditor>()
        .init_resource::<LibraryPage>()
        .init_resource::<SetupPage>()
        .add_message::<UiAction>()
        .add_systems(OnEnter(Page::Library), library::refresh_library)
        .add_systems(Update, pages::toggle_setup.in_set(PluginSet::Panels))
        // Commands wait for the end of the frame, so that no table is despawned between two panels.
        .add_systems(EguiPrimaryContextPass, frame.chain_ignore_deferred())
        .edit_schedule(EguiPrimaryContextPass, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
}

fn begin_frame(mut contexts: EguiContexts, mut frame: ResMut<UiFrame>) {
    if let Ok(context) = contexts.ctx_mut() {
        *frame = UiFrame::new(context);
    }
}

/// Brings the panels' shared memory up to date with the selected table.
fn prepare_view(
    mut frame: ResMut<UiFrame>,
    mut memory: ResMut<ViewMemory>,
    (queries, advice): (UiQueries, AdvicePanel),
    mut last_table: Local<Option<Entity>>,
) {
    let Some(ui) = frame.free_ui() else { return };
    let Some(table) = queries.shown().map(|table| table.entity) else {
        return theme::page_ui(ui, |ui| {
            ui.centered_and_justified(|ui| ui.weak("Waiting for a board…"));
        });
    };
    if last_table.replace(table) != Some(table) {
        *memory = default();
    }
    let evaluation = advice.evaluation(table).into_iter();
    let mistakes = evaluation.flat_map(|evaluation| &evaluation.review().mistakes);
    memory.found_mistakes = mistakes.map(|mistake| mistake.ply).collect();
    memory.hides_advice = !advice.shows_moves(table) || memory.is_puzzling();
}

/// Sends what the panels have requested for the shown table in this frame.
fn send_requests(
    mut context: PanelContext,
    mut commands: MessageWriter<GameCommand>,
    mut annotations: MessageWriter<Annotate>,
    mut cursors: MessageWriter<MoveCursor>,
) {
    let Some(panel) = context.panel() else { return };
    let (table, has_notes) = (panel.table.entity, panel.view.node().is_some());
    let memory = panel.view.memory;
    // The moves of a correction have no comment field to take the focus.
    memory.wants_to_comment &= has_notes;
    // Requests are handled in the next update, and an idle window would have none.
    if memory.cursor.is_some() || !memory.corrections.is_empty() || !memory.annotations.is_empty() {
        panel.ui.ctx().request_repaint();
    }
    for (game, correction) in memory.corrections.drain(..) {
        commands.write(GameCommand {
            table,
            game,
            correction,
        });
    }
    for (game, annotation) in memory.annotations.drain(..) {
        annotations.write(Annotate {
            table,
            game,
            annotation,
        });
    }
    cursors.write_batch(memory.cursor.take().map(|to| MoveCursor { table, to }));
}

fn end_frame(
    mut context: PanelContext,
    next_page: Res<NextState<Page>>,
    mut windows: Query<&mut Window, With<PrimaryWindow>>,
) {
    let title = context
        .panel()
        .map(|panel| header::window_title(&panel.view));
    let title = match title {
        Some(title) => title,
        None if context.frame.shows_all_boards => "Kibitz: all boards".to_owned(),
        None => "Kibitz".to_owned(),
    };
    for window in &mut windows {
        let mut own = window.map_unchanged(|window| &mut window.title);
        own.set_if_neq(title.clone());
    }
    // egui learns the size of a `Ui` when it is dropped, which must be within the pass.
    let ui = context.frame.ui.take();
    if let Some(ui) = ui.filter(|_| !matches!(*next_page, NextState::Unchanged)) {
        ui.ctx().request_repaint();
    }
}
