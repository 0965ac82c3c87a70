//! Lays the panels out for the selected table.

mod parts;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};

use self::parts::{Focus, Parts};
use super::boards::Overview;
use super::desk::{Desk, Draft};
use super::header::window_title;
use super::keys::{bound_keys, obey_keys};
use super::pages::Page;
use super::sights::Sights;
use super::splitters::{Edge, Splitters};
use super::theme;
use kibitz_ecs::settings::Keys;
use kibitz_ecs::table::{KeyPressed, SetUpRequested};

/// The operator's window, for any egui context.
#[derive(SystemParam)]
pub(super) struct Layout<'w, 's> {
    sights: Sights<'w, 's>,
    parts: Parts<'w, 's>,
    overview: Overview<'w, 's>,
    set_ups: MessageReader<'w, 's, SetUpRequested>,
    splitters: Local<'s, Splitters>,
    /// With the table that it is for.
    draft: Local<'s, (Option<Entity>, Draft)>,
}

pub(super) fn show_panels(
    mut contexts: EguiContexts,
    mut layout: Layout,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let title = contexts.ctx_mut().ok().map(|context| layout.show(context));
    if let Some(title) = title.filter(|title| *title != window.title) {
        window.title = title;
    }
}

impl Layout<'_, '_> {
    /// Fills the context's whole screen, and gives a title for its window.
    pub fn show(&mut self, context: &egui::Context) -> String {
        let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background());
        let whole = whole.max_rect(context.viewport_rect());
        let ui = &mut Ui::new(context.clone(), "window".into(), whole);
        if self.overview.ui(ui) {
            self.parts.notice.ui(ui, &self.sights.alarm);
            return "Kibitz: all boards".to_owned();
        }
        let (sights, parts) = (&self.sights, &mut self.parts);
        let Some(table) = &sights.shown() else {
            let page = egui::CentralPanel::default().frame(theme::panel(ui));
            page.show(ui, |ui| {
                parts.notice.ui(ui, &sights.alarm);
                ui.centered_and_justified(|ui| ui.weak("Waiting for a board…"));
            });
            return "Kibitz".to_owned();
        };
        let live = sights.live();
        let (live, has_clock_keys) = (live.as_ref().unwrap_or(table), live.is_some());
        let focus = Focus {
            sights,
            table,
            live,
        };
        if self.draft.0.replace(table.entity) != Some(table.entity) {
            self.draft.1 = default();
            parts.panels.forget_table();
        }
        self.set_ups
            .read()
            .for_each(|_| parts.panels.middle.toggle_setup());
        let (page_before, was_help_open) = (parts.panels.middle.page, parts.panels.shows_help);

        let desk = &mut Desk::new(
            table.state,
            table.cursor,
            table.abilities(),
            &mut self.draft.1,
        );
        if !parts.advice.shows_moves(table.entity) {
            desk.hide_advice();
        }
        desk.found_mistakes = parts
            .advice
            .evaluation(table.entity)
            .iter()
            .flat_map(|evaluation| &evaluation.review().mistakes)
            .map(|mistake| mistake.ply)
            .collect();
        let no_keys = Keys::default();
        let keys = if has_clock_keys {
            &sights.settings.keys
        } else {
            &no_keys
        };
        let was_typing = context.text_edit_focused();
        for wish in obey_keys(context, desk, keys) {
            parts.grant(wish, context, sights);
        }

        let splitters = &mut self.splitters;
        splitters.panel_ui(ui, Edge::Left, |ui| parts.left_ui(ui, desk, &focus));
        splitters.panel_ui(ui, Edge::Right, |ui| parts.right_ui(ui, desk, &focus));
        let top = egui::Panel::top("status").frame(theme::panel(ui));
        top.resizable(false)
            .show(ui, |ui| parts.top_ui(ui, desk, &focus));
        parts.notice.ui(ui, &sights.alarm);
        if parts.panels.middle.page == Page::Board {
            splitters.panel_ui(ui, Edge::Bottom, |ui| parts.bottom_ui(ui, desk, &focus));
            parts.board_ui(ui, desk, &focus);
        } else {
            let page = egui::CentralPanel::default().frame(theme::panel(ui));
            page.show(ui, |ui| match parts.panels.middle.page {
                Page::Round => parts.round.ui(ui),
                _ => parts
                    .panels
                    .middle
                    .ui(ui, sights, live, desk, &mut parts.requests),
            });
        }
        // A correction has no comment's field to take the wish.
        desk.draft.wants_to_comment &= desk.node().is_some();
        splitters.grips_ui(ui, &sights.waker);
        parts.dialogs_ui(context, desk, &sights.settings.keys, was_help_open);

        let keys = &sights.settings.keys;
        for action in bound_keys(context, was_typing, keys, desk) {
            let pressed = has_clock_keys.then_some(KeyPressed {
                table: live.entity,
                action,
            });
            parts.requests.keys.write_batch(pressed);
            context.request_repaint();
        }
        if let Some(wait) = desk.play_back(context.input(|input| input.time)) {
            sights.alarm.within(wait);
        }
        parts
            .panels
            .middle
            .send_setup(context, live.entity, &mut parts.requests);
        // What was asked is done in the next update, which a still window would not have.
        if parts.requests.send(table.entity, desk) || parts.panels.middle.page != page_before {
            context.request_repaint();
        }
        window_title(desk)
    }
}
