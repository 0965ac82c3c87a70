//! Drawing on one page, in points from its top left corner.

use std::collections::BTreeSet;
use std::rc::Rc;

use pdf_writer::{Content, Name, Str, TextStr};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::Fonts;
use crate::typeset::{Line, Typeface};

/// How far text shrinks to fit its box, as a share of its size, before it is cut.
const MIN_TEXT_SCALE: f32 = 0.6;
/// The height of DejaVu's capitals, in ems.
const CAPITAL_HEIGHT: f32 = 0.73;

#[derive(Clone, Copy)]
pub(super) struct PageRect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl PageRect {
    /// Removes a strip from the top, and returns it.
    pub fn cut_top(&mut self, height: f32) -> Self {
        let strip = Self { height, ..*self };
        (self.y, self.height) = (self.y + height, self.height - height);
        strip
    }

    /// Removes a strip from the left, and returns it.
    pub fn cut_left(&mut self, width: f32) -> Self {
        let strip = Self { width, ..*self };
        (self.x, self.width) = (self.x + width, self.width - width);
        strip
    }

    pub fn inset(self, sides: f32, ends: f32) -> Self {
        Self {
            x: self.x + sides,
            y: self.y + ends,
            width: self.width - 2.0 * sides,
            height: self.height - 2.0 * ends,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub size: f32,
    pub is_bold: bool,
    /// From 0 for black to 1 for white.
    pub grey: f32,
    /// From 0 for the left of its box to 1 for the right.
    pub align: f32,
}

impl Style {
    pub const fn plain(size: f32) -> Self {
        Self {
            size,
            is_bold: false,
            grey: 0.0,
            align: 0.0,
        }
    }

    pub const fn bold(self) -> Self {
        Self {
            is_bold: true,
            ..self
        }
    }

    pub const fn grey(self, grey: f32) -> Self {
        Self { grey, ..self }
    }

    pub const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub const fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }
}

pub(super) struct PdfCanvas<'a> {
    content: Content,
    fonts: &'a mut Fonts,
    height: f32,
    /// The letters on this page that no font has.
    pub missing: BTreeSet<char>,
}

impl<'a> PdfCanvas<'a> {
    pub fn new(fonts: &'a mut Fonts, height: f32) -> Self {
        Self {
            content: Content::new(),
            fonts,
            height,
            missing: BTreeSet::new(),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.content.finish().to_vec()
    }

    /// Fills areas as one shape, so that no seams show between them.
    pub fn fill(&mut self, areas: impl IntoIterator<Item = PageRect>, grey: f32) {
        self.content.set_fill_gray(grey);
        areas.into_iter().for_each(|area| self.trace(area));
        self.content.fill_nonzero();
    }

    pub fn frame(&mut self, area: PageRect, weight: f32) {
        self.content.set_line_width(weight);
        self.trace(area);
        self.content.stroke();
    }

    fn trace(&mut self, area: PageRect) {
        let bottom = self.height - area.y - area.height;
        self.content.rect(area.x, bottom, area.width, area.height);
    }

    /// One line, in the middle of the area's height, made to fit its width.
    pub fn text(&mut self, area: PageRect, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let typeface = if style.is_bold {
            Typeface::SansBold
        } else {
            Typeface::Sans
        };
        let mut line = self.fonts.line(text, typeface);
        let size = (area.width / line.width).clamp(MIN_TEXT_SCALE * style.size, style.size);
        if size * line.width > area.width + 0.01 {
            line = Rc::new(shortened(text, typeface, area.width / size));
        }
        self.missing.extend(&line.missing);
        let x = area.x + style.align * (area.width - size * line.width);
        let y = self.height - area.y - (area.height + CAPITAL_HEIGHT * size) / 2.0;
        self.content.set_fill_gray(style.grey).begin_text();
        self.show(&line, size, (x, y));
        self.content.end_text();
    }

    fn show(&mut self, line: &Line, size: f32, (x, y): (f32, f32)) {
        // The font in use, and where the next glyph lands if nothing moves the pen.
        let (mut font, mut pen) = (None, None);
        for cluster in &line.clusters {
            let subset = self.fonts.subset(cluster.font);
            if font.replace(cluster.font) != Some(cluster.font) {
                self.content.set_font(subset.name(), size);
            }
            // Letters that are not one glyph of their own are spelt out, for searching and copying.
            let is_plain =
                matches!(cluster.glyphs[..], [glyph] if subset.define(glyph.id, &cluster.text));
            if !is_plain {
                let mut span = self
                    .content
                    .begin_marked_content_with_properties(Name(b"Span"));
                span.properties().actual_text(TextStr(&cluster.text));
            }
            for glyph in &cluster.glyphs {
                if pen != Some((glyph.x, glyph.y)) {
                    let (x, y) = (x + size * glyph.x, y + size * glyph.y);
                    self.content.set_text_matrix([1.0, 0.0, 0.0, 1.0, x, y]);
                }
                self.content.show(Str(&subset.encode(glyph.id)));
                pen = Some((glyph.x + subset.advance(glyph.id), glyph.y));
            }
            if !is_plain {
                self.content.end_marked_content();
            }
        }
    }
}

/// As much of the text as fits in so many ems with `…` after it.
fn shortened(text: &str, typeface: Typeface, room: f32) -> Line {
    let until = |end: usize| Line::new(&format!("{}…", &text[..end]), typeface);
    let ends = Vec::from_iter(text.grapheme_indices(true).map(|(at, _)| at));
    let fitting = ends.partition_point(|end| until(*end).width <= room);
    until(ends[..fitting].last().copied().unwrap_or(0))
}
