//! The dialog that sets the position: a small board and the FEN, which always agree.

use bevy::prelude::Resource;
use bevy_egui::egui::{self, FontId, Rect, Sense, Ui, Vec2, vec2};
use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Chess, Color, EnPassantMode, Piece, Position, Role, Setup, Square};

use super::theme;
use kibitz_board::paint_piece;
use kibitz_game::{Start, StartError};

const SQUARE: f32 = 40.0;
pub(super) const BOARD_SIDE: f32 = 8.0 * SQUARE;

/// The resource is the dialog for corrections. The set-up page has an editor of its own.
#[derive(Resource, Default)]
pub(super) struct PositionEditor {
    /// The text being edited, while the dialog is open.
    fen: Option<String>,
    /// The last text that could be read, so that the board stays up during typing.
    setup: Setup,
    /// The piece that a click puts down.
    brush: Option<Piece>,
    /// Whether the dialog has not been drawn yet.
    is_new: bool,
    /// The squares that a scan was unsure of, until they are clicked.
    doubtful: Bitboard,
}

impl PositionEditor {
    pub fn open(&mut self, position: &Chess) {
        self.open_with_doubts(position.to_setup(EnPassantMode::Legal), Bitboard::EMPTY);
    }

    pub fn open_with_doubts(&mut self, setup: Setup, doubtful: Bitboard) {
        self.fen = Fen::try_from_setup(setup).ok().map(|fen| fen.to_string());
        (self.brush, self.is_new, self.doubtful) = (None, true, doubtful);
    }

    /// Shows the dialog under a question and a hint, if it is open. Returns the position once it is
    /// set.
    pub fn ui(&mut self, context: &egui::Context, (question, hint): (&str, &str)) -> Option<Start> {
        self.ui_beside(context, (question, hint, "Set the position"), 0.0, |_| {})
    }

    /// The same with the main button's name, and something of this width to the left of the board.
    pub fn ui_beside(
        &mut self,
        context: &egui::Context,
        (question, hint, button): (&str, &str, &str),
        width: f32,
        beside: impl FnOnce(&mut Ui),
    ) -> Option<Start> {
        let (mut fen, mut chosen) = (self.fen.take()?, None);
        let dialog =
            egui::Modal::new("position".into()).frame(theme::floating(context).inner_margin(16));
        let dialog = dialog.show(context, |ui| {
            let has_room = context.content_rect().width() > width + BOARD_SIDE + 270.0;
            ui.set_width(BOARD_SIDE + 220.0 + if has_room { width } else { 0.0 });
            ui.heading(question);
            ui.weak(hint);
            ui.horizontal_top(|ui| {
                if has_room && width > 0.0 {
                    ui.allocate_ui(Vec2::splat(width), |ui| ui.vertical(beside));
                }
                self.board_and_palette_ui(ui, &mut fen);
            });
            self.fen_ui(ui, &mut fen);
            let start = fen.parse::<Start>();
            match &start {
                Ok(_) => {}
                Err(StartError::Impossible(why)) => theme::notice_ui(
                    ui,
                    theme::colours(ui).wrong,
                    &format!("Not possible: {why}"),
                ),
                Err(error) => theme::notice_ui(ui, theme::colours(ui).wrong, &error.to_string()),
            }
            ui.horizontal(|ui| {
                if ui
                    .add_enabled(start.is_ok(), theme::main_button(button))
                    .clicked()
                    && let Ok(start) = start
                {
                    chosen = Some(start);
                    ui.close();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        self.fen = (!dialog.should_close()).then_some(fen);
        chosen
    }

    /// The field starts with all its text selected, ready for a copy or a paste.
    fn fen_ui(&mut self, ui: &mut Ui, fen: &mut String) {
        let field = egui::TextEdit::singleline(fen)
            .font(FontId::monospace(12.5))
            .margin(7);
        let mut field = field.desired_width(f32::INFINITY).hint_text("FEN").show(ui);
        if self.is_new {
            self.is_new = ui.is_sizing_pass();
            field.response.request_focus();
            let all = egui::text::CCursorRange::select_all(&field.galley);
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), field.response.id);
        }
    }

    fn board_and_palette_ui(&mut self, ui: &mut Ui, fen: &mut String) {
        // `Start` accepts sloppier text, and `Fen` accepts impossible positions, so use both.
        let tidied = fen
            .parse::<Start>()
            .map_or_else(|_| fen.trim().to_owned(), String::from);
        if let Ok(read) = tidied.parse::<Fen>() {
            self.setup = read.into_setup();
        }
        let before = self.setup.clone();
        ui.horizontal_top(|ui| {
            self.board_ui(ui);
            ui.add_space(8.0);
            ui.vertical(|ui| self.palette_ui(ui));
        });
        if self.setup != before
            && let Ok(edited) = Fen::try_from_setup(consistent(self.setup.clone()))
        {
            *fen = edited.to_string();
        }
    }

    fn board_ui(&mut self, ui: &mut Ui) {
        let (_, board) = ui.allocate_space(Vec2::splat(BOARD_SIDE));
        for square in Square::ALL {
            let steps = vec2(
                u8::from(square.file()).into(),
                u8::from(square.rank().flip_vertical()).into(),
            );
            let cell = Rect::from_min_size(board.min + steps * SQUARE, Vec2::splat(SQUARE));
            let there = self.setup.board.piece_at(square);
            ui.painter().rect_filled(
                cell,
                0,
                if square.is_light() {
                    theme::colours(ui).light
                } else {
                    theme::colours(ui).dark
                },
            );
            there.inspect(|&piece| paint_piece(ui.painter(), cell, piece, 1.0));
            if self.doubtful.contains(square) {
                let stroke = (3.0, theme::colours(ui).wrong);
                ui.painter()
                    .rect_stroke(cell, 0, stroke, egui::StrokeKind::Inside);
            }
            if ui
                .interact(cell, ui.id().with(square), Sense::CLICK)
                .clicked()
            {
                self.doubtful.discard(square);
                match self.brush.filter(|&brush| there != Some(brush)) {
                    Some(piece) => self.setup.board.set_piece_at(square, piece),
                    None => self.setup.board.discard_piece_at(square),
                }
            }
        }
    }

    fn palette_ui(&mut self, ui: &mut Ui) {
        ui.label(theme::caption("A click puts down"));
        for colour in Color::ALL {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for piece in Role::ALL.map(|role| role.of(colour)) {
                    let (cell, response) = ui.allocate_exact_size(Vec2::splat(32.0), Sense::CLICK);
                    ui.painter().rect_filled(
                        cell,
                        4,
                        if self.brush == Some(piece) {
                            theme::colours(ui).accent
                        } else {
                            theme::colours(ui).dark
                        },
                    );
                    paint_piece(ui.painter(), cell, piece, 1.0);
                    if response.clicked() {
                        self.brush = Some(piece);
                    }
                }
            });
        }
        if ui
            .add(egui::Button::new("An empty square").selected(self.brush.is_none()))
            .clicked()
        {
            self.brush = None;
        }
        ui.add_space(8.0);
        ui.label(theme::caption("To move"));
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.setup.turn, Color::White, "White");
            ui.radio_value(&mut self.setup.turn, Color::Black, "Black");
        });
        ui.add_space(8.0);
        if ui.button("Starting position").clicked() {
            (self.setup, self.doubtful) = (Setup::initial(), Bitboard::EMPTY);
        }
        if ui.button("Turn the board").clicked() {
            self.setup.board.rotate_90();
            self.doubtful = self.doubtful.rotate_90();
        }
        if ui.button("Clear the board").clicked() {
            (self.setup, self.doubtful) = (Setup::empty(), Bitboard::EMPTY);
        }
    }
}

/// Drops the rights that an edit has made impossible.
fn consistent(mut setup: Setup) -> Setup {
    let board = &setup.board;
    let rooks_beside_kings = Color::ALL.into_iter().flat_map(|colour| {
        let home = board.by_color(colour) & Bitboard::from_rank(colour.backrank());
        (home & board.rooks())
            .into_iter()
            .filter(move |_| (home & board.kings()).any())
    });
    setup.castling_rights &= rooks_beside_kings.collect::<Bitboard>();
    setup.ep_square = None;
    setup
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_a_rook_or_a_king_ends_its_castling() {
        let mut setup = Setup::initial();
        setup.board.discard_piece_at(Square::H1);
        setup.board.discard_piece_at(Square::E8);
        assert_eq!(
            consistent(setup).castling_rights,
            Bitboard::from(Square::A1)
        );
    }
}
