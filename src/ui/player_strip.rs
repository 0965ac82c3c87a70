//! A player's name and captured material, above or below the board.

use bevy_egui::egui::{self, Label, RichText, Sense, Ui, vec2};
use shakmaty::{Color, Position, Role};

use super::theme;
use kibitz_board::paint_piece;
use kibitz_ecs::table::Place;
use kibitz_ecs::table::exhibit::material_lead;
use kibitz_game::sheet;

/// In points.
const HEIGHT: f32 = 28.0;
const PIECE: f32 = 20.0;
/// How far each piece stands from the one before it.
const STEP: f32 = 13.0;

/// The pieces that a side has taken on the way to the shown position, the weakest first.
pub(super) fn taken_by(place: &Place, side: Color) -> Vec<Role> {
    let taken = place
        .captured()
        .into_iter()
        .filter(|piece| piece.color != side);
    let mut roles = Vec::from_iter(taken.map(|piece| piece.role));
    roles.sort();
    roles
}

pub(super) fn player_strip_ui(ui: &mut Ui, panel: egui::Panel, place: &Place, side: Color) {
    let colours = theme::colours(ui);
    let frame = egui::Frame::new()
        .fill(colours.panel)
        .inner_margin(egui::Margin::symmetric(12, 0));
    theme::bare(panel)
        .frame(frame)
        .exact_size(HEIGHT)
        .show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                let tag = side.fold_wb("White", "Black");
                let name = Some(sheet::field(place.game, tag)).filter(|name| !name.is_empty());
                let (taken, board) = (taken_by(place, side), place.position().board());
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() / 2.0);
                    ui.add(
                        Label::new(RichText::new(name.unwrap_or(tag.to_owned())).strong())
                            .truncate(),
                    );
                });
                let rating = sheet::field(place.game, &format!("{tag}Elo"));
                if !rating.is_empty() {
                    ui.weak(rating);
                }
                if !taken.is_empty() {
                    let size = vec2(PIECE + STEP * (taken.len() - 1) as f32, PIECE);
                    let (room, _) = ui.allocate_exact_size(size, Sense::hover());
                    // Black pieces would not show on a dark panel.
                    let ground = colours.white.lerp_to_gamma(colours.black, 0.35);
                    ui.painter().rect_filled(room.expand(1.0), 4, ground);
                    for (index, role) in taken.into_iter().enumerate() {
                        let corner = room.min + vec2(STEP * index as f32, 0.0);
                        let square = egui::Rect::from_min_size(corner, vec2(PIECE, PIECE));
                        paint_piece(ui.painter(), square, role.of(!side), 1.0);
                    }
                }
                let lead = material_lead(board, side);
                if lead > 0 {
                    ui.weak(format!("+{lead}"));
                }
            });
        });
}
