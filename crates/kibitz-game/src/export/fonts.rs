//! The fonts of one PDF, each with only the glyphs that are used.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{GlyphId, RawFace, Tag};

use crate::typeset::{Font, Line, Typeface};

/// Glyphs are addressed by their numbers.
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

#[derive(Default)]
pub(super) struct Fonts {
    subsets: Vec<Subset>,
    /// A cache, because most text repeats and shaping is slow.
    lines: HashMap<(String, Typeface), Rc<Line>>,
}

pub(super) struct Subset {
    font: &'static Font,
    name: String,
    glyphs: GlyphRemapper,
    /// What each glyph in use stands for, so that the text can be searched and copied.
    letters: BTreeMap<u16, String>,
}

impl Fonts {
    pub fn line(&mut self, text: &str, typeface: Typeface) -> Rc<Line> {
        let line = self.lines.entry((text.to_owned(), typeface));
        line.or_insert_with(|| Line::new(text, typeface).into())
            .clone()
    }

    pub fn subset(&mut self, font: &'static Font) -> &mut Subset {
        let known = self.subsets.iter().position(|subset| subset.font == font);
        let index = known.unwrap_or(self.subsets.len());
        if known.is_none() {
            // PDF marks a subset by six capitals and a plus. Two fonts may have one name.
            let name = format!("KIBITZ+{}-{index}", font.name);
            let (glyphs, letters) = (GlyphRemapper::new(), BTreeMap::new());
            self.subsets.push(Subset {
                font,
                name,
                glyphs,
                letters,
            });
        }
        &mut self.subsets[index]
    }

    /// Writes the fonts, and gives the name and the object of each.
    pub fn embed(&self, pdf: &mut Pdf, ids: &mut Ref) -> Vec<(Name<'_>, Ref)> {
        let subsets = self.subsets.iter();
        subsets
            .map(|subset| (subset.name(), subset.embed(pdf, ids)))
            .collect()
    }
}

impl Subset {
    pub fn name(&self) -> Name<'_> {
        Name(self.name.as_bytes())
    }

    /// How far a glyph moves the pen, in ems.
    pub fn advance(&self, glyph: u16) -> f32 {
        let advance = self.font.face.glyph_hor_advance(GlyphId(glyph));
        self.font.ems(advance.unwrap_or_default().into())
    }

    /// The bytes that show a glyph.
    pub fn encode(&mut self, glyph: u16) -> [u8; 2] {
        self.glyphs.remap(glyph).to_be_bytes()
    }

    /// Notes that a glyph stands for this text. False if it already stands for other text.
    pub fn define(&mut self, glyph: u16, text: &str) -> bool {
        let meaning = self.letters.entry(self.glyphs.remap(glyph));
        meaning.or_insert_with(|| text.to_owned()) == text
    }

    fn embed(&self, pdf: &mut Pdf, ids: &mut Ref) -> Ref {
        let [id, descendant, descriptor, letters] = [(); 4].map(|()| ids.bump());
        let face = &self.font.face;
        let is_truetype = face.tables().glyf.is_some();
        pdf.type0_font(id)
            .base_font(self.name())
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(letters);
        let mut cid_font = pdf.cid_font(descendant);
        if is_truetype {
            cid_font.subtype(CidFontType::Type2);
            cid_font.cid_to_gid_map_predefined(Name(b"Identity"));
        } else {
            cid_font.subtype(CidFontType::Type0);
        }
        let widths = self
            .glyphs
            .remapped_gids()
            .map(|id| 1000.0 * self.advance(id));
        cid_font
            .base_font(self.name())
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .widths()
            .consecutive(0, widths);
        cid_font.finish();

        let file = self.write_outlines(pdf, ids, is_truetype);
        let scale = |units: i16| 1000.0 * self.font.ems(units.into());
        let bounds = face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(scale);
        let mut description = pdf.font_descriptor(descriptor);
        description
            .name(self.name())
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(scale(face.ascender()))
            .descent(scale(face.descender()))
            .cap_height(scale(face.ascender()))
            // Required, but used only to imitate a font that is not embedded.
            .stem_v(0.0);
        match file {
            Some(file) if is_truetype => _ = description.font_file2(file),
            Some(file) => _ = description.font_file3(file),
            None => tracing::warn!(
                "the font {} is damaged, so its letters do not print; install it again",
                self.font.name
            ),
        }
        description.finish();

        let mut map = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        for (code, text) in &self.letters {
            map.pair_with_multiple(*code, text.chars());
        }
        pdf.cmap(letters, &map.finish());
        id
    }

    fn write_outlines(&self, pdf: &mut Pdf, ids: &mut Ref, is_truetype: bool) -> Option<Ref> {
        let subset = subsetter::subset(self.font.file, self.font.index, &self.glyphs).ok()?;
        if is_truetype {
            let id = ids.bump();
            write_packed(pdf, id, &subset);
            return Some(id);
        }
        let table = RawFace::parse(&subset, 0)
            .ok()?
            .table(Tag::from_bytes(b"CFF "))?;
        let id = ids.bump();
        pdf.stream(id, &pack(table))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
        Some(id)
    }
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    const COMPRESSION_LEVEL: u8 = 6;
    compress_to_vec_zlib(bytes, COMPRESSION_LEVEL)
}

pub(super) fn write_packed(pdf: &mut Pdf, id: Ref, bytes: &[u8]) {
    pdf.stream(id, &pack(bytes)).filter(Filter::FlateDecode);
}
