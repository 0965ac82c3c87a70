//! A player's card: the name, and the clock or the points.

use bevy_egui::egui::{Align2, Color32, Rect, Vec2, vec2};
use shakmaty::Color;

use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::{ClockFace, known, name, points};
use kibitz_board::paint_piece;
use kibitz_game::Game;
use kibitz_shell::font;

/// A card that is wider than this, in points, has its clock beside the name and not below it.
const ONE_ROW: f32 = 560.0;

pub(super) struct PlayerCard<'a> {
    pub game: &'a Game,
    pub side: Color,
    pub is_to_move: bool,
    pub face: Option<ClockFace>,
}

impl PlayerCard<'_> {
    pub fn paint(&self, canvas: &ThemedPainter, rect: Rect) {
        let points = points(self.game, self.side);
        let face = self.face.as_ref().filter(|_| points.is_none());
        let fill = match face {
            Some(face) if face.is_short && self.is_to_move => canvas.bad,
            _ if self.is_to_move => canvas.accent,
            _ => canvas.panel,
        };
        let (text, faint) = if fill == canvas.panel {
            (canvas.text, canvas.faint)
        } else {
            (canvas.on(fill), canvas.on(fill).gamma_multiply(0.8))
        };
        canvas.painter.rect_filled(rect, 14.0, fill);
        let mut rest = rect.shrink2(vec2(16.0, 8.0));
        self.paint_king(canvas, rest.cut_left(64.0, 16.0));
        if let Some(points) = points {
            let colour = if points == "0" { faint } else { canvas.warning };
            let room = rest.cut_right(64.0, 8.0);
            canvas.write(
                room,
                Align2::CENTER_CENTER,
                points,
                font::title(68.0),
                colour,
            );
        }
        let (name, note) = (name(self.game, self.side), self.note(face));
        let Some(face) = face else {
            return paint_name(canvas, rest, (&name, &note), (text, faint));
        };
        if rect.width() > ONE_ROW {
            let taken = canvas.digits(
                rest.with_min_x(rest.right() - 300.0),
                &face.time,
                rect.height() * 0.76,
                text,
            );
            paint_name(
                canvas,
                rest.with_max_x(taken.left() - 16.0),
                (&name, &note),
                (text, faint),
            );
        } else {
            canvas.write(
                rest.cut_top(36.0, 0.0),
                Align2::LEFT_CENTER,
                &name,
                font::strong(28.0),
                text,
            );
            let taken = canvas.digits(rest, &face.time, 74.0, text);
            let room = rest.with_max_x(taken.left() - 8.0).shrink2(vec2(0.0, 8.0));
            if room.width() > 48.0 {
                canvas.write(room, Align2::LEFT_BOTTOM, &note, font::text(18.0), faint);
            }
        }
    }

    /// The side's king, on a square of the contrasting colour.
    fn paint_king(&self, canvas: &ThemedPainter, room: Rect) {
        let square = Rect::from_center_size(room.center(), Vec2::splat(room.size().min_elem()));
        let board = &canvas.theme.board;
        let ground = self.side.fold_wb(board.dark, board.light).egui();
        canvas.painter.rect_filled(square, 10.0, ground);
        paint_piece(&canvas.painter, square.shrink(3.0), self.side.king(), 1.0);
    }

    /// The player's title and rating, or else a note about the clock.
    fn note(&self, face: Option<&ClockFace>) -> String {
        let tag = |ending| {
            known(
                self.game,
                &format!("{}{ending}", self.side.fold_wb("White", "Black")),
            )
        };
        let rank = ["Title", "Elo"]
            .into_iter()
            .filter_map(tag)
            .collect::<Vec<_>>()
            .join(" ");
        match face {
            Some(face) if face.is_paused => "paused".to_owned(),
            Some(face) if face.counts_up && rank.is_empty() => "time used".to_owned(),
            _ => rank,
        }
    }
}

fn paint_name(
    canvas: &ThemedPainter,
    mut room: Rect,
    (name, note): (&str, &str),
    (text, faint): (Color32, Color32),
) {
    if !note.is_empty() {
        room = Rect::from_center_size(room.center(), vec2(room.width(), 68.0));
        canvas.write(
            room.cut_bottom(26.0, 0.0),
            Align2::LEFT_CENTER,
            note,
            font::text(21.0),
            faint,
        );
    }
    canvas.write(room, Align2::LEFT_CENTER, name, font::strong(34.0), text);
}
