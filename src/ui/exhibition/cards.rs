//! A player's card: the name, the captured material, and the clock or the points.

use bevy_egui::egui::{Align2, Color32, Rect, Vec2, vec2};
use shakmaty::{Color, Position};

use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::{ClockFace, known, name, points};
use crate::ui::player_strip::taken_by;
use kibitz_board::paint_piece;
use kibitz_ecs::table::Place;
use kibitz_ecs::table::exhibit::material_lead;
use kibitz_game::Game;
use kibitz_shell::font;

/// A card that is wider than this, in points, has its clock beside the name and not below it.
const ONE_ROW: f32 = 560.0;
/// The side of a captured piece, and the most that one stands from the next.
const TAKEN: (f32, f32) = (28.0, 18.0);

pub(super) struct PlayerCard<'a> {
    /// The game up to the shown position.
    pub game: &'a Game,
    pub place: &'a Place<'a>,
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
            (canvas.on(fill), canvas.on(fill))
        };
        canvas.painter.rect_filled(rect, 14.0, fill);
        let mut rest = rect.shrink2(vec2(14.0, 6.0));
        self.paint_king(canvas, rest.cut_left(56.0, 14.0));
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
        if let Some(face) = face.filter(|_| rect.width() > ONE_ROW) {
            let room = rest.with_min_x(rest.right() - 260.0);
            rest.max.x = canvas
                .digits(room, &face.time, rect.height() * 0.76, text)
                .left()
                - 16.0;
        }
        let is_name_alone = face.is_none_or(|_| rect.width() > ONE_ROW)
            && taken_by(self.place, self.side).is_empty();
        let mut top = if is_name_alone {
            rest
        } else {
            rest.cut_top((rest.height() * 0.42).max(32.0), 0.0)
        };
        let note = self.note(face, canvas);
        if !note.is_empty() {
            let room = Rect::from_center_size(top.center(), vec2(top.width(), 24.0))
                .with_min_x(top.center().x);
            top.max.x = canvas
                .write(room, Align2::RIGHT_CENTER, &note, font::text(18.0), faint)
                .left()
                - 8.0;
        }
        let name = name(self.game, self.side, canvas.languages);
        canvas.write(top, Align2::LEFT_CENTER, &name, font::strong(30.0), text);
        if let Some(face) = face.filter(|_| rect.width() <= ONE_ROW) {
            let room = rest.with_min_x(rest.right() - 0.56 * rest.width());
            rest.max.x = canvas.digits(room, &face.time, 58.0, text).left() - 8.0;
        }
        self.paint_material(canvas, rest, text);
    }

    /// The side's king, on a square of the contrasting colour.
    fn paint_king(&self, canvas: &ThemedPainter, room: Rect) {
        let square = Rect::from_center_size(room.center(), Vec2::splat(room.size().min_elem()));
        let board = &canvas.theme.board;
        let ground = self.side.fold_wb(board.dark, board.light).egui();
        canvas.painter.rect_filled(square, 10.0, ground);
        paint_piece(&canvas.painter, square.shrink(3.0), self.side.king(), 1.0);
    }

    /// The pieces that it has taken, and its lead in pawns.
    fn paint_material(&self, canvas: &ThemedPainter, room: Rect, colour: Color32) {
        let taken = taken_by(self.place, self.side);
        let Some(gaps) = taken.len().checked_sub(1) else {
            return;
        };
        let lead = material_lead(self.place.position().board(), self.side);
        let width = room.width() - TAKEN.0 - if lead > 0 { 42.0 } else { 0.0 };
        let step = (width / gaps.max(1) as f32).clamp(0.0, TAKEN.1);
        let row = Align2::LEFT_CENTER
            .align_size_within_rect(vec2(TAKEN.0 + step * gaps as f32, TAKEN.0), room);
        let board = &canvas.theme.board;
        canvas
            .painter
            .rect_filled(row, 6.0, self.side.fold_wb(board.light, board.dark).egui());
        for (index, role) in taken.into_iter().enumerate() {
            let square = Rect::from_min_size(
                row.min + vec2(step * index as f32, 0.0),
                Vec2::splat(TAKEN.0),
            );
            paint_piece(&canvas.painter, square, role.of(!self.side), 1.0);
        }
        if lead > 0 {
            let room = row.with_min_x(row.right() + 5.0).with_max_x(room.right());
            canvas.write(
                room,
                Align2::LEFT_CENTER,
                &format!("+{lead}"),
                font::strong(22.0),
                colour,
            );
        }
    }

    /// The player's title and rating, or else a note about the clock.
    fn note(&self, face: Option<&ClockFace>, canvas: &ThemedPainter) -> String {
        let side = self.side.fold_wb("White", "Black");
        let tag = |ending| known(self.game, &format!("{side}{ending}"));
        let rank = Vec::from_iter(["Title", "Elo"].into_iter().filter_map(tag)).join(" ");
        match face {
            Some(face) if face.is_paused => canvas.languages.text("clock-paused").first,
            Some(face) if face.counts_up && rank.is_empty() => {
                canvas.languages.text("clock-used").first
            }
            _ => rank,
        }
    }
}
