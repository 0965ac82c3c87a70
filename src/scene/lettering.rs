//! Text in pictures that no panel draws.

use resvg::tiny_skia::{self, FillRule, Paint, PathBuilder, Pixmap};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::settings::Colour;

/// A font at a size.
pub(super) struct Lettering {
    face: Face<'static>,
    /// Pixels for each of the font's units.
    scale: f32,
}

impl Lettering {
    /// `font` is one of the built-in files, and `size` is an em in pixels.
    pub fn new(font: &'static [u8], size: f32) -> Self {
        let face = Face::parse(font, 0).expect("the built-in font is sound");
        let scale = size / f32::from(face.units_per_em());
        Self { face, scale }
    }

    fn glyphs(&self, text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        text.chars().map(|letter| {
            let glyph = self.face.glyph_index(letter).unwrap_or_default();
            let advance = self.face.glyph_hor_advance(glyph).unwrap_or_default();
            (glyph, f32::from(advance) * self.scale)
        })
    }

    pub fn width(&self, text: &str) -> f32 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
    }

    /// Writes a line with its left end, halfway up a capital, at this point.
    pub fn write(&self, sheet: &mut Pixmap, text: &str, (mut x, y): (f32, f32), colour: Colour) {
        /// Half the height of a capital, in ems.
        const HALF_CAPITAL: f32 = 0.365;
        let baseline =
            (y + HALF_CAPITAL * self.scale * f32::from(self.face.units_per_em())).round();
        for (glyph, advance) in self.glyphs(text) {
            let mut pen = GlyphPen(PathBuilder::new());
            self.face.outline_glyph(glyph, &mut pen);
            if let Some(path) = pen.0.finish() {
                let place =
                    tiny_skia::Transform::from_row(self.scale, 0.0, 0.0, -self.scale, x, baseline);
                sheet.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
            }
            x += advance;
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

/// A clear sheet of at least one pixel.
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
