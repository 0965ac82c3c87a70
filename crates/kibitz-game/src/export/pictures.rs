//! The diagram and the QR code of a scoresheet.

use qrcodegen::{QrCode, QrCodeEcc};
use shakmaty::{Board, Square};

use super::canvas::{PageRect, PdfCanvas, Style};

const DARK_SQUARE_GREY: f32 = 0.78;
/// The strip for the names of the files and ranks, in points.
const COORDINATES: f32 = 8.0;
/// In points. The margin that the sheet leaves must be four modules wide.
const MAX_MODULE: f32 = 3.0;

pub(super) fn diagram(canvas: &mut PdfCanvas, area: PageRect, board: &Board) {
    let mut frame = area;
    let mut ranks = frame.cut_left(COORDINATES);
    let mut files = frame;
    let frame = files.cut_top(frame.width);
    let side = frame.width / 8.0;
    let place = |square: Square| PageRect {
        x: frame.x + side * square.file().to_u32() as f32,
        y: frame.y + side * (7.0 - square.rank().to_u32() as f32),
        width: side,
        height: side,
    };
    let dark = Square::ALL.into_iter().filter(|square| square.is_dark());
    canvas.fill(dark.map(place), DARK_SQUARE_GREY);
    canvas.frame(frame, 0.8);
    let label = Style::plain(5.5).centred();
    for (file, rank) in ('a'..='h').zip(('1'..='8').rev()) {
        canvas.text(files.cut_left(side), &file.to_string(), label);
        canvas.text(ranks.cut_top(side), &rank.to_string(), label);
    }
    let style = Style::plain(1.05 * side).centred();
    for (square, piece) in board.iter() {
        let role = usize::from(piece.role) - 1;
        let solid = ["♟", "♞", "♝", "♜", "♛", "♚"][role];
        let hollow = ["♙", "♘", "♗", "♖", "♕", "♔"][role];
        if piece.color.is_white() {
            // A white piece is only an outline, through which a dark square would show.
            canvas.text(place(square), solid, style.grey(1.0));
        }
        canvas.text(place(square), piece.color.fold_wb(hollow, solid), style);
    }
}

/// Draws in a square area, round which the caller leaves a blank margin.
pub(super) fn qr_code(canvas: &mut PdfCanvas, area: PageRect, text: &str) {
    let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Low) else {
        return;
    };
    let side = (area.width / code.size() as f32).min(MAX_MODULE);
    let spare = (area.width - side * code.size() as f32) / 2.0;
    let area = area.inset(spare, spare);
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = modules.filter(|(x, y)| code.get_module(*x, *y));
    let place = |(x, y)| PageRect {
        x: area.x + side * x as f32,
        y: area.y + side * y as f32,
        width: side,
        height: side,
    };
    canvas.fill(dark.map(place), 0.0);
}
