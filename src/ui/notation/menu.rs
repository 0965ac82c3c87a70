//! What can be done to one move.

use bevy_egui::egui::{Button, Ui, vec2};

use crate::ui::game_view::GameView;
use crate::ui::theme;
use kibitz_ecs::table::exhibit::glyph_sign;
use kibitz_game::Annotation;

/// The glyphs from the best to the worst.
const MARKS: [(u8, &str); 6] = [
    (3, "Brilliant"),
    (1, "Good"),
    (5, "Interesting"),
    (6, "Inaccuracy"),
    (2, "Mistake"),
    (4, "Blunder"),
];

pub(super) fn menu_ui(ui: &mut Ui, view: &mut GameView, node: usize) {
    ui.set_width(230.0);
    ui.spacing_mut().item_spacing.y = 4.0;
    marks_ui(ui, view, node);
    if ui.button("Comment").clicked() {
        view.go_to_node(node);
        view.memory.wants_to_comment = true;
    }
    if ui.button("Copy the moves up to here").clicked() {
        let mut line = view.place.game.until(0);
        (line.variations, line.comments) = (Vec::new(), Vec::new());
        if view
            .tree
            .line(node)
            .into_iter()
            .all(|uci| line.play(uci).is_ok())
        {
            ui.ctx().copy_text(line.to_pgn());
        }
    }
    variation_buttons_ui(ui, view, node);
}

/// Shows nothing for a move of the game.
pub(in crate::ui) fn variation_buttons_ui(ui: &mut Ui, view: &mut GameView, node: usize) {
    if !view.is_editable(node) {
        return;
    }
    let hint = "Put this variation before the others";
    if ui.button("Move up").on_hover_text(hint).clicked() {
        view.annotate(Annotation::PromoteLine(view.tree.line(node)));
    }
    let hint = "Remove this move and all after it (Del). Ctrl+Z brings them back";
    if ui.button("Delete from here").on_hover_text(hint).clicked() {
        view.remove(node);
    }
}

pub(in crate::ui) fn marks_ui(ui: &mut Ui, view: &mut GameView, node: usize) {
    let colours = theme::colours(ui);
    let width = (ui.available_width() - 4.0 * 5.0) / 6.0;
    ui.horizontal(|ui| {
        (
            ui.spacing_mut().item_spacing.x,
            ui.spacing_mut().button_padding.x,
        ) = (4.0, 0.0);
        for (mark, name) in MARKS {
            let is_set = view.tree[node].ply.glyphs.contains(&mark);
            let colour = colours.of_marks(&[mark]).filter(|_| !is_set);
            let sign = bevy_egui::egui::RichText::new(glyph_sign(mark));
            let button = Button::new(sign.color(colour.unwrap_or(colours.on_accent)));
            let button = ui.add_sized(vec2(width.floor(), 26.0), button.selected(is_set));
            if button.on_hover_text(name).clicked() {
                view.toggle_mark(node, mark);
            }
        }
    });
}
