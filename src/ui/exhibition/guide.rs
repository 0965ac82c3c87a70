//! Shows in pictures how to undo an illegal move, and which pieces to put back.

use bevy_egui::egui::{Align2, Rect, Stroke, StrokeKind};
use shakmaty::{Bitboard, Board, Square};

use super::layout::GAP;
use super::steps::{paint_step, paint_unknown, paint_wanted};
use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::clock_panel::face_text;
use kibitz_board::{Arrow, Diagram, Mark, Pen, paint_piece};
use kibitz_ecs::settings::{Bilingual, Languages};
use kibitz_ecs::table::exhibit::{IllegalReason, RestorePlan, RestoreStep};
use kibitz_game::Game;
use kibitz_language::say;
use kibitz_shell::font;

/// With more steps than this, the guide shows counts of pieces instead.
const MAX_STEPS: usize = 3;
/// How strongly a piece shows on the square that it should be on.
const GHOST_OPACITY: f32 = 0.6;

/// A page that takes the place of the game.
pub(super) struct Guide<'a> {
    chores: &'a RestorePlan,
    /// Squares that are wrong in some way that is not known.
    doubted: &'a [Square],
    title: Bilingual,
    sentence: Bilingual,
    footnote: Bilingual,
}

impl<'a> Guide<'a> {
    /// `closes_in` is the seconds until the game is given up, or infinite.
    pub fn to_undo(
        game: &Game,
        chores: &'a RestorePlan,
        doubted: &'a [Square],
        closes_in: f64,
        languages: &Languages,
    ) -> Self {
        let illegal_reason = IllegalReason::of(&game.position(), chores);
        let is_closing = closes_in.is_finite() && !game.plies.is_empty();
        Self {
            chores,
            doubted: if chores.list.is_empty() { doubted } else { &[] },
            title: languages.text(illegal_reason.map_or("guide-out-of-place", |_| "mend-illegal")),
            sentence: match illegal_reason {
                Some(reason) => languages.each(|it| reason.in_words(it)),
                None => languages.text("guide-like-picture"),
            },
            footnote: if is_closing {
                let time = face_text(closes_in.max(0.0).ceil(), true);
                languages.each(|it| say!(it, "guide-ends-in", time = &*time))
            } else {
                Bilingual::default()
            },
        }
    }

    /// For a reply that was not carried out as it was shown.
    pub fn to_mend(
        title: Bilingual,
        chores: &'a RestorePlan,
        footnote: Bilingual,
        languages: &Languages,
    ) -> Self {
        Self {
            chores,
            doubted: &[],
            title,
            sentence: languages.text("guide-as-shown"),
            footnote,
        }
    }

    pub fn to_tidy(chores: &'a RestorePlan, languages: &Languages) -> Self {
        let all = chores.target.occupied().count();
        let count = all - chores.wanted().count();
        Self {
            chores,
            doubted: &[],
            title: languages.text("guide-put-back"),
            sentence: languages.text("guide-new-game"),
            footnote: languages.each(|it| say!(it, "guide-in-place", count = count, all = all)),
        }
    }

    pub fn paint(&self, canvas: &ThemedPainter, mut rect: Rect) {
        let board = if rect.width() > rect.height() {
            rect.cut_left(rect.height().min(rect.width() - 380.0), 36.0)
        } else {
            rect.cut_top(rect.width().min(rect.height() - 440.0), 24.0)
        };
        self.paint_board(canvas, board);
        let more = if self.title.second.is_some() {
            1.5
        } else {
            1.0
        };
        let title = rect.with_max_y(rect.top() + 132.0);
        rect.min.y = canvas
            .write_both(
                title,
                Align2::LEFT_TOP,
                &self.title,
                font::title(54.0),
                canvas.text,
            )
            .bottom()
            + 10.0;
        let sentence = rect.with_max_y(rect.top() + 76.0 * more);
        rect.min.y = canvas
            .write_both(
                sentence,
                Align2::LEFT_TOP,
                &self.sentence,
                font::text(30.0),
                canvas.warning,
            )
            .bottom()
            + 24.0;
        let footnote = rect.cut_bottom(36.0 * more, GAP);
        canvas.write_both(
            footnote,
            Align2::LEFT_BOTTOM,
            &self.footnote,
            font::strong(28.0),
            canvas.faint,
        );
        match self.chores.list.len() {
            0 => {}
            count @ ..=MAX_STEPS => {
                let height = ((rect.height() + GAP) / count as f32 - GAP).min(140.0);
                for chore in &self.chores.list {
                    paint_step(canvas, rect.cut_top(height, GAP), *chore);
                }
            }
            _ => paint_wanted(canvas, rect, self.chores),
        }
    }

    /// The board as it stands, with a ghost of each piece where it should be.
    fn paint_board(&self, canvas: &ThemedPainter, rect: Rect) {
        let list = &self.chores.list;
        let mut diagram = Diagram::default();
        (diagram.board, diagram.coordinates) = (as_it_stands(self.chores), true);
        diagram.marks = self
            .doubted
            .iter()
            .map(|&square| (square, Mark::Disagrees))
            .collect();
        for chore in list {
            if let RestoreStep::Carry { from, .. } | RestoreStep::Lift(_, from) = *chore {
                diagram.marks.push((from, Mark::Ring(Pen::Red)));
            }
            if let RestoreStep::Carry { from, to, .. } = *chore
                && list.len() <= 2 * MAX_STEPS
            {
                diagram.arrows.push(Arrow {
                    from,
                    to,
                    pen: Pen::Green,
                });
            }
        }
        diagram.paint(&canvas.painter, rect, canvas.theme);
        let lifted: Bitboard = list
            .iter()
            .filter_map(|chore| match *chore {
                RestoreStep::Lift(side, square) => {
                    paint_unknown(canvas, diagram.square_rect(rect, square), side);
                    Some(square)
                }
                _ => None,
            })
            .collect();
        for (piece, square) in self.chores.wanted() {
            let place = diagram.square_rect(rect, square);
            if !(lifted | diagram.board.occupied()).contains(square) {
                let tint = canvas
                    .theme
                    .marks
                    .green
                    .egui()
                    .to_opaque()
                    .lerp_to_gamma(canvas.theme.board.light.egui(), 0.55);
                canvas
                    .painter
                    .rect_filled(place.shrink(2.0), place.width() * 0.12, tint);
                paint_piece(&canvas.painter, place, piece, GHOST_OPACITY);
            }
            paint_home(canvas, place);
        }
    }
}

/// The pieces whose kinds are known, where they stand.
fn as_it_stands(chores: &RestorePlan) -> Board {
    let mut board = chores.target.clone();
    chores
        .wanted()
        .for_each(|(_, square)| board.discard_piece_at(square));
    for chore in &chores.list {
        if let RestoreStep::Carry { piece, from, .. } = *chore {
            board.set_piece_at(from, piece);
        }
    }
    board
}

/// Outlines a square whose piece is missing.
fn paint_home(canvas: &ThemedPainter, square: Rect) {
    let stroke = Stroke::new(
        square.width() * 0.06,
        canvas.theme.marks.green.egui().to_opaque(),
    );
    canvas.painter.rect_stroke(
        square.shrink(2.0),
        square.width() * 0.12,
        stroke,
        StrokeKind::Inside,
    );
}
