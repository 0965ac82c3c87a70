//! The fonts of a public screen: Inter in three styles, with DejaVu for what Inter lacks.

use std::sync::Arc;

use bevy_egui::egui::epaint::text::VariationCoords;
use bevy_egui::egui::{FontData, FontDefinitions, FontFamily, FontId, FontTweak};

/// Each style's name, weight and optical size.
const STYLES: [(&str, f32, f32); 3] = [
    ("text", 450.0, 20.0),
    ("strong", 620.0, 28.0),
    ("title", 740.0, 32.0),
];

/// For sentences.
pub fn text(size: f32) -> FontId {
    style(0, size)
}

/// For names, moves and captions.
pub fn strong(size: f32) -> FontId {
    style(1, size)
}

/// For headlines and clocks.
pub fn title(size: f32) -> FontId {
    style(2, size)
}

fn style(index: usize, size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STYLES[index].0.into()))
}

/// egui's own fonts and the three styles.
pub fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let spare = FontData::from_static(dejavu::sans::regular());
    fonts.font_data.insert("spare".to_owned(), Arc::new(spare));
    for (name, weight, optical_size) in STYLES {
        let inter = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(FontTweak {
            coords: VariationCoords::new([(b"wght", weight), (b"opsz", optical_size)]),
            // At these sizes neither shows, and each would fill the atlas with copies.
            hinting: Some(false),
            subpixel_binning: Some(false),
            ..FontTweak::default()
        });
        fonts.font_data.insert(name.to_owned(), Arc::new(inter));
        let usual = fonts.families[&FontFamily::Proportional].clone();
        let family = [vec![name.to_owned(), "spare".to_owned()], usual].concat();
        fonts.families.insert(FontFamily::Name(name.into()), family);
    }
    fonts
}

/// These fonts with a theme's own before all others in each style, or `None` if they are so already.
pub(crate) fn with_own(
    fonts: &FontDefinitions,
    own: Option<&Arc<FontData>>,
) -> Option<FontDefinitions> {
    const NAME: &str = "own";
    if fonts.font_data.get(NAME).map(Arc::as_ptr) == own.map(Arc::as_ptr) {
        return None;
    }
    let mut fonts = fonts.clone();
    fonts.font_data.remove(NAME);
    fonts
        .font_data
        .extend(own.map(|font| (NAME.to_owned(), font.clone())));
    for (style, ..) in STYLES {
        let family = fonts.families.get_mut(&FontFamily::Name(style.into()))?;
        family.retain(|name| name != NAME);
        family.splice(..0, own.map(|_| NAME.to_owned()));
    }
    Some(fonts)
}
