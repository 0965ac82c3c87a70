//! Each board's picture, with the number that the operator gives it.

use std::collections::HashMap;

use bevy::prelude::Entity;
use bevy_egui::egui::{self, Ui, Vec2, vec2};

use super::BoardRow;
use crate::ui::theme;
use crate::ui::thumbnail::{PictureTexture, no_picture_ui};
use kibitz_hall::hall::RoundCommand;

/// Points for a picture: enough to tell one board from the next.
const PICTURE: Vec2 = vec2(150.0, 112.0);

#[derive(Default)]
pub(super) struct BoardNumbers(HashMap<Entity, NumberCard>);

#[derive(Default)]
struct NumberCard {
    picture: PictureTexture,
    /// The board's number, and the one that is being typed for it.
    known: usize,
    typed: usize,
}

impl BoardNumbers {
    pub fn ui(&mut self, ui: &mut Ui, boards: &[BoardRow], commands: &mut Vec<RoundCommand>) {
        ui.label(theme::caption("Board numbers"));
        self.0
            .retain(|entity, _| boards.iter().any(|board| board.entity == *entity));
        let across = (ui.available_width() / (PICTURE.x + ui.spacing().item_spacing.x)) as usize;
        for row in boards.chunks(across.max(1)) {
            ui.horizontal_top(|ui| {
                for board in row {
                    let card = self.0.entry(board.entity).or_default();
                    ui.push_id(board.entity, |ui| {
                        ui.vertical(|ui| card.ui(ui, board, commands))
                    });
                }
            });
        }
    }
}

impl NumberCard {
    fn ui(&mut self, ui: &mut Ui, board: &BoardRow, commands: &mut Vec<RoundCommand>) {
        ui.set_width(PICTURE.x);
        if self.known != board.number {
            (self.known, self.typed) = (board.number, board.number);
        }
        ui.horizontal(|ui| {
            ui.add(
                egui::DragValue::new(&mut self.typed)
                    .range(1..=usize::from(u16::MAX))
                    .speed(0.05),
            );
            if ui
                .add_enabled(self.typed != self.known, egui::Button::new("Renumber"))
                .clicked()
            {
                commands.push(RoundCommand::Renumber {
                    board: self.known,
                    to: self.typed,
                });
            }
        });
        match board.camera.and_then(|(_, newest)| newest.0.as_ref()) {
            Some(frame) => drop(self.picture.ui(ui, &frame.picture, PICTURE)),
            None => drop(no_picture_ui(ui, PICTURE, "No picture")),
        }
        if let Some((feed, _)) = board.camera {
            ui.add(egui::Label::new(egui::RichText::new(&feed.label).small().weak()).truncate());
        }
    }
}
