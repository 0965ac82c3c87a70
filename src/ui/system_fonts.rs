//! The system's fonts in a window, for the letters that the built-in ones lack.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_egui::EguiContext;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{self, Context, FontData, FullOutput, Shape};

use kibitz_game::typeset::{Line, Typeface, font_advice};

pub(super) fn watch_text(mut contexts: Query<&mut EguiContext, Added<EguiContext>>) {
    for mut context in &mut contexts {
        context.get_mut().add_plugin(SystemFonts::default());
    }
}

/// Adds a font when one of its letters is first drawn, since a Chinese one takes 20 MB.
#[derive(Default)]
struct SystemFonts {
    seen: HashSet<char>,
    /// The names of the fonts that have been added.
    added: HashSet<&'static str>,
    /// The advice that has been given.
    warned: HashSet<String>,
}

impl egui::Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        for clipped in &output.shapes {
            self.scan(context, &clipped.shape);
        }
    }
}

impl SystemFonts {
    fn scan(&mut self, context: &Context, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.scan(context, shape)),
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                for letter in text.galley.text().chars() {
                    if letter.is_alphabetic() && self.seen.insert(letter) {
                        self.add_font_for(context, letter);
                    }
                }
            }
            _ => {}
        }
    }

    fn add_font_for(&mut self, context: &Context, letter: char) {
        let line = Line::new(&letter.to_string(), Typeface::Sans);
        if let Some(advice) = font_advice(&line.missing)
            && self.warned.insert(advice.clone())
        {
            tracing::warn!("in the window {advice}");
        }
        let fonts = line.clusters.iter().map(|cluster| cluster.font);
        for font in fonts.filter(|font| !font.is_built_in && self.added.insert(&font.name)) {
            let last_of = |family| InsertFontFamily {
                family,
                priority: FontPriority::Lowest,
            };
            let families = context.fonts(|fonts| fonts.families());
            let data = FontData {
                index: font.index,
                ..FontData::from_static(font.file)
            };
            let families = families.into_iter().map(last_of).collect();
            context.add_font(FontInsert::new(&font.name, data, families));
            context.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_shell::font;

    #[test]
    fn chinese_and_korean_names_get_a_font_once_they_are_drawn() {
        let context = Context::default();
        context.set_fonts(font::definitions());
        context.add_plugin(SystemFonts::default());
        let draw = |text: &str| {
            let mut has_letters = false;
            let mut output = context.run_ui(default(), |ui| {
                ui.label(text);
                has_letters = ui.fonts_mut(|fonts| fonts.has_glyphs(&font::strong(12.0), "谢군"));
            });
            output.textures_delta.clear();
            has_letters
        };
        let drawn = ["Réti", "Таль", "谢军", "谢军"].map(draw);
        assert_eq!(
            drawn,
            [false, false, false, true],
            "is fonts-noto-cjk installed?"
        );
    }
}
