//! Measuring text, and embedding the glyphs that a PDF uses.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

/// Glyphs are addressed by their numbers.
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

pub(super) struct Font {
    name: &'static str,
    file: &'static [u8],
    face: Face<'static>,
    glyphs: GlyphRemapper,
    /// What each glyph in use stands for, so that the text can be searched and copied.
    letters: BTreeMap<u16, char>,
}

impl Font {
    /// The regular and the bold weight.
    pub fn pair() -> [Self; 2] {
        let new = |name, file| Self {
            name,
            file,
            face: Face::parse(file, 0).expect("the built-in font is sound"),
            glyphs: GlyphRemapper::new(),
            letters: BTreeMap::new(),
        };
        // PDF marks a subset by six capitals and a plus.
        [
            new("KIBITZ+DejaVuSans", dejavu::sans::regular()),
            new("KIBITZ+DejaVuSans-Bold", dejavu::sans::bold()),
        ]
    }

    pub fn name(&self) -> Name<'static> {
        Name(self.name.as_bytes())
    }

    /// A letter that the font lacks becomes the replacement character.
    fn glyph(&self, letter: char) -> (GlyphId, char) {
        let find = |letter| Some((self.face.glyph_index(letter)?, letter));
        (find(letter).or_else(|| find(char::REPLACEMENT_CHARACTER))).unwrap_or_default()
    }

    fn advance(&self, glyph: GlyphId) -> f32 {
        let advance = self.face.glyph_hor_advance(glyph).unwrap_or_default();
        f32::from(advance) / f32::from(self.face.units_per_em())
    }

    /// In ems.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(|c| self.advance(self.glyph(c).0)).sum()
    }

    /// The string that shows this text.
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let code = |letter| {
            let (glyph, letter) = self.glyph(letter);
            let code = self.glyphs.remap(glyph.0);
            self.letters.insert(code, letter);
            code.to_be_bytes()
        };
        text.chars().flat_map(code).collect()
    }

    pub fn embed(&self, pdf: &mut Pdf, id: Ref, ids: &mut Ref) {
        let [descendant, descriptor, letters, file] = [(); 4].map(|()| ids.bump());
        pdf.type0_font(id)
            .base_font(self.name())
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(letters);
        let widths = (self.glyphs.remapped_gids()).map(|id| 1000.0 * self.advance(GlyphId(id)));
        pdf.cid_font(descendant)
            .subtype(CidFontType::Type2)
            .base_font(self.name())
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, widths);

        let scale = |units: i16| 1000.0 * f32::from(units) / f32::from(self.face.units_per_em());
        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(scale);
        pdf.font_descriptor(descriptor)
            .name(self.name())
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(scale(self.face.ascender()))
            .descent(scale(self.face.descender()))
            .cap_height(scale(self.face.ascender()))
            // Required, but used only to imitate a font that is not embedded.
            .stem_v(0.0)
            .font_file2(file);

        let mut map = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        for (code, letter) in &self.letters {
            map.pair(*code, *letter);
        }
        pdf.cmap(letters, &map.finish());
        let subset = subsetter::subset(self.file, 0, &self.glyphs);
        write_packed(pdf, file, &subset.expect("the built-in font is sound"));
    }
}

pub(super) fn write_packed(pdf: &mut Pdf, id: Ref, bytes: &[u8]) {
    const USUAL_EFFORT: u8 = 6;
    let packed = compress_to_vec_zlib(bytes, USUAL_EFFORT);
    pdf.stream(id, &packed).filter(Filter::FlateDecode);
}
