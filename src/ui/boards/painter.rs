//! Painting in the theme's colours, with text that shrinks to fit.

use std::sync::Arc;

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{Align, Align2, Color32, FontId, Galley, Painter, Rect, pos2, vec2};

use kibitz_ecs::settings::{Bilingual, Colour, Languages, Theme};
use kibitz_shell::font;

/// Text shrinks to this share of its size at most, and is then cut short.
const MIN_SHARE: f32 = 0.55;
/// The width of every digit, as a share of the font's size. Equal widths keep a clock steady.
const DIGIT_WIDTH: f32 = 0.64;

/// A painter, with the theme's colours converted for egui.
pub(in crate::ui) struct ThemedPainter<'a> {
    pub painter: Painter,
    pub theme: &'a Theme,
    pub languages: &'a Languages,
    pub background: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
}

impl<'a> ThemedPainter<'a> {
    pub fn new(painter: Painter, theme: &'a Theme, languages: &'a Languages) -> Self {
        let colours = &theme.panels;
        Self {
            painter,
            theme,
            languages,
            background: colours.background.egui(),
            panel: colours.panel.egui(),
            raised: colours.raised.egui(),
            text: colours.text.egui(),
            faint: colours.faint.egui(),
            accent: colours.accent.egui(),
            good: colours.good.egui(),
            warning: colours.warning.egui(),
            bad: colours.bad.egui(),
        }
    }

    /// Whichever of the theme's text and background reads better on a fill.
    pub fn on(&self, fill: Color32) -> Color32 {
        self.theme.panels.on(Colour(fill.to_array())).egui()
    }

    /// Writes in a rectangle, on as many rows as fit. Text that is too long shrinks, and then ends
    /// in an ellipsis. Returns the rectangle that it took.
    pub fn write(
        &self,
        room: Rect,
        at: Align2,
        words: &str,
        font: FontId,
        colour: Color32,
    ) -> Rect {
        self.place(room, at, self.fit(room, at.x(), words, font, colour))
    }

    /// The same, with a second language in smaller letters below the first.
    pub fn write_both(
        &self,
        room: Rect,
        at: Align2,
        words: &Bilingual,
        font: FontId,
        colour: Color32,
    ) -> Rect {
        let Some(second) = &words.second else {
            return self.write(room, at, &words.first, font, colour);
        };
        let fit = |words: &str, height: f32, size: f32| {
            let font = FontId::new(size.min(height / 1.2).floor().max(1.0), font.family.clone());
            self.fit(
                room.with_max_y(room.top() + height),
                at.x(),
                words,
                font,
                colour,
            )
        };
        let first = fit(&words.first, 0.56 * room.height(), font.size);
        let shrunk = first
            .job
            .sections
            .first()
            .map_or(font.size, |it| it.format.font_id.size);
        let second = fit(
            second,
            room.height() - first.size().y,
            (0.72 * font.size).min(0.9 * shrunk),
        );
        let size = vec2(
            first.size().x.max(second.size().x),
            first.size().y + second.size().y,
        );
        let both = at.align_size_within_rect(size, room);
        self.place(both, Align2([at.x(), Align::Min]), first);
        self.place(both, Align2([at.x(), Align::Max]), second);
        both
    }

    fn fit(
        &self,
        room: Rect,
        align: Align,
        words: &str,
        font: FontId,
        colour: Color32,
    ) -> Arc<Galley> {
        let least = font.size * MIN_SHARE;
        let mut format = TextFormat::simple(font, colour);
        loop {
            let galley = self.lay_out(words, format.clone(), room, align);
            // Whole steps keep the number of sizes in the glyph atlas small.
            format.font_id.size -= (format.font_id.size / 10.0).ceil();
            let breaks_a_word = galley.rows.len() > words.split_whitespace().count().max(1);
            if !(galley.elided || breaks_a_word) || format.font_id.size < least {
                break galley;
            }
        }
    }

    /// Writes one row of spaced capitals.
    pub fn label(&self, room: Rect, at: Align2, words: &str, size: f32, colour: Color32) -> Rect {
        let mut format = TextFormat::simple(font::strong(size), colour);
        format.extra_letter_spacing = size * 0.09;
        let row = Rect::from_min_size(room.min, vec2(room.width(), 0.0));
        self.place(
            room,
            at,
            self.lay_out(&words.to_uppercase(), format, row, at.x()),
        )
    }

    /// Writes a label on a rounded patch, which is as high as the room.
    pub fn badge(&self, room: Rect, at: Align2, words: &str, fill: Color32) -> Rect {
        let (patch, margin) = (
            self.painter.add(bevy_egui::egui::Shape::Noop),
            room.height() * 0.4,
        );
        let (inner, at) = (
            room.shrink2(vec2(margin, 0.0)),
            Align2([at.x(), Align::Center]),
        );
        let taken = self.label(
            inner,
            at,
            words,
            (room.height() * 0.52).round(),
            self.on(fill),
        );
        let rect = Rect::from_x_y_ranges(taken.x_range().expand(margin), room.y_range());
        let shape = bevy_egui::egui::Shape::rect_filled(rect, room.height() * 0.2, fill);
        self.painter.set(patch, shape);
        rect
    }

    /// Writes a time at the right of a rectangle, no larger than `size`.
    pub fn digits(&self, room: Rect, time: &str, size: f32, colour: Color32) -> Rect {
        let width = |letter: char| {
            if letter.is_ascii_digit() {
                DIGIT_WIDTH
            } else {
                0.3
            }
        };
        let size = size
            .min(room.width() / time.chars().map(width).sum::<f32>())
            .floor()
            .max(1.0);
        let mut left = room.right();
        for letter in time.chars().rev() {
            left -= size * width(letter);
            // A colon sits on the baseline, and would look low among capitals.
            let lift = if letter == ':' { 0.08 * size } else { 0.0 };
            let middle = pos2(left + size * width(letter) / 2.0, room.center().y - lift);
            self.painter.text(
                middle,
                Align2::CENTER_CENTER,
                letter,
                font::title(size),
                colour,
            );
        }
        room.with_min_x(left)
    }

    fn lay_out(&self, words: &str, format: TextFormat, room: Rect, align: Align) -> Arc<Galley> {
        let row = format.font_id.size * 1.2;
        let words = words.replace(char::is_control, " ");
        let mut job = LayoutJob::single_section(words, format);
        job.wrap.max_width = room.width().max(1.0);
        job.wrap.max_rows = ((room.height() / row) as usize).max(1);
        job.wrap.break_anywhere = job.wrap.max_rows == 1;
        job.halign = align;
        self.painter.layout_job(job)
    }

    fn place(&self, room: Rect, at: Align2, galley: Arc<Galley>) -> Rect {
        let place = at.align_size_within_rect(galley.size(), room);
        self.painter
            .galley(place.min - galley.rect.min.to_vec2(), galley, self.text);
        place
    }
}

/// Cuts strips off a rectangle. Each call returns the strip, and leaves a gap before the rest.
pub(in crate::ui) trait Cut {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_right(&mut self, width: f32, gap: f32) -> Rect;
}

impl Cut for Rect {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_max_y(self.top() + height);
        self.min.y += height + gap;
        strip
    }

    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_min_y(self.bottom() - height);
        self.max.y -= height + gap;
        strip
    }

    fn cut_left(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_max_x(self.left() + width);
        self.min.x += width + gap;
        strip
    }

    fn cut_right(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_min_x(self.right() - width);
        self.max.x -= width + gap;
        strip
    }
}
