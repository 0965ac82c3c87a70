//! The middle of the window: the 3D board, the status line above it and the prompts below it.

use bevy::math::{Vec2, uvec2};
use bevy_egui::egui::{self, Align2, Color32, Rect, RichText, Sense, TextureId, Ui, vec2};

use super::desk::Desk;
use super::move_card::promotions_ui;
use super::setup::Watched;
use super::{theme, words};
use crate::scene::{ChangeView, Picker};
use crate::table::SavingFault;
use crate::tracking::{Correction, Status};

/// Degrees of orbit for a point of dragging.
const ORBIT_RATE: f32 = 0.35;
/// Points of scrolling that magnify by a factor of e.
const ZOOM_DISTANCE: f32 = 500.0;

/// Fills the room that is left with the scene's picture, and takes the pointer's input on it.
pub(super) fn board_ui(
    ui: &mut Ui,
    desk: &mut Desk,
    picture: TextureId,
    picker: &Picker,
    views: &mut Vec<ChangeView>,
) {
    let response = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
    let area = response.rect;
    egui::Image::new((picture, area.size())).paint_at(ui, area);
    let pixels = (area.size() * ui.pixels_per_point()).round();
    views.push(ChangeView::Resize(uvec2(pixels.x as u32, pixels.y as u32)));

    let drag = response.drag_delta() * ORBIT_RATE;
    views.push(ChangeView::Orbit(Vec2::new(-drag.x, drag.y)));
    if response.hovered() {
        let zoom = ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta.y / ZOOM_DISTANCE).exp()
        });
        views.push(ChangeView::Zoom(zoom));
    }
    if response.clicked()
        && let Some(pointer) = response.interact_pointer_pos()
    {
        let point = (pointer - area.min) / area.size();
        desk.click(&picker.squares_under(Vec2::new(point.x, point.y)));
    }
    prompt_ui(ui, area, desk);
}

pub(super) fn status_ui(ui: &mut Ui, status: &Status, views: &mut Vec<ChangeView>) {
    let lamp = match status {
        Status::WhiteToMove => Color32::WHITE,
        Status::BlackToMove => Color32::BLACK,
        Status::Lost { .. } => theme::WRONG,
        Status::Ended(_) => theme::SURE,
        _ => theme::UNSURE,
    };
    ui.horizontal(|ui| {
        let (_, place) = ui.allocate_space(vec2(20.0, 28.0));
        ui.painter()
            .circle(place.center(), 7.0, lamp, (1.0, theme::FAINT));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.button("⟲").on_hover_text("Reset the view").clicked() {
                views.push(ChangeView::Reset);
            }
            if ui
                .button("Flip")
                .on_hover_text("Look from the other side (F)")
                .clicked()
            {
                views.push(ChangeView::Flip);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(status.to_string()).heading()).truncate());
            });
        });
    });
}

/// Stands in for the status line while a saved game is shown. Says whether to close it.
pub(super) fn saved_game_ui(ui: &mut Ui) -> bool {
    let mut closes = false;
    theme::title_row_ui(ui, RichText::new("A saved game").heading(), |ui| {
        closes = ui.add(theme::main_button("Back to the camera")).clicked();
    });
    closes
}

/// What must be seen on every page, for as long as it lasts.
pub(super) fn warnings_ui(ui: &mut Ui, fault: Option<&SavingFault>, table: Option<Watched>) {
    if let Some(SavingFault(Some(fault))) = fault {
        theme::notice_ui(ui, theme::WRONG, &format!("Not saved yet: {fault}"));
    }
    let Some(table) = table else { return };
    if let Some(trouble) = table.setup.trouble() {
        theme::notice_ui(ui, theme::UNSURE, trouble);
    }
    if table.state.status == Status::AwaitingPieces && !table.setup.profile().start.is_usual() {
        let note = "Games start from another position than the usual one; see the set-up.";
        theme::notice_ui(ui, theme::UNSURE, note);
    }
}

/// Floats something over the top or the bottom of the board.
pub(super) fn float_ui(ui: &Ui, area: Rect, side: Align2, contents: impl FnOnce(&mut Ui)) {
    let room = area.shrink(10.0);
    egui::Area::new(ui.id().with(side))
        .pivot(side)
        .fixed_pos(side.pos_in_rect(&room))
        .default_width(room.width())
        .show(ui.ctx(), |ui| {
            ui.set_max_width(room.width());
            theme::floating().show(ui, contents)
        });
}

/// Says why the board is not the live one, and what can be done from there.
fn prompt_ui(ui: &Ui, area: Rect, desk: &mut Desk) {
    let drafting = !desk.draft.sketch.moves.is_empty();
    if desk.place.live && !drafting && desk.draft.promoting.is_none() {
        return;
    }
    float_ui(ui, area, Align2::CENTER_BOTTOM, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if desk.draft.promoting.is_some() {
                ui.label("Promote to");
                promotions_ui(ui, desk, None);
            } else if let Some(index) = desk.draft.variation {
                ui.label("A variation");
                if ui.button("Make it the game").clicked() {
                    desk.correct(Correction::PromoteVariation(index));
                    desk.look_at(desk.place.end());
                }
                live_button_ui(ui, desk);
            } else if drafting {
                draft_ui(ui, desk);
            } else {
                ui.label(match desk.place.number {
                    number if number < desk.state.number() => format!("Looking at game {number}"),
                    _ => "Looking back".to_owned(),
                });
                live_button_ui(ui, desk);
            }
        });
    });
}

fn live_button_ui(ui: &mut Ui, desk: &mut Desk) {
    if ui
        .add(theme::main_button("Back to live"))
        .on_hover_text("Key L")
        .clicked()
    {
        desk.return_to_live();
    }
}

fn draft_ui(ui: &mut Ui, desk: &mut Desk) {
    let (moves, ply) = (desk.draft.sketch.moves.clone(), desk.place.ply + 1);
    let from = desk.place.positions[ply - 1].clone();
    ui.add(egui::Label::new(words::line(&from, &moves)).wrap());
    let after_them = desk.place.ply + moves.len();
    let mut corrections = Vec::new();
    match desk.place.game.plies.get(ply - 1) {
        Some(next) => {
            let next = words::line(&from, &[next.uci]);
            if ui
                .add(theme::main_button(format!("Replace {next}")))
                .clicked()
            {
                corrections.push(Correction::Replace { ply, moves });
            } else if ui
                .add(theme::main_button(format!("Insert before {next}")))
                .clicked()
            {
                corrections.push(Correction::Insert { ply, moves });
            }
        }
        None if ui.add(theme::main_button("Add to the game")).clicked() => {
            corrections.extend(moves.into_iter().map(Correction::Play));
        }
        None => {}
    }
    if ui.button("Cancel").on_hover_text("Key Esc").clicked() {
        desk.drop_draft();
    }
    for correction in corrections {
        desk.correct(correction);
        desk.look_at(after_them);
    }
}
