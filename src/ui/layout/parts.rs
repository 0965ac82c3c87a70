//! What stands in each of the window's panels.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;
use bevy_egui::egui::{self, Ui};

use crate::ui::advice::{AdviceClick, AdvicePanel, bar_ui};
use crate::ui::board_panel::BoardPanel;
use crate::ui::camera_panel::{CameraPanel, feed_ui};
use crate::ui::clock_panel::ClockPanel;
use crate::ui::desk::Desk;
use crate::ui::game_list::GameList;
use crate::ui::game_panel::game_panel_ui;
use crate::ui::hall::RoundPanel;
use crate::ui::header::{HeaderClick, header_ui, warnings_ui};
use crate::ui::help::help_ui;
use crate::ui::keys::Wish;
use crate::ui::middle::Middle;
use crate::ui::move_card::MoveCard;
use crate::ui::notices::Notice;
use crate::ui::position_editor::PositionEditor;
use crate::ui::result_buttons::result_buttons_ui;
use crate::ui::sights::{Requests, Sights, TablePartsItem};
use crate::ui::theme;
use crate::ui::timeline::timeline_ui;
use kibitz_board::ChangeView;
use kibitz_ecs::settings::Keys;
use kibitz_ecs::table::ClockEvent;
use kibitz_tracker::tracking::Correction;

/// The width of the evaluation bar with its margins, in points.
const BAR_WIDTH: f32 = 32.0;
const BAR_MARGIN: i8 = 5;
/// The graph's share of the panel under the board.
const GRAPH_SHARE: f32 = 0.52;

/// What the panels remember between frames.
#[derive(Default)]
pub(super) struct Panels {
    camera: CameraPanel,
    clock: ClockPanel,
    editor: PositionEditor,
    pub middle: Middle,
    pub shows_help: bool,
    card: MoveCard,
    games: GameList,
}

impl Panels {
    pub fn forget_table(&mut self) {
        (self.card, self.games) = default();
    }
}

#[derive(SystemParam)]
pub(super) struct Parts<'w, 's> {
    pub requests: Requests<'w, 's>,
    board: BoardPanel<'w, 's>,
    pub advice: AdvicePanel<'w, 's>,
    pub round: RoundPanel<'w, 's>,
    pub notice: ResMut<'w, Notice>,
    clipboard: ResMut<'w, EguiClipboard>,
    pub panels: Local<'s, Panels>,
}

/// The table that is shown, and the one that the clock's keys and the set-up are for.
pub(super) struct Focus<'a, 'w, 's> {
    pub sights: &'a Sights<'w, 's>,
    pub table: &'a TablePartsItem<'a, 's>,
    pub live: &'a TablePartsItem<'a, 's>,
}

impl Parts<'_, '_> {
    pub fn grant(&mut self, wish: Wish, context: &egui::Context, sights: &Sights) {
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

    pub fn left_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        let (panels, table) = (&mut *self.panels, focus.table);
        let watched = focus.sights.watched(table).filter(|_| desk.can.is_live);
        if let Some((watched, _)) = watched {
            theme::title_row_ui(ui, theme::caption("Camera"), |ui| {
                // The source of a board on another machine is chosen there.
                let is_ours = table.opened.is_none() && table.seen_by.is_some();
                if is_ours && ui.button("Choose a source…").clicked() {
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

    pub fn right_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        let (parts, table) = (focus.table, focus.table.entity);
        if desk.can.is_live && parts.clock.state().is_some() {
            let (game, keys) = (&parts.state.game, &focus.sights.settings.keys);
            if let Some(input) = self.panels.clock.ui(ui, parts.clock, game) {
                self.requests.clocks.write(ClockEvent { table, input });
            }
            if desk.can.takes_corrections && !desk.draft.is_correcting {
                let result = result_buttons_ui(ui, game, parts.clock, keys);
                desk.corrections
                    .extend(result.map(|result| (parts.state.number(), result)));
            }
            ui.separator();
        }
        // A correction needs the room.
        if !desk.draft.is_correcting {
            obey_advice(self.advice.ui(ui, table), desk);
        }
        let has_list = parts.opened.is_some_and(|opened| !opened.is_tracking);
        game_panel_ui(ui, desk, &mut self.panels.editor, has_list);
    }

    pub fn top_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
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
        self.panels
            .middle
            .tabs_ui(ui, has_camera, self.round.is_of_use());
        let watched = sights.watched(live).map(|watched| watched.0);
        warnings_ui(ui, live.fault.or(table.fault), watched);
        if self.requests.opener.is_busy() {
            ui.weak("Opening…");
        }
    }

    pub fn bottom_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
        ui.spacing_mut().item_spacing.y = 4.0;
        if self.advice.is_shown() {
            let height = (ui.available_height() * GRAPH_SHARE).round();
            obey_advice(self.advice.graph_ui(ui, focus.table.entity, height), desk);
        }
        timeline_ui(ui, desk);
    }

    pub fn board_ui(&mut self, ui: &mut Ui, desk: &mut Desk, focus: &Focus) {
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

    pub fn dialogs_ui(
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
