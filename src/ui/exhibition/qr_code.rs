//! The QR code, and what it opens.

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Rect, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use super::layout::THUMBNAIL_SIDE;
use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_game::Game;
use kibitz_hall::broadcast::Publicity;
use kibitz_shell::font;

/// The longest link, in bytes, whose code a phone reads from a step away.
const MAX_LINK: usize = 640;
/// The light border round a code, in modules. The standard asks for four, and phones need less.
const QUIET_ZONE: i32 = 3;

/// An address, and the words that say what is there.
pub(super) struct QrLink {
    url: String,
    message: &'static str,
}

impl QrLink {
    /// The live page, if there is one that phones can reach.
    pub fn to_page(publicity: Option<&Publicity>) -> Option<Self> {
        Some(Self {
            url: publicity?.page.clone()?,
            message: "follow-live",
        })
    }

    /// A game on Lichess's analysis board.
    pub fn to_game(game: &Game) -> Option<Self> {
        (!game.plies.is_empty()).then(|| Self {
            url: game.lichess_link_within(MAX_LINK).url,
            message: "take-it-home",
        })
    }
}

/// Caches the last code, since encoding one is too slow for every frame.
#[derive(Default)]
pub(super) struct QrCache(Option<(String, QrCode)>);

impl QrCache {
    fn code(&mut self, link: &QrLink) -> Option<&QrCode> {
        if self.0.as_ref().is_none_or(|(url, _)| *url != link.url) {
            let code = QrCode::encode_text(&link.url, QrCodeEcc::Low).ok();
            self.0 = code.map(|code| (link.url.clone(), code));
        }
        Some(&self.0.as_ref()?.1)
    }

    /// The code is small, unless a module would then have fewer than two pixels.
    pub fn side_for(&mut self, link: &QrLink, painter: &Painter) -> f32 {
        let modules = self
            .code(link)
            .map_or(0, |code| code.size() + 2 * QUIET_ZONE);
        (2.0 * modules as f32 / painter.pixels_per_point())
            .ceil()
            .clamp(THUMBNAIL_SIDE, 184.0)
    }

    /// Paints the code with its words, beside it or below it as the room allows.
    pub fn paint(&mut self, canvas: &ThemedPainter, mut rect: Rect, link: &QrLink) {
        let Some(code) = self.code(link) else { return };
        canvas.painter.rect_filled(rect, 14.0, canvas.panel);
        let square = if rect.width() > rect.height() {
            rect.cut_left(rect.height(), 0.0)
        } else {
            rect.cut_top(rect.width(), 0.0)
        };
        paint_code(canvas, square, code);
        if rect.width() > 80.0 && rect.height() > 30.0 {
            // No word may be wider than the room.
            let (words, size) = (
                canvas.languages.text(link.message),
                (rect.width() / 7.0).floor().min(26.0),
            );
            canvas.write_both(
                rect.shrink(5.0),
                Align2::CENTER_CENTER,
                &words,
                font::strong(size),
                canvas.text,
            );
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
