//! The page on which the operator runs a round and numbers the boards.

mod numbers;
mod pairing;
mod rows;
mod standings;

use std::path::Path;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::panel::PanelContext;
use super::theme;
use kibitz_capture::Address;
use kibitz_ecs::feed::{CameraFeed, CameraFrame, PluginSet, Waker};
use kibitz_ecs::table::{GameState, SeenBy, SelectTable, Table};
use kibitz_hall::hall::{Pairings, Round, RoundCommand, RoundRefused, RoundStage, Standings};

/// Wider lines are hard to follow from a name to its button.
const MAX_WIDTH: f32 = 900.0;

/// What the page remembers between frames.
#[derive(Resource, Default)]
pub(super) struct RoundPage {
    file: String,
    /// Why the last command was refused.
    refusal: Option<String>,
    /// They are worked out when the page is open and the round has changed.
    standings: Standings,
    rows: rows::PairingRows,
    numbers: numbers::BoardNumbers,
}

/// One board, as the page shows it.
struct BoardRow<'a> {
    entity: Entity,
    number: usize,
    state: &'a GameState,
    camera: Option<(&'a CameraFeed, &'a CameraFrame)>,
}

#[derive(SystemParam)]
pub(super) struct RoundPanel<'w, 's> {
    round: Res<'w, Round>,
    page: ResMut<'w, RoundPage>,
    tables: Query<
        'w,
        's,
        (
            Entity,
            &'static Table,
            &'static GameState,
            Option<&'static SeenBy>,
        ),
    >,
    sources: Query<'w, 's, (&'static CameraFeed, &'static CameraFrame)>,
    commands: MessageWriter<'w, RoundCommand>,
    world: Commands<'w, 's>,
    waker: Res<'w, Waker>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RoundPage>()
        .init_resource::<Round>()
        .add_message::<RoundCommand>()
        .add_message::<RoundRefused>()
        .add_systems(Update, collect_refusals.in_set(PluginSet::Panels));
}

fn collect_refusals(mut refusals: MessageReader<RoundRefused>, mut page: ResMut<RoundPage>) {
    if let Some(refusal) = refusals.read().last() {
        page.refusal = Some(refusal.reason.clone());
    }
}

pub(super) fn show_round(mut context: PanelContext, mut round: RoundPanel) {
    if let Some(panel) = context.panel() {
        theme::page_ui(panel.ui, |ui| round.ui(ui));
    }
}

impl RoundPanel<'_, '_> {
    fn ui(&mut self, ui: &mut Ui) {
        let tables = self.tables.iter().filter(|table| table.1.board > 0);
        let mut boards: Vec<BoardRow> = tables
            .map(|(entity, table, state, seen_by)| BoardRow {
                entity,
                number: table.board,
                state,
                camera: self
                    .sources
                    .get(seen_by.map_or(entity, |source| source.0))
                    .ok(),
            })
            .collect();
        boards.sort_by_key(|board| board.number);
        if self.round.is_changed() {
            self.page.standings = self.round.standings();
        }
        let (round, page, mut commands) = (&*self.round, &mut *self.page, Vec::new());
        ui.set_max_width(ui.available_width().min(MAX_WIDTH));
        ui.heading(round.heading());
        stage_ui(ui, round, &boards, &mut commands);
        page.file_ui(ui, &mut commands);
        if let Some(refusal) = &page.refusal {
            theme::notice_ui(
                ui,
                theme::colours(ui).wrong,
                &format!("Not done: {refusal}"),
            );
        }
        if let Some(missing) = round.missing_results() {
            theme::notice_ui(ui, theme::colours(ui).unsure, &missing);
        }
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                if round.stage != RoundStage::Free {
                    ui.add_space(6.0);
                    page.rows.ui(ui, round, &boards, &mut commands);
                }
                if page.standings.has_results() {
                    ui.add_space(10.0);
                    standings::standings_ui(ui, &page.standings, round, &mut commands);
                }
                if boards.len() > 1 {
                    ui.add_space(10.0);
                    page.numbers.ui(ui, &boards, &mut commands);
                }
            });
        if let Some(table) = page.rows.chosen.take() {
            self.world.write_message(SelectTable(table));
            self.waker.wake();
        }
        if !commands.is_empty() {
            page.refusal = None;
            self.commands.write_batch(commands);
            self.waker.wake();
        }
    }
}

fn stage_ui(ui: &mut Ui, round: &Round, boards: &[BoardRow], commands: &mut Vec<RoundCommand>) {
    use RoundCommand::{Close, Free, Next, Reopen, Start, StartLate, WarmUp};
    let is_in_progress =
        |board: &BoardRow| !board.state.game.plies.is_empty() && board.state.game.ending.is_none();
    let late = ("Start, counting the games in progress", StartLate);
    let (hint, mut buttons) = match round.stage {
        RoundStage::Free => (
            "Load pairings, or start a round to broadcast one game on each board.",
            vec![("Start a round", Start), ("Prepare a round", Next)],
        ),
        RoundStage::Waiting => (
            "What is played now is a warm-up: it is saved, but not broadcast.",
            vec![("Start the round", Start), ("Do without rounds", Free)],
        ),
        RoundStage::Playing => (
            "Each pairing takes the first game that begins on its board.",
            vec![("Close the round", Close), ("Back to the warm-up", WarmUp)],
        ),
        RoundStage::Closed => (
            "Later moves are saved, but not broadcast. Results can still be entered.",
            vec![
                ("Next round", Next),
                ("Reopen", Reopen),
                ("End the event", Free),
            ],
        ),
    };
    if buttons[0].1 == Start && boards.iter().any(is_in_progress) {
        buttons.insert(1, late);
    }
    ui.weak(hint);
    ui.horizontal_wrapped(|ui| {
        for (index, (name, command)) in buttons.into_iter().enumerate() {
            let button = if index == 0 {
                theme::main_button(name)
            } else {
                egui::Button::new(name)
            };
            commands.extend(ui.add(button).clicked().then_some(command));
        }
    });
}

impl RoundPage {
    fn file_ui(&mut self, ui: &mut Ui, commands: &mut Vec<RoundCommand>) {
        /// Points kept for the button beside the field.
        const BUTTON: f32 = 140.0;
        ui.horizontal(|ui| {
            let width = (ui.available_width() - BUTTON).max(BUTTON);
            theme::field_ui(
                ui,
                &mut self.file,
                "The path of a spreadsheet, CSV, TRF or PGN",
                width,
            );
            let button = ui.add_enabled(
                !self.file.trim().is_empty(),
                egui::Button::new("Load pairings"),
            );
            if button.clicked() {
                // A path is pasted like a source: in quotes, or from the home folder.
                let typed = Address::new(&self.file);
                match Pairings::load(typed.path().unwrap_or(Path::new(&self.file))) {
                    Ok(pairings) => commands.push(RoundCommand::Pair(pairings)),
                    Err(error) => self.refusal = Some(error.to_string()),
                }
            }
        });
    }
}
