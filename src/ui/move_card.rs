//! The selected move: how sure it is, and the ways to put it right.

use bevy_egui::egui::{self, Button, RichText, Ui, Vec2};
use shakmaty::Role;

use super::desk::Desk;
use super::thumbnail::Thumbnail;
use super::{theme, words};
use crate::game::Doubt;
use crate::table::DoubtPictures;
use crate::tracking::MovePictures;

#[derive(Default)]
pub(super) struct MoveCard {
    before: Thumbnail,
    after: Thumbnail,
    enlarged: [Thumbnail; 2],
}

impl MoveCard {
    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk, pictures: Option<&DoubtPictures>) {
        let (game, number) = (desk.place.game, desk.place.ply);
        theme::title_row_ui(ui, theme::caption("Move"), |ui| {
            let count = desk.unsure().count();
            let button =
                Button::new(RichText::new(format!("{count} unsure ⏵")).color(theme::UNSURE));
            if count > 0
                && ui
                    .add(button)
                    .on_hover_text("The next unsure move (U)")
                    .clicked()
            {
                desk.look_at_next_unsure();
            }
        });
        let Some(ply) = game.plies[..number].last() else {
            ui.weak("Choose a move in the notation to see how sure it is. To play one yourself, click a piece and then its square.");
            return;
        };

        let name = words::line(&desk.place.positions[number - 1], &[ply.uci]);
        let colour = if ply.doubt.is_some() {
            theme::UNSURE
        } else {
            theme::SURE
        };
        theme::title_row_ui(ui, RichText::new(&name).heading(), |ui| {
            // Rounded down, so that 100% is never claimed for less.
            ui.colored_label(
                colour,
                format!("{}% sure", (ply.confidence * 100.0).floor()),
            );
        });
        ui.add(
            egui::ProgressBar::new(ply.confidence)
                .fill(colour)
                .desired_height(4.0),
        );

        if let Some(doubt) = &ply.doubt {
            ui.colored_label(theme::UNSURE, format!("Unsure: {}", doubt.reason));
            if let Some(pictures) =
                pictures.and_then(|kept| kept.0.get(&(desk.place.number, number)))
            {
                self.pictures_ui(ui, pictures);
            }
            ui.horizontal_wrapped(|ui| {
                if ui
                    .add(theme::main_button(format!("✔ {name}")))
                    .on_hover_text("Confirm this move")
                    .clicked()
                {
                    desk.replace(number, vec![ply.uci]);
                }
                readings_ui(ui, desk, doubt);
            });
        } else {
            ui.weak("If it is wrong, step back and play the right move on the board.");
        }
        if let Some(role) = ply.uci.promotion() {
            ui.weak("Promoted to");
            promotions_ui(ui, desk, Some(role));
        }
    }

    fn pictures_ui(&mut self, ui: &mut Ui, pictures: &MovePictures) {
        let [large_before, large_after] = &mut self.enlarged;
        ui.columns_const(|[left, right]| {
            for (ui, small, large, picture, name) in [
                (
                    left,
                    &mut self.before,
                    large_before,
                    &pictures.before,
                    "Before",
                ),
                (
                    right,
                    &mut self.after,
                    large_after,
                    &pictures.after,
                    "After",
                ),
            ] {
                ui.spacing_mut().item_spacing.y = 2.0;
                let place = small.ui(ui, picture, Vec2::splat(ui.available_width()));
                ui.label(RichText::new(name).small().weak());
                ui.interact(place, ui.id().with(name), egui::Sense::hover())
                    .on_hover_ui(|ui| {
                        large.ui(ui, picture, Vec2::splat(400.0));
                    });
            }
        });
    }
}

fn readings_ui(ui: &mut Ui, desk: &mut Desk, doubt: &Doubt) {
    let number = desk.place.ply;
    for reading in &doubt.readings {
        let name = match reading[..] {
            [] => "No move".to_owned(),
            _ => words::line(&desk.place.positions[number - 1], reading),
        };
        if ui
            .button(name)
            .on_hover_text("This is what happened")
            .clicked()
        {
            desk.replace(number, reading.clone());
        }
    }
}

/// A button for each piece that a pawn may become.
pub(super) fn promotions_ui(ui: &mut Ui, desk: &mut Desk, chosen: Option<Role>) {
    ui.horizontal(|ui| {
        for (role, name) in [
            (Role::Queen, "Queen"),
            (Role::Rook, "Rook"),
            (Role::Bishop, "Bishop"),
            (Role::Knight, "Knight"),
        ] {
            let button = Button::new(name).selected(chosen == Some(role));
            if ui
                .add(button)
                .on_hover_text(format!("Key {}", role.upper_char()))
                .clicked()
            {
                desk.promote(role);
            }
        }
    });
}
