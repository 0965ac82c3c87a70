//! Lines of text in any script, as glyphs in their places. Lengths are in ems.

mod fonts;

use std::collections::BTreeSet;

use harfrust::{Direction, Feature, ShapeOptions, Tag, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

pub use fonts::{Font, Typeface};

/// One line, from left to right.
#[derive(Default)]
pub struct Line {
    /// Its glyphs.
    pub clusters: Vec<Cluster>,
    /// Where the next line of text would begin.
    pub width: f32,
    /// The letters that no font has. They are set as `�`.
    pub missing: BTreeSet<char>,
}

/// The glyphs that together show one letter, or a few that are joined.
pub struct Cluster {
    /// The font of the glyphs.
    pub font: &'static Font,
    /// The letters.
    pub text: String,
    /// At least one.
    pub glyphs: Vec<Glyph>,
}

/// A glyph in its place.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// Its number in its font.
    pub id: u16,
    /// From the left end of the line.
    pub x: f32,
    /// Above the baseline.
    pub y: f32,
}

/// Text that is shaped in one go: of one font, and of one script with its punctuation.
struct TextRun {
    font: &'static Font,
    script: Option<Script>,
    text: String,
}

impl Line {
    /// Sets text in a typeface, and the letters that it lacks in another font.
    pub fn new(text: &str, typeface: Typeface) -> Self {
        let mut line = Self::default();
        if text.is_empty() {
            return line;
        }
        let bidi = ParagraphBidiInfo::new(text, None);
        let (levels, ranges) = bidi.visual_runs(0..text.len());
        for range in ranges {
            let is_right_to_left = levels[range.start].is_rtl();
            let mut runs = runs(&text[range], typeface, &mut line.missing);
            if is_right_to_left {
                runs.reverse();
            }
            for run in runs {
                line.append(&run, is_right_to_left);
            }
        }
        line
    }

    fn append(&mut self, TextRun { font, text, .. }: &TextRun, is_right_to_left: bool) {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        // Moves are small, and read better with each letter on its own.
        let plain = [b"kern", b"liga"].map(|name| Feature::new(Tag::new(name), 0, ..));
        let is_plain = font.is_built_in && !is_right_to_left;
        let options = ShapeOptions::new().features(if is_plain { &plain } else { &[] });
        let shaper = font.shaper.shaper(&font.tables).build();
        let shaped = shaper.shape(buffer, options);

        let infos = shaped.glyph_infos();
        let starts = BTreeSet::from_iter(infos.iter().map(|info| info.cluster as usize));
        let placed = Vec::from_iter(infos.iter().zip(shaped.glyph_positions()));
        for cluster in placed.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
            let start = cluster[0].0.cluster as usize;
            let end = starts
                .range(start + 1..)
                .next()
                .map_or(text.len(), |end| *end);
            let mut glyphs = Vec::new();
            for (info, place) in cluster {
                glyphs.push(Glyph {
                    id: info.glyph_id as u16,
                    x: self.width + font.ems(place.x_offset),
                    y: font.ems(place.y_offset),
                });
                self.width += font.ems(place.x_advance);
            }
            let text = text.get(start..end).unwrap_or_default().to_owned();
            self.clusters.push(Cluster { font, text, glyphs });
        }
    }
}

/// Cuts text of one direction wherever its font or its script changes.
fn runs(text: &str, typeface: Typeface, missing: &mut BTreeSet<char>) -> Vec<TextRun> {
    let mut runs: Vec<TextRun> = Vec::new();
    let mut push = |font: &'static Font, text: &str| {
        let script = script_of(text);
        match runs.last_mut() {
            Some(run) if run.font == font && run.script.zip(script).is_none_or(|(a, b)| a == b) => {
                run.text += text;
                run.script = run.script.or(script);
            }
            _ => runs.push(TextRun {
                font,
                script,
                text: text.to_owned(),
            }),
        }
    };
    let graphemes = Vec::from_iter(text.graphemes(true));
    for word in graphemes.chunk_by(|a, b| script_of(a).is_some() && script_of(a) == script_of(b)) {
        // Letters join only within one font, so a font that has the whole word comes first.
        let whole = word.concat();
        if let Some(font) = typeface.font_for(&whole) {
            push(font, &whole);
            continue;
        }
        for grapheme in word {
            if let Some(font) = typeface.font_for(grapheme) {
                push(font, grapheme);
            } else {
                missing.extend(grapheme.chars().next());
                push(Typeface::Sans.font(), "\u{fffd}");
            }
        }
    }
    runs
}

/// The script of the first letter. Digits, spaces and punctuation have none.
fn script_of(text: &str) -> Option<Script> {
    let script = text.chars().next()?.script();
    (!matches!(script, Script::Common | Script::Inherited | Script::Unknown)).then_some(script)
}

/// Names the fonts that have these letters, if there are any letters.
pub fn font_advice(missing: &BTreeSet<char>) -> Option<String> {
    let fonts = BTreeSet::from_iter(missing.iter().map(|letter| fonts::font_to_install(*letter)));
    let fonts = Vec::from_iter(fonts).join(" and ");
    (!missing.is_empty()).then(|| format!("some letters have no font; install {fonts}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_the_left(text: &str) -> String {
        let clusters = Line::new(text, Typeface::Serif).clusters;
        clusters.into_iter().map(|cluster| cluster.text).collect()
    }

    #[test]
    fn hebrew_runs_from_the_right_and_its_numbers_from_the_left() {
        assert_eq!(from_the_left("אבג 12"), "12 גבא");
        assert_eq!(from_the_left("Tal – אב גד"), "Tal – דג בא");
    }

    #[test]
    fn an_arabic_letter_takes_its_form_from_its_neighbours() {
        let glyphs = |text| {
            let clusters = Line::new(text, Typeface::SansBold).clusters;
            Vec::from_iter(clusters.iter().map(|cluster| cluster.glyphs[0].id))
        };
        // Unicode also has codes for the last, the middle and the first form of this letter.
        let face = &Typeface::SansBold.font().face;
        let forms =
            ['\u{fe90}', '\u{fe92}', '\u{fe91}'].map(|form| face.glyph_index(form).unwrap().0);
        assert_eq!(glyphs("ببب"), forms);
    }
}
