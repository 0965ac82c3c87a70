//! Lays the panels out for the selected table.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiClipboard, EguiContexts};

use super::advice::{AdviceClick, AdvicePanel, bar_ui};
use super::board_panel::BoardPanel;
use super::boards::Overview;
use super::camera_panel::{CameraPanel, feed_ui};
use super::clock_panel::ClockPanel;
use super::desk::{Desk, Draft};
use super::game_list::GameList;
use super::game_panel::game_panel_ui;
use super::hall::RoundPanel;
use super::header::{HeaderClick, header_ui, warnings_ui, window_title};
use super::help::help_ui;
use super::keys::{Wish, bound_keys, obey_keys};
use super::middle::Middle;
use super::move_card::MoveCard;
use super::notices::Notice;
use super::pages::Page;
use super::position_editor::PositionEditor;
use super::sights::{Requests, Sights, TablePartsItem};
use super::splitters::{Edge, Splitters};
use super::theme;
use super::timeline::timeline_ui;
use crate::scene::ChangeView;
use crate::settings::Keys;
use crate::table::{ClockEvent, KeyPressed, SetUpRequested};
use crate::tracking::Correction;

/// The width of the evaluation bar with its margins, in points.
const BAR_WIDTH: f32 = 32.0;
const BAR_MARGIN: i8 = 5;
/// The graph's share of the panel under the board.
const GRAPH_SHARE: f32 = 0.52;

/// What the panels remember between frames.
#[derive(Default)]
struct Panels {
    camera: CameraPanel,
    clock: ClockPanel,
    editor: PositionEditor,
    middle: Middle,
    shows_help: bool,
    /// These begin afresh with each table.
    card: MoveCard,
    games: GameList,
}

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

#[derive(SystemParam)]
struct Parts<'w, 's> {
    requests: Requests<'w, 's>,
    board: BoardPanel<'w, 's>,
    advice: AdvicePanel<'w, 's>,
    round: RoundPanel<'w, 's>,
    notice: ResMut<'w, Notice>,
    clipboard: ResMut<'w, EguiClipboard>,
    panels: Local<'s, Panels>,
}

/// The table that is shown, and the one that the clock's keys and the set-up are for.
struct Focus<'a, 'w, 's> {
    sights: &'a Sights<'w, 's>,
    table: &'a TablePartsItem<'a, 's>,
    live: &'a TablePartsItem<'a, 's>,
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
            (self.draft.1, parts.panels.card, parts.panels.games) = default();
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
        if !parts.advice.is_shown() {
            desk.hide_advice();
        }
        desk.found_mistakes = (parts.advice.evaluation(table.entity).iter())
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
                _ => (parts.panels.middle).ui(ui, sights, live, desk, &mut parts.requests),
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
        (parts.panels.middle).send_setup(context, live.entity, &mut parts.requests);
        // What was asked is done in the next update, which a still window would not have.
        if parts.requests.send(table.entity, desk) || parts.panels.middle.page != page_before {
            context.request_repaint();
        }
        window_title(desk)
    }
}

impl Parts<'_, '_> {
    fn grant(&mut self, wish: Wish, context: &egui::Context, sights: &Sights) {
        match wish {
            Wish::Flip => self.board.change_view(ChangeView::Flip),
            Wish::SwitchView => self.board.change_view(ChangeView::Switch),
            Wish::ToggleHelp => self.panels.shows_help = true,
            Wish::Tell(done) => self.notice.tell(done),
            Wish::Paste => {
                let text = self.clipboard.get_text().unwrap_or_default();
                self.requests.opener.paste(text, &sights.waker);
            }
        }
        context.request_repaint();
    }

    fn left_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        let (panels, table) = (&mut *self.panels, focus.table);
        let watched = focus.sights.watched(table).filter(|_| desk.can.is_live);
        if let Some((watched, _)) = watched {
            theme::title_row_ui(ui, theme::caption("Camera"), |ui| {
                if table.opened.is_none() && ui.button("Choose a source…").clicked() {
                    panels.middle.show_sources();
                }
            });
            panels.camera.picture_ui(ui, &watched);
            feed_ui(ui, watched.feed);
            ui.separator();
        } else if let Some(opened) = table.opened.filter(|_| table.state.number() > 1) {
            panels.games.ui(ui, desk, opened);
        }
        let pictures = table.pictures_of(desk.place.number, desk.place.ply);
        let scroll = egui::ScrollArea::vertical()
            .id_salt("move")
            .min_scrolled_height(0.0);
        scroll.show(ui, |ui| {
            panels.card.ui(ui, desk, pictures, &focus.sights.alarm)
        });
    }

    fn right_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        let (parts, table) = (focus.table, focus.table.entity);
        if desk.can.is_live
            && let Some(input) = self.panels.clock.ui(ui, parts.clock, &parts.state.game)
        {
            self.requests.clocks.write(ClockEvent { table, input });
        }
        // A correction needs the room.
        if !desk.draft.is_correcting {
            obey_advice(self.advice.ui(ui, table), desk);
        }
        let has_list = parts.opened.is_some_and(|opened| !opened.is_tracking);
        game_panel_ui(ui, desk, &mut self.panels.editor, has_list);
    }

    fn top_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        let Focus {
            sights,
            table,
            live,
        } = *focus;
        let has_camera = live.opened.is_none() && sights.watched(live).is_some();
        let way_back =
            (table.opened.is_some() && sights.tables.iter().count() > 1).then_some(if has_camera {
                "Back to the camera"
            } else {
                "Close"
            });
        match header_ui(ui, desk, self.board.is_flat(), way_back) {
            Some(HeaderClick::Wish(wish)) => self.grant(wish, ui.ctx(), sights),
            Some(HeaderClick::ResetView) => self.board.change_view(ChangeView::Reset),
            Some(HeaderClick::Close) => {
                self.requests.close_opened(sights);
                ui.ctx().request_repaint();
            }
            None => {}
        }
        (self.panels.middle).tabs_ui(ui, has_camera, self.round.is_of_use());
        let watched = sights.watched(live).map(|watched| watched.0);
        warnings_ui(ui, live.fault.or(table.fault), watched);
        if self.requests.opener.is_busy() {
            ui.weak("Opening…");
        }
    }

    fn bottom_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        ui.spacing_mut().item_spacing.y = 4.0;
        if self.advice.is_shown() {
            let height = (ui.available_height() * GRAPH_SHARE).round();
            obey_advice(self.advice.graph_ui(ui, focus.table.entity, height), desk);
        }
        timeline_ui(ui, desk);
    }

    fn board_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        if let Some(evaluation) = self.advice.evaluation(focus.table.entity) {
            let ground = egui::Frame::new()
                .fill(theme::colours(ui).panel)
                .inner_margin(BAR_MARGIN);
            let bar = theme::bare(egui::Panel::left("bar")).frame(ground);
            bar.exact_size(BAR_WIDTH).show(ui, |ui| {
                bar_ui(
                    ui,
                    ui.max_rect(),
                    evaluation.score(),
                    !self.board.is_flipped(),
                );
            });
        }
        self.board.ui(ui, desk);
    }

    fn dialogs_ui(
        &mut self,
        context: &egui::Context,
        desk: &mut Desk,
        keys: &Keys,
        had_help: bool,
    ) {
        let words = (
            "What stands on the board now?",
            "If a few moves lead there, the game goes on; if not, a new record starts.",
        );
        if let Some(position) = self.panels.editor.ui(context, words) {
            desk.correct(Correction::SetPosition(position));
            desk.look_at(desk.place.end());
        }
        self.panels.shows_help = self.panels.shows_help && help_ui(context, keys, had_help);
    }
}

fn obey_advice(click: Option<AdviceClick>, desk: &mut Desk) {
    match click {
        Some(AdviceClick::Ply(ply)) => desk.look_at(ply),
        Some(AdviceClick::Line(moves)) => desk.try_moves(&moves),
        None => {}
    }
}
