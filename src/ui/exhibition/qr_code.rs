//! The QR code, and what it opens.

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{Align2, Color32, Mesh, Rect, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_game::Game;
use kibitz_hall::broadcast::Publicity;
use kibitz_shell::font;

/// The longest link, in bytes, whose code still has two pixels to a module on a 720p screen.
const MAX_LINK: usize = 640;
/// The light border round a code, in modules. The standard asks for four, and phones need less.
const QUIET_ZONE: i32 = 3;

/// An address, and the words that say what is there.
pub(super) struct QrLink {
    url: String,
    words: [&'static str; 2],
}

impl QrLink {
    /// The live page, if there is one that phones can reach.
    pub fn to_page(publicity: Option<&Publicity>) -> Option<Self> {
        Some(Self {
            url: publicity?.page.clone()?,
            words: ["Follow live", "Scan to watch on your phone"],
        })
    }

    /// A game on Lichess's analysis board.
    pub fn to_game(game: &Game) -> Option<Self> {
        (!game.plies.is_empty()).then(|| Self {
            url: game.lichess_link_within(MAX_LINK).url,
            words: ["Take it home", "Scan to open this game"],
        })
    }
}

/// Caches the last code, since encoding one is too slow for every frame.
#[derive(Default)]
pub(super) struct QrCache(Option<(String, QrCode)>);

impl QrCache {
    /// Paints the code with its words, beside it or below it as the room allows.
    pub fn paint(&mut self, canvas: &ThemedPainter, mut rect: Rect, link: &QrLink) {
        if self.0.as_ref().is_none_or(|(url, _)| *url != link.url) {
            let code = QrCode::encode_text(&link.url, QrCodeEcc::Low).ok();
            self.0 = code.map(|code| (link.url.clone(), code));
        }
        let Some((_, code)) = &self.0 else { return };
        canvas.painter.rect_filled(rect, 14.0, canvas.panel);
        let [title, sentence] = link.words;
        if rect.width() > rect.height() {
            paint_code(canvas, rect.cut_left(rect.height(), 0.0), code);
            let mut room = rect.shrink(16.0);
            let top = room.cut_top(room.height() * 0.52, 6.0);
            canvas.write(
                top,
                Align2::LEFT_BOTTOM,
                title,
                font::title(28.0),
                canvas.text,
            );
            canvas.write(
                room,
                Align2::LEFT_TOP,
                sentence,
                font::text(20.0),
                canvas.faint,
            );
        } else {
            paint_code(canvas, rect.cut_top(rect.width(), 0.0), code);
            if rect.height() > 20.0 {
                canvas.write(
                    rect.shrink2(vec2(6.0, 0.0)),
                    Align2::CENTER_CENTER,
                    title,
                    font::strong(24.0),
                    canvas.text,
                );
            }
        }
    }
}

/// Black on white in any theme, and on whole pixels, since that is what a phone reads best.
fn paint_code(canvas: &ThemedPainter, square: Rect, code: &QrCode) {
    canvas.painter.rect_filled(square, 14.0, Color32::WHITE);
    let scale = canvas.painter.pixels_per_point();
    let pixels = square.width() * scale / (code.size() + 2 * QUIET_ZONE) as f32;
    let module = Vec2::splat(pixels.floor().max(1.0) / scale);
    let corner = (square.center() - module * code.size() as f32 / 2.0).round_to_pixels(scale);
    let mut mesh = Mesh::default();
    for (x, y) in (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))) {
        if code.get_module(x, y) {
            let place = Rect::from_min_size(corner + module * vec2(x as f32, y as f32), module);
            mesh.add_colored_rect(place, Color32::BLACK);
        }
    }
    canvas.painter.add(mesh);
}
