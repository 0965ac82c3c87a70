//! The built-in fonts, and the system's for the letters that they lack.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use fontdb::{Database, FaceInfo, ID, Style, Weight};
use harfrust::{FontRef, ShaperData};
use ttf_parser::{Face, Permissions};
use unicode_script::{Script, UnicodeScript};

/// One face of a font file. Each is loaded once, and stays until the program ends.
pub struct Font {
    /// The whole file.
    pub file: &'static [u8],
    /// Which of the file's faces it is.
    pub index: u32,
    /// Its outlines and metrics.
    pub face: Face<'static>,
    /// Its PostScript name.
    pub name: String,
    /// Whether it is Kibitz's own, and not the system's.
    pub is_built_in: bool,
    pub(super) tables: FontRef<'static>,
    pub(super) shaper: ShaperData,
}

/// A built-in font.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Typeface {
    /// DejaVu Sans, which has Latin, Greek, Cyrillic, Arabic, Hebrew and more.
    Sans,
    /// The same in bold.
    SansBold,
    /// DejaVu Serif.
    Serif,
    /// The same in bold.
    SerifBold,
}

impl Font {
    fn new(file: &'static [u8], index: u32, name: &str, is_built_in: bool) -> Option<Self> {
        let tables = FontRef::from_index(file, index).ok()?;
        Some(Self {
            file,
            index,
            face: Face::parse(file, index).ok()?,
            name: name.to_owned(),
            is_built_in,
            shaper: ShaperData::new(&tables),
            tables,
        })
    }

    /// A length in the font's own units, in ems.
    pub fn ems(&self, units: i32) -> f32 {
        units as f32 / f32::from(self.face.units_per_em())
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Typeface {
    pub(super) fn font(self) -> &'static Font {
        static FONTS: LazyLock<[Font; 4]> = LazyLock::new(|| {
            [
                (dejavu::sans::regular(), "DejaVuSans"),
                (dejavu::sans::bold(), "DejaVuSans-Bold"),
                (dejavu::serif::regular(), "DejaVuSerif"),
                (dejavu::serif::bold(), "DejaVuSerif-Bold"),
            ]
            .map(|(file, name)| Font::new(file, 0, name, true).expect("the built-in font is sound"))
        });
        &FONTS[self as usize]
    }

    /// This font if it has every letter of the text, or else the most similar one that has.
    pub(super) fn font_for(self, text: &str) -> Option<&'static Font> {
        static SYSTEM: LazyLock<Mutex<FallbackFonts>> =
            LazyLock::new(|| FallbackFonts::new().into());
        let (sans, weight) = match self {
            Self::Sans | Self::Serif => (Self::Sans, Weight::NORMAL),
            Self::SansBold | Self::SerifBold => (Self::SansBold, Weight::BOLD),
        };
        let mut built_in = [self, sans, Self::Sans].map(Self::font).into_iter();
        built_in
            .find(|font| has_letters(&font.face, text))
            .or_else(|| {
                let mut system = SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
                system.find(text, weight)
            })
    }
}

struct FallbackFonts {
    database: Database,
    /// The faces that have been loaded, each with the weight that it was chosen for.
    loaded: Vec<(ID, Weight, &'static Font)>,
    /// Letters that no face has.
    missing: HashSet<char>,
}

impl FallbackFonts {
    fn new() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        Self {
            database,
            loaded: Vec::new(),
            missing: HashSet::new(),
        }
    }

    fn find(&mut self, text: &str, weight: Weight) -> Option<&'static Font> {
        let mut loaded = self.loaded.iter().filter(|loaded| loaded.1 == weight);
        if let Some((_, _, font)) = loaded.find(|(_, _, font)| has_letters(&font.face, text)) {
            return Some(font);
        }
        if text.chars().any(|letter| self.missing.contains(&letter)) {
            return None;
        }
        let mut faces = Vec::from_iter(self.database.faces());
        faces.sort_by_cached_key(|face| rank(face, weight));
        let found = faces
            .into_iter()
            .find_map(|face| Some((face.id, self.load(face, text)?)));
        match found {
            Some((id, font)) => self.loaded.push((id, weight, font)),
            None => self.missing.extend(text.parse::<char>()),
        }
        found.map(|(_, font)| font)
    }

    /// The face, if it has every letter of the text in outlines that a document may embed.
    fn load(&self, info: &FaceInfo, text: &str) -> Option<&'static Font> {
        let load = |file: &[u8], index| {
            let face = Face::parse(file, index).ok()?;
            let tables = face.tables();
            let is_usable = has_letters(&face, text)
                && (tables.glyf.is_some() || tables.cff.is_some())
                && (tables.colr.is_none() && tables.sbix.is_none())
                && face.permissions() != Some(Permissions::Restricted)
                && FontRef::from_index(file, index).is_ok();
            is_usable.then_some(())?;
            if let Some((_, _, font)) = self.loaded.iter().find(|loaded| loaded.0 == info.id) {
                return Some(*font);
            }
            let font = Font::new(file.to_vec().leak(), index, &info.post_script_name, false)?;
            Some(&*Box::leak(Box::new(font)))
        };
        self.database.with_face_data(info.id, load)?
    }
}

/// Sorts upright faces that look like the built-in one first.
fn rank(face: &FaceInfo, weight: Weight) -> impl Ord + use<> {
    let family = face.families.first().map_or("", |family| &family.0);
    (
        face.style != Style::Normal,
        face.monospaced || family.contains("Mono"),
        !family.starts_with("Noto Sans"),
        !family.contains("Sans"),
        face.weight.0.abs_diff(weight.0),
        // Of the regional forms of Chinese letters, these have the most readers.
        !family.ends_with(" SC"),
        face.post_script_name.clone(),
    )
}

fn has_letters(face: &Face, text: &str) -> bool {
    // Joiners, marks of direction and variation selectors need no glyph.
    let is_invisible = |letter| {
        matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
    };
    let has = |letter| face.glyph_index(letter).is_some_and(|glyph| glyph.0 != 0);
    text.chars()
        .all(|letter| is_invisible(letter) || has(letter))
}

/// A free font for a letter, with its package in Debian.
pub(super) fn font_to_install(letter: char) -> String {
    use Script::{Bopomofo, Common, Han, Hangul, Hiragana, Inherited, Katakana, Unknown};
    match (letter.script(), letter) {
        (Han, '\u{20000}'..) => "Hanazono (the package fonts-hanazono)".to_owned(),
        (Han | Hangul | Hiragana | Katakana | Bopomofo, _)
        | (_, '\u{3000}'..='\u{33ff}' | '\u{ff00}'..='\u{ffef}') => {
            "Noto Sans CJK (the package fonts-noto-cjk)".to_owned()
        }
        (Common | Inherited | Unknown, _) => "Symbola (the package fonts-symbola)".to_owned(),
        (script, _) => {
            let script = script.full_name().replace('_', " ");
            format!("Noto Sans {script} (the package fonts-noto-core)")
        }
    }
}
