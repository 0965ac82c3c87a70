//! Drawing on one page, in points from its top left corner.

use pdf_writer::{Content, Str};

use super::fonts::Font;

/// How far text shrinks to fit its box, as a share of its size, before it is cut.
const SMALLEST_SHARE: f32 = 0.6;
/// The height of DejaVu's capitals, in ems.
const CAPITAL_HEIGHT: f32 = 0.73;

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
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

pub(super) struct Canvas<'a> {
    content: Content,
    fonts: &'a mut [Font; 2],
    height: f32,
}

impl<'a> Canvas<'a> {
    pub fn new(fonts: &'a mut [Font; 2], height: f32) -> Self {
        Self {
            content: Content::new(),
            fonts,
            height,
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.content.finish().to_vec()
    }

    /// Fills areas as one shape, so that no seams show between them.
    pub fn fill(&mut self, areas: impl IntoIterator<Item = Area>, grey: f32) {
        self.content.set_fill_gray(grey);
        areas.into_iter().for_each(|area| self.trace(area));
        self.content.fill_nonzero();
    }

    pub fn frame(&mut self, area: Area, weight: f32) {
        self.content.set_line_width(weight);
        self.trace(area);
        self.content.stroke();
    }

    fn trace(&mut self, area: Area) {
        let bottom = self.height - area.y - area.height;
        self.content.rect(area.x, bottom, area.width, area.height);
    }

    /// One line, in the middle of the area's height, made to fit its width.
    pub fn text(&mut self, area: Area, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let font = &mut self.fonts[usize::from(style.is_bold)];
        let size = (area.width / font.width(text)).clamp(SMALLEST_SHARE * style.size, style.size);
        let mut text = text.to_owned();
        if size * font.width(&text) > area.width + 0.01 {
            let mut room = area.width / size - font.width("…");
            text.retain(|letter| {
                room -= font.width(letter.encode_utf8(&mut [0; 4]));
                room >= 0.0
            });
            text.push('…');
        }
        let x = area.x + style.align * (area.width - size * font.width(&text));
        let y = self.height - area.y - (area.height + CAPITAL_HEIGHT * size) / 2.0;
        (self.content.set_fill_gray(style.grey).begin_text())
            .set_font(font.name(), size)
            .next_line(x, y)
            .show(Str(&font.encode(&text)))
            .end_text();
    }
}
