//! The right panel: the clock, the advice, the notation and the buttons under it.

use bevy::prelude::{Local, MessageWriter, ResMut};
use bevy_egui::egui::{self, Button, Ui};

use super::advice::AdvicePanel;
use super::clock_panel::ClockPanel;
use super::corrections::corrections_ui;
use super::game_view::GameView;
use super::labels;
use super::notation::notation_ui;
use super::opponent::MatchPanel;
use super::panel::{Panel, PanelContext};
use super::playback::{pace_ui, play_button_ui};
use super::position_editor::PositionEditor;
use super::result_buttons::result_buttons_ui;
use super::splitters::{Edge, Splitters};
use super::theme::{self, wide_button};
use kibitz_ecs::table::ClockEvent;

pub(super) fn show_right_panel(
    mut context: PanelContext,
    mut splitters: ResMut<Splitters>,
    (mut advice, mut matches): (AdvicePanel, MatchPanel),
    mut editor: ResMut<PositionEditor>,
    mut clock_events: MessageWriter<ClockEvent>,
    mut clock_panel: Local<ClockPanel>,
) {
    let Some(Panel {
        ui,
        mut view,
        table,
        queries,
        ..
    }) = context.panel()
    else {
        return;
    };
    let has_list = table.opened.is_some_and(|opened| !opened.is_tracking);
    let (table, state, clock) = (table.entity, table.state, table.clock);
    splitters.panel_ui(ui, Edge::Right, |ui| {
        let is_online = matches.is_online(table);
        if view.can.is_live && clock.state().is_some() {
            if let Some(input) = clock_panel.ui(ui, clock, &state.game, is_online != Some(true)) {
                clock_events.write(ClockEvent { table, input });
            }
            if view.can.takes_corrections
                && !view.memory.is_correcting
                && is_online.is_none_or(|it| {
                    !it && (state.game.ending.is_some() || clock.claim(&state.game).is_some())
                })
                && let Some(result) =
                    result_buttons_ui(ui, &state.game, clock, &queries.settings.keys)
            {
                view.memory.corrections.push((state.number(), result));
            }
            ui.separator();
        }
        // A correction needs the room.
        if !view.memory.is_correcting {
            if view.memory.retry.is_none() {
                matches.ui(ui, table);
            }
            if let Some(click) = advice.ui(ui, table, &mut view) {
                click.apply(&mut view);
            }
        }
        game_panel_ui(ui, &mut view, &mut editor, has_list);
    });
}

/// `has_list` says that the games are listed elsewhere.
fn game_panel_ui(ui: &mut Ui, view: &mut GameView, editor: &mut PositionEditor, has_list: bool) {
    if !has_list && view.state.first_part(view.state.number()) > 1 {
        theme::title_row_ui(ui, theme::caption("Notation"), |ui| {
            game_switch_ui(ui, view)
        });
    }
    theme::bare(egui::Panel::bottom("game controls")).show(ui, |ui| {
        ui.add_space(8.0);
        steps_ui(ui, view);
        if view.memory.is_correcting {
            return corrections_ui(ui, view, editor);
        }
        ui.columns_const(|[left, right]| {
            pace_ui(left, &mut view.memory.playback);
            let hint = "Change the record itself, where it is wrong (C)";
            if view.can.takes_corrections && wide_button(right, true, "Correct…", hint).clicked()
            {
                view.toggle_correcting();
            }
        });
    });
    egui::Frame::new()
        .fill(theme::colours(ui).background)
        .corner_radius(8)
        .inner_margin(6)
        .show(ui, |ui| notation_ui(ui, view));
}

fn game_switch_ui(ui: &mut Ui, view: &mut GameView) {
    let (state, shown) = (view.state, view.state.first_part(view.place.number));
    let title = format!("Game {shown} of {}", state.first_part(state.number()));
    egui::ComboBox::from_id_salt("game")
        .selected_text(title)
        .show_ui(ui, |ui| {
            let numbers = (state.retired + 1..=state.number()).rev();
            for number in numbers.filter(|number| state.first_part(*number) == *number) {
                let summary = labels::summary(&state.whole(number));
                let entry = Button::selectable(number == shown, format!("Game {number}"))
                    .right_text(summary);
                if ui.add(entry).clicked() {
                    view.go_to_game(state.last_part(number));
                }
            }
        });
}

fn steps_ui(ui: &mut Ui, view: &mut GameView) {
    let is_in_game = view.place.path.is_empty();
    let number = view.place.number;
    let back = view.place.ply > 0 || !is_in_game || view.state.first_part(number) < number;
    let on = view.next().is_some() || view.state.last_part(number) > number;
    let to_the_end = view.place.ply < view.place.end() || !is_in_game;
    ui.columns_const(|[first, previous, play, next, last]| {
        if wide_button(first, back, "⏮", "The starting position (Home)").clicked() {
            view.go_to_ply(0);
        }
        if wide_button(previous, back, "⏴", "One move back (Left)").clicked() {
            view.step(false);
        }
        play_button_ui(play, view);
        if wide_button(next, on, "⏵", "One move on (Right)").clicked() {
            view.step(true);
        }
        if wide_button(last, to_the_end, "⏭", "The last move (End)").clicked() {
            view.go_to_ply(view.place.end());
        }
    });
}
