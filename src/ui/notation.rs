//! The moves of a game in two columns, with its comments, its variations and its end.

mod menu;
mod parts;
mod variations;

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Response, RichText, Sense, Ui, vec2};
use shakmaty::Position;

use super::game_view::GameView;
use super::labels;
use super::theme::{self, Colours};
use kibitz_ecs::table::ReplayCursor;
use kibitz_game::{Ply, prose, sheet};
pub(super) use menu::{marks_ui, variation_buttons_ui};

const ROW_HEIGHT: f32 = 26.0;
const NUMBER_WIDTH: f32 = 36.0;

/// The list of moves while it is drawn.
struct NotationList<'a, 'b> {
    view: &'a mut GameView<'b>,
    colours: Colours,
    shown: Option<usize>,
    /// Whether to bring the move that is shown into view.
    follows: bool,
    /// A move of another part that was clicked.
    wanted: Option<ReplayCursor>,
}

pub(super) fn notation_ui(ui: &mut Ui, view: &mut GameView) {
    // The list follows the selection only when that changes, so that it can be scrolled by hand.
    let (game, shown) = (view.place.game, view.node());
    let is_closed = (game.ending.is_some(), game.lost.is_some(), game.flag_after);
    let room = ui.available_height() as u32;
    let selection = (view.place.number, view.place.ply, shown, is_closed, room);
    let before = ui.data_mut(|data| {
        let before = data.get_temp(ui.id());
        data.insert_temp(ui.id(), selection);
        before
    });
    let mut sheet = NotationList {
        view,
        colours: theme::colours(ui),
        shown,
        follows: before != Some(selection),
        wanted: None,
    };
    let scroll = egui::ScrollArea::vertical().auto_shrink(false);
    scroll.min_scrolled_height(0.0).show(ui, |ui| sheet.ui(ui));
    if let Some(cursor) = sheet.wanted {
        view.go_to(cursor);
    }
}

impl NotationList<'_, '_> {
    fn ui(&mut self, ui: &mut Ui) {
        let (game, tree) = (self.view.place.game, self.view.tree.clone());
        ui.spacing_mut().item_spacing.y = 1.0;
        let (state, number) = (self.view.state, self.view.place.number);
        let last_part = state.last_part(number);
        self.parts_ui(ui, state.first_part(number)..number);
        if self.follows && self.shown == Some(0) {
            ui.scroll_to_cursor(None);
        }
        self.gap_ui(ui, number);
        self.aside_ui(ui, &tree[0].ply.comments, &[]);
        let spent = game.seconds_spent();
        let mut row = None;
        for ply in 1..=tree.played() {
            if self.aside_ui(ui, &tree[ply].ply.comments_before, &[]) {
                row = None;
            }
            let before = &tree[ply - 1].position;
            let is_black = before.turn().is_black();
            let cells = row
                .filter(|_| is_black)
                .unwrap_or_else(|| self.row_ui(ui, before.fullmoves().get(), is_black));
            self.cell_ui(ui, cells[usize::from(is_black)], ply, spent[ply - 1]);
            let interrupted = self.aside_ui(ui, &tree[ply].ply.comments, tree.forks(ply - 1));
            row = (!interrupted).then_some(cells);
        }
        self.aside_ui(ui, &[], tree.forks(tree.played()));
        self.parts_ui(ui, number + 1..last_part + 1);
        let game = state.numbered(last_part).unwrap_or(game);
        ui.add_space(6.0);
        if let Some(flag) = sheet::flag(game) {
            theme::notice_ui(ui, self.colours.unsure, &flag);
        }
        if let Some(reason) = &game.lost {
            let words = format!("The record stops here: {reason}");
            theme::notice_ui(ui, self.colours.wrong, &words);
        }
        ui.vertical_centered(|ui| {
            if let Some(ending) = game.ending {
                ui.heading(ending.result.to_string());
                ui.weak(ending.to_string());
            } else if tree[0].children.is_empty() {
                ui.weak("No moves yet");
            }
        });
        if self.follows
            && (self.shown, number) == (Some(tree.played()), last_part)
            && self.view.notes().is_some_and(is_plain)
        {
            ui.scroll_to_cursor(None);
        }
    }

    /// Starts a numbered row, and gives White's and Black's cell.
    fn row_ui(&self, ui: &mut Ui, number: u32, is_blacks: bool) -> [Rect; 2] {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let cells = row
            .with_min_x(row.left() + NUMBER_WIDTH)
            .split_left_right_at_fraction(0.5);
        if ui.is_rect_visible(row) {
            let (painter, faint) = (ui.painter(), self.colours.faint);
            if number.is_multiple_of(2) {
                painter.rect_filled(row, 4, self.colours.panel.gamma_multiply(0.7));
            }
            let font = FontId::proportional(13.0);
            let at = row.left_center() + vec2(NUMBER_WIDTH - 10.0, 0.0);
            painter.text(at, Align2::RIGHT_CENTER, number, font.clone(), faint);
            if is_blacks {
                let at = cells.0.left_center() + vec2(8.0, 0.0);
                painter.text(at, Align2::LEFT_CENTER, "…", font, faint);
            }
        }
        cells.into()
    }

    fn cell_ui(&mut self, ui: &mut Ui, cell: Rect, node: usize, spent: Option<f64>) {
        let response = ui.interact(cell, ui.id().with(node), Sense::CLICK);
        let colour = self.highlight(ui, &response, node);
        if !ui.is_rect_visible(cell) {
            return;
        }
        let painter = ui.painter();
        let name = labels::marked(&self.view.tree[node]);
        let (at, font) = (
            cell.left_center() + vec2(8.0, 0.0),
            FontId::proportional(16.0),
        );
        let name = painter.text(at, Align2::LEFT_CENTER, name, font, colour);
        let is_shown = self.shown == Some(node);
        let (note, colour) = match self.view.tree[node].ply.doubt {
            // Use a word, because a question mark means a bad move in chess.
            Some(_) => (Some("unsure".to_owned()), colour),
            None if is_shown => (spent.map(labels::duration), colour),
            None => (spent.map(labels::duration), self.colours.faint),
        };
        if let Some(note) = note {
            let note = painter.layout_no_wrap(note, FontId::proportional(11.0), colour);
            let at = cell.right_center() - note.size() * vec2(1.0, 0.5) - vec2(5.0, 0.0);
            if at.x > name.right() {
                painter.galley(at, note, colour);
            }
        }
    }

    /// Paints a move's background, handles clicks on it, and returns its text colour.
    fn highlight(&mut self, ui: &mut Ui, response: &Response, node: usize) -> Color32 {
        let is_shown = self.shown == Some(node);
        if is_shown {
            ui.painter()
                .rect_filled(response.rect, 4, self.colours.accent);
            if self.follows {
                ui.scroll_to_rect(response.rect.expand2(vec2(0.0, 1.5 * ROW_HEIGHT)), None);
            }
        } else if response.hovered() {
            ui.painter()
                .rect_filled(response.rect, 4, self.colours.raised);
        }
        let colour = match &self.view.tree[node].ply {
            _ if is_shown => self.colours.on_accent,
            Ply { doubt: Some(_), .. } => self.colours.unsure,
            ply => self
                .colours
                .of_marks(&ply.glyphs)
                .unwrap_or(self.colours.text),
        };
        if response.clicked() {
            self.view.go_to_node(node);
        }
        response.context_menu(|ui| menu::menu_ui(ui, self.view, node));
        colour
    }

    /// A comment and variations between the rows. Returns whether there was anything.
    fn aside_ui(&mut self, ui: &mut Ui, comments: &[String], forks: &[usize]) -> bool {
        let comment = prose(comments);
        if comment.is_empty() && forks.is_empty() {
            return false;
        }
        let frame = egui::Frame::new().fill(self.colours.raised.gamma_multiply(0.45));
        frame.corner_radius(4).inner_margin(5).show(ui, |ui| {
            ui.set_width(ui.available_width());
            if !comment.is_empty() {
                let comment = RichText::new(comment).size(variations::TEXT_SIZE);
                ui.add(egui::Label::new(comment.color(self.colours.faint)).wrap());
            }
            forks
                .iter()
                .for_each(|&first| self.variation_ui(ui, first, 0));
        });
        true
    }
}

fn is_plain(ply: &Ply) -> bool {
    prose(&ply.comments).is_empty()
}
