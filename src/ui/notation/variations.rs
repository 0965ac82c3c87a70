//! Variations as running text, each indented under the move that it replaces.

use bevy_egui::egui::{self, Color32, FontId, RichText, Sense, Ui, vec2};

use super::NotationList;
use crate::ui::labels;
use kibitz_game::prose;

pub(super) const TEXT_SIZE: f32 = 13.5;
const LINE_HEIGHT: f32 = 20.0;
const INDENT: i8 = 9;
/// Deeper variations are not indented further, so that they stay wide enough.
const MAX_INDENTS: usize = 6;

impl NotationList<'_, '_> {
    pub(super) fn variation_ui(&mut self, ui: &mut Ui, first: usize, depth: usize) {
        let tree = self.view.tree.clone();
        let margin = egui::Margin {
            left: if depth < MAX_INDENTS { INDENT } else { 0 },
            ..egui::Margin::ZERO
        };
        let block = egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            let mut next = Some(first);
            while let Some(start) = next {
                let mut forks = &[][..];
                let spacing = ui.spacing_mut();
                (spacing.item_spacing, spacing.interact_size.y) = (vec2(0.0, 0.0), LINE_HEIGHT);
                ui.horizontal_wrapped(|ui| {
                    let mut needs_number = true;
                    while let Some(node) = next.filter(|&n| n == start || forks.is_empty()) {
                        needs_number |= self.comment_ui(ui, &tree[node].ply.comments_before);
                        self.word_ui(ui, node, needs_number);
                        needs_number = self.comment_ui(ui, &tree[node].ply.comments);
                        if node != first {
                            forks = tree.forks(tree[node].parent);
                        }
                        next = tree.next(node);
                    }
                });
                forks
                    .iter()
                    .for_each(|&fork| self.variation_ui(ui, fork, depth + 1));
            }
        });
        let block = block.response.rect.shrink2(vec2(2.0, 3.0));
        let stroke = (1.5, self.colours.faint.gamma_multiply(0.5));
        ui.painter().vline(block.left(), block.y_range(), stroke);
    }

    fn word_ui(&mut self, ui: &mut Ui, node: usize, needs_number: bool) {
        let tree = &self.view.tree;
        let number = labels::number(&tree[tree[node].parent].position, needs_number);
        let (name, font) = (labels::marked(&tree[node]), FontId::proportional(TEXT_SIZE));
        let word = ui
            .painter()
            .layout_no_wrap(number + &name, font, Color32::PLACEHOLDER);
        let (_, place) = ui.allocate_space(vec2(word.size().x + 6.0, LINE_HEIGHT));
        let response = ui.interact(place, egui::Id::new(("tried", node)), Sense::CLICK);
        let colour = self.highlight(ui, &response, node);
        ui.painter()
            .galley(place.center() - word.size() / 2.0, word, colour);
    }

    /// Returns whether there was one.
    fn comment_ui(&self, ui: &mut Ui, comments: &[String]) -> bool {
        let comment = prose(comments);
        if !comment.is_empty() {
            let text = RichText::new(format!(" {comment} ")).size(TEXT_SIZE);
            ui.label(text.color(self.colours.faint));
        }
        !comment.is_empty()
    }
}
