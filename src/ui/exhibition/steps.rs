//! The guide's steps as pictures: one by one, or counted by kind of piece.

use bevy_egui::egui::{Align2, Rect, Shape, Stroke, Vec2, vec2};
use shakmaty::{Color, Piece, Role};

use super::layout::GAP;
use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_board::paint_piece;
use kibitz_ecs::table::exhibit::{RestorePlan, RestoreStep};
use kibitz_shell::font;

/// A piece of which only the side is known.
pub(super) fn paint_unknown(canvas: &ThemedPainter, square: Rect, side: Color) {
    let (white, black) = (
        canvas.theme.pieces.white.egui(),
        canvas.theme.pieces.black.egui(),
    );
    let (fill, line) = side.fold_wb((white, black), (black, white));
    let radius = square.width() * 0.3;
    canvas
        .painter
        .circle(square.center(), radius, fill, (radius * 0.1, line));
    canvas.painter.text(
        square.center(),
        Align2::CENTER_CENTER,
        '?',
        font::title((radius * 1.4).round()),
        line,
    );
}

/// One step as a row: the piece, where it is, an arrow, and where it goes.
pub(super) fn paint_step(canvas: &ThemedPainter, rect: Rect, chore: RestoreStep) {
    canvas.painter.rect_filled(rect, 14.0, canvas.panel);
    let mut rest = rect.shrink(12.0);
    let square = rest.cut_left(rest.height(), 12.0);
    canvas
        .painter
        .rect_filled(square, 10.0, canvas.theme.board.light.egui());
    let (from, to) = match chore {
        RestoreStep::Carry { from, to, .. } => (Some(from), Some(to)),
        RestoreStep::Place(_, to) => (None, Some(to)),
        RestoreStep::Lift(_, from) => (Some(from), None),
    };
    match chore {
        RestoreStep::Carry { piece, .. } | RestoreStep::Place(piece, _) => {
            paint_piece(&canvas.painter, square, piece, 1.0)
        }
        RestoreStep::Lift(side, _) => paint_unknown(canvas, square, side),
    }
    let (third, size) = (rest.width() / 3.0, (rest.height() * 0.62).round());
    let rooms = [rest.cut_left(third, 0.0), rest.cut_right(third, 0.0)];
    // A piece that the camera does not see may be beside the board, or behind another on it.
    let ends = [
        (from, "guide-find-it", canvas.bad),
        (to, "guide-off-board", canvas.good),
    ];
    for ((square, otherwise, colour), room) in ends.into_iter().zip(rooms) {
        let (words, font) = match square {
            Some(square) => (square.to_string().into(), font::title(size)),
            None => (
                canvas.languages.text(otherwise),
                font::strong((size * 0.42).round()),
            ),
        };
        canvas.write_both(room, Align2::CENTER_CENTER, &words, font, colour);
    }
    let (middle, reach) = (rest.center(), third.min(size * 1.6) * 0.36);
    let (tip, stroke) = (
        middle + vec2(reach, 0.0),
        Stroke::new(reach * 0.2, canvas.text),
    );
    canvas
        .painter
        .line_segment([middle - vec2(reach, 0.0), tip], stroke);
    let head = [
        tip + vec2(-0.6, -0.6) * reach,
        tip,
        tip + vec2(-0.6, 0.6) * reach,
    ];
    canvas.painter.add(Shape::line(head.to_vec(), stroke));
}

/// The pieces that are not at home, a row for each side, with how many of each kind.
pub(super) fn paint_wanted(canvas: &ThemedPainter, mut rect: Rect, chores: &RestorePlan) {
    let count = |piece: Piece| {
        chores
            .wanted()
            .filter(|(wanted, _)| *wanted == piece)
            .count()
    };
    let kinds = |side| {
        Role::ALL
            .into_iter()
            .rev()
            .map(move |role| role.of(side))
            .filter(|piece| count(*piece) > 0)
    };
    let most = kinds(Color::White)
        .count()
        .max(kinds(Color::Black).count())
        .max(1);
    let height = ((rect.height() - GAP) / 2.0).min(160.0);
    let side = ((rect.width() - 12.0) / most as f32 - 12.0)
        .min(height - 54.0)
        .floor();
    for colour in [Color::Black, Color::White]
        .into_iter()
        .filter(|colour| kinds(*colour).count() > 0)
    {
        let row = rect.cut_top(side + 54.0, GAP);
        canvas.painter.rect_filled(row, 14.0, canvas.panel);
        let mut rest = row.shrink(12.0);
        for piece in kinds(colour) {
            let cell = rest.cut_left(side, 12.0);
            let square = Rect::from_min_size(cell.min, Vec2::splat(side));
            canvas
                .painter
                .rect_filled(square, 10.0, canvas.theme.board.light.egui());
            paint_piece(&canvas.painter, square, piece, 1.0);
            let (room, words) = (
                cell.with_min_y(square.bottom() + 6.0),
                format!("×{}", count(piece)),
            );
            canvas.write(
                room,
                Align2::CENTER_CENTER,
                &words,
                font::title(26.0),
                canvas.text,
            );
        }
    }
}
