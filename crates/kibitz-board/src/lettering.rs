//! Draws text into a picture, without egui.

use std::sync::Once;

use resvg::tiny_skia::{self, FillRule, Paint, PathBuilder, Pixmap};
use ttf_parser::{GlyphId, OutlineBuilder};

use kibitz_ecs::settings::Colour;
use kibitz_game::typeset::{Cluster, Line, Typeface, font_advice};

/// A font at a size.
pub(super) struct Lettering {
    typeface: Typeface,
    /// An em in pixels.
    size: f32,
}

impl Lettering {
    pub fn new(typeface: Typeface, size: f32) -> Self {
        Self { typeface, size }
    }

    pub fn width(&self, text: &str) -> f32 {
        self.size * Line::new(text, self.typeface).width
    }

    /// Writes a line with its left end, halfway up a capital, at this point.
    pub fn write(&self, sheet: &mut Pixmap, text: &str, (x, y): (f32, f32), colour: Colour) {
        /// Half the height of a capital, in ems.
        const HALF_CAPITAL: f32 = 0.365;
        let baseline = (y + HALF_CAPITAL * self.size).round();
        let line = Line::new(text, self.typeface);
        if let Some(advice) = font_advice(&line.missing) {
            // A film writes the same names under every move.
            static WARNING: Once = Once::new();
            WARNING.call_once(|| tracing::warn!("in the picture {advice}"));
        }
        for Cluster { font, glyphs, .. } in line.clusters {
            let scale = self.size * font.ems(1);
            for glyph in glyphs {
                let mut pen = GlyphPen(PathBuilder::new());
                font.face.outline_glyph(GlyphId(glyph.id), &mut pen);
                if let Some(path) = pen.0.finish() {
                    let (x, y) = (x + self.size * glyph.x, baseline - self.size * glyph.y);
                    let place = tiny_skia::Transform::from_row(scale, 0.0, 0.0, -scale, x, y);
                    sheet.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
                }
            }
        }
    }

    /// The same, with its middle at this point.
    pub fn centre(&self, sheet: &mut Pixmap, text: &str, (x, y): (f32, f32), colour: Colour) {
        self.write(sheet, text, (x - self.width(text) / 2.0, y), colour);
    }
}

pub(super) fn ink(Colour([red, green, blue, alpha]): Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

pub(super) fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(ink(colour));
    paint
}

/// A transparent picture of at least one pixel.
pub(super) fn sheet(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("no side is longer than a picture's")
}

struct GlyphPen(PathBuilder);

impl OutlineBuilder for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
