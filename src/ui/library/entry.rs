//! One saved game's names and result, and the buttons that open and delete it.

use bevy_egui::egui::{self, Button, Ui};

use crate::ui::labels::{RESULTS, summary};
use crate::ui::theme::{self, field_ui};
use kibitz_game::{GameResult, SavedGame, sheet};

const TAGS: [&str; 3] = ["White", "Black", "Event"];

#[derive(Debug, PartialEq)]
pub(super) enum SavedGameChange {
    Open,
    /// The tags that differ, and the result if it does.
    Edit(Vec<(String, String)>, Option<Option<GameResult>>),
    Delete,
}

pub(super) struct SavedGameEditor {
    pub saved: SavedGame,
    /// As typed, in the order of [`TAGS`].
    values: [String; 3],
    result: Option<GameResult>,
    is_asking: bool,
}

impl SavedGameEditor {
    pub fn new(saved: SavedGame) -> Self {
        Self {
            values: TAGS.map(|tag| sheet::field(&saved.game, tag)),
            result: saved.game.ending.map(|ending| ending.result),
            is_asking: false,
            saved,
        }
    }

    fn edit(&self) -> Option<SavedGameChange> {
        let game = &self.saved.game;
        let tags: Vec<_> = TAGS
            .iter()
            .zip(&self.values)
            .filter(|(tag, value)| **value != sheet::field(game, tag))
            .map(|(tag, value)| (tag.to_string(), value.clone()))
            .collect();
        let result = Some(self.result).filter(|new| *new != game.ending.map(|e| e.result));
        (!tags.is_empty() || result.is_some()).then_some(SavedGameChange::Edit(tags, result))
    }

    pub fn ui(&mut self, ui: &mut Ui, is_on_table: bool) -> Option<SavedGameChange> {
        ui.separator();
        if let Some(problem) = &self.saved.problem {
            theme::notice_ui(ui, theme::colours(ui).unsure, &problem.to_string());
        }
        ui.columns_const(|columns: &mut [Ui; 3]| {
            for ((ui, tag), value) in columns.iter_mut().zip(TAGS).zip(&mut self.values) {
                ui.label(theme::caption(tag));
                field_ui(ui, value, "", f32::INFINITY);
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (name, result) in RESULTS {
                ui.selectable_value(&mut self.result, result, name);
            }
        });
        let mut change = None;
        ui.horizontal_wrapped(|ui| {
            let edit = self.edit();
            let open = ui.add_enabled(edit.is_none(), theme::main_button("Open"));
            if open.on_hover_text("Replay, correct or export it").clicked() {
                change = Some(SavedGameChange::Open);
            }
            if ui
                .add_enabled(edit.is_some(), Button::new("Save the changes"))
                .clicked()
            {
                change = edit;
            }
            let delete = ui.add_enabled(!is_on_table, Button::new("Delete…"));
            let why_not = "A game cannot be deleted while it is on a board; start Kibitz again";
            self.is_asking |= delete.on_disabled_hover_text(why_not).clicked();
        });
        self.is_asking
            .then(|| self.confirm_ui(ui))
            .flatten()
            .or(change)
    }

    fn confirm_ui(&mut self, ui: &Ui) -> Option<SavedGameChange> {
        let dialog = egui::Modal::new("delete".into()).frame(theme::floating(ui).inner_margin(16));
        let dialog = dialog.show(ui.ctx(), |ui| {
            ui.set_width(420.0);
            ui.heading("Delete this game?");
            ui.label(super::title(&self.saved));
            ui.weak(summary(&self.saved.game));
            ui.label("Its journal, PGN, scoresheet and pictures are removed for good.");
            let buttons = ui.horizontal(|ui| {
                if ui.add(theme::main_button("Keep it")).clicked() {
                    ui.close();
                }
                let delete = egui::RichText::new("Delete").color(theme::colours(ui).wrong);
                ui.button(delete)
                    .clicked()
                    .then_some(SavedGameChange::Delete)
            });
            buttons.inner
        });
        self.is_asking = !dialog.should_close();
        dialog.inner
    }
}
