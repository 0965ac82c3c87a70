//! The last moves, with pictures for the pieces so that they read in any language.

use bevy_egui::egui::{Align2, Rect, Vec2, vec2};
use shakmaty::{Position, Role};

use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_board::paint_piece;
use kibitz_game::Game;
use kibitz_shell::font;

/// The least height of a row, in points.
const ROW: f32 = 38.0;

pub(super) fn paint_moves(canvas: &ThemedPainter, rect: Rect, game: &Game) {
    canvas.painter.rect_filled(rect, 14.0, canvas.panel);
    let mut rest = rect.shrink(6.0);
    let rows = ((rest.height() / ROW) as usize).max(1);
    let height = rest.height() / rows as f32;
    let (start, sans) = (game.start.position(), game.sans());
    if sans.is_empty() {
        canvas.write_both(
            rest,
            Align2::CENTER_CENTER,
            &canvas.languages.text("no-moves"),
            font::text(26.0),
            canvas.faint,
        );
    }
    // A game that begins with Black's move begins in the second column.
    let skipped = usize::from(start.turn().is_black());
    let lines = (sans.len() + skipped).div_ceil(2);
    for line in lines.saturating_sub(rows)..lines {
        let mut row = rest.cut_top(height, 0.0);
        let number = format!("{}", u64::from(start.fullmoves().get()) + line as u64);
        canvas.write(
            row.cut_left(44.0, 12.0),
            Align2::RIGHT_CENTER,
            &number,
            font::text(22.0),
            canvas.faint,
        );
        let width = row.width() / 2.0;
        for slot in [2 * line, 2 * line + 1] {
            let cell = row.cut_left(width, 0.0);
            if let Some(san) = slot.checked_sub(skipped).and_then(|ply| sans.get(ply)) {
                paint_move(
                    canvas,
                    cell,
                    &san.to_string(),
                    slot + 1 == sans.len() + skipped,
                );
            }
        }
    }
}

fn paint_move(canvas: &ThemedPainter, cell: Rect, san: &str, is_last: bool) {
    if is_last {
        canvas
            .painter
            .rect_filled(cell.shrink(1.0), 9.0, canvas.raised);
    }
    let mut rest = cell.shrink2(vec2(8.0, 0.0));
    let role = san
        .chars()
        .next()
        .filter(char::is_ascii_uppercase)
        .and_then(Role::from_char);
    let colour = if is_last { canvas.warning } else { canvas.text };
    if let Some(role) = role {
        let room = Rect::from_center_size(rest.cut_left(28.0, 2.0).center(), Vec2::splat(34.0));
        paint_piece(
            &canvas.painter,
            room.translate(vec2(0.0, -2.0)),
            role.of(shakmaty::Color::White),
            1.0,
        );
    }
    let words = &san[usize::from(role.is_some())..];
    canvas.write(rest, Align2::LEFT_CENTER, words, font::strong(29.0), colour);
}
