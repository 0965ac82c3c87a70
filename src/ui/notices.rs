//! A brief message over the board: a refused correction, or a fault in the stage file.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui};

use super::board_panel::float_ui;
use super::theme;
use crate::settings::FileRefused;
use crate::table::CommandRefused;

/// A notice stays for a moment to be noticed, and then for a slow reader.
const SECONDS_TO_NOTICE: f64 = 2.0;
const SECONDS_A_LETTER: f64 = 0.07;

#[derive(Resource, Default)]
pub(super) struct Notice {
    text: Option<String>,
    /// When it goes, on egui's clock, once it has been shown.
    until: Option<f64>,
}

impl Notice {
    fn new(text: String) -> Self {
        Self {
            text: Some(text),
            until: None,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let Some(text) = &self.text else { return };
        let now = ui.input(|input| input.time);
        let until = *self
            .until
            .get_or_insert(now + SECONDS_TO_NOTICE + SECONDS_A_LETTER * text.len() as f64);
        float_ui(
            ui,
            ui.available_rect_before_wrap(),
            Align2::CENTER_TOP,
            |ui| {
                ui.add(egui::Label::new(RichText::new(text).color(theme::WRONG)).wrap());
            },
        );
        ui.ctx().request_repaint();
        if now > until {
            *self = Self::default();
        }
    }
}

pub(super) fn collect_notices(
    mut refusals: MessageReader<CommandRefused>,
    mut files: MessageReader<FileRefused>,
    mut notice: ResMut<Notice>,
) {
    if let Some(complaint) = files.read().last() {
        *notice = Notice::new(complaint.0.clone());
    }
    if let Some(refusal) = refusals.read().last() {
        *notice = Notice::new(format!("Not done: {}", refusal.reason));
    }
}
