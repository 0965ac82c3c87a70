//! The logo and the font that a theme names, for a public screen.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, ColorImage, FontData, TextureHandle, TextureOptions};
use resvg::{tiny_skia, usvg};

use super::font;
use kibitz_ecs::settings::{FileRefused, Theme};

/// A logo's height on a 4K screen, and its greatest width, in pixels.
const LOGO_SIZE: (u32, u32) = (160, 960);
/// Twice a font with every Chinese character.
const MAX_BYTES: u64 = 64 << 20;

type Fault = Box<dyn std::error::Error>;

/// The theme's logo and font, once they have been read.
#[derive(Resource, Default)]
pub struct Branding {
    logo: Option<Arc<ColorImage>>,
    font: Option<Arc<FontData>>,
}

impl Branding {
    pub fn has_logo(&self) -> bool {
        self.logo.is_some()
    }

    /// Makes the font the first of each style from the next pass on. Call it in every pass.
    pub fn use_font(&self, context: &egui::Context) {
        let changed =
            context.fonts(|fonts| font::with_own(fonts.definitions(), self.font.as_ref()));
        if let Some(definitions) = changed {
            context.set_fonts(definitions);
            context.request_repaint();
        }
    }

    /// Paints the logo at the left of `room`, as high as that. Returns its width.
    pub fn paint_logo(&self, painter: &egui::Painter, room: egui::Rect) -> Option<f32> {
        let (logo, context, id) = (self.logo.as_ref()?, painter.ctx(), egui::Id::new("logo"));
        let kept = context.data(|data| data.get_temp::<(Arc<ColorImage>, TextureHandle)>(id));
        let kept = kept.filter(|(shown, _)| Arc::ptr_eq(shown, logo));
        let (_, texture) = kept.unwrap_or_else(|| {
            let loaded = (
                logo.clone(),
                context.load_texture("logo", logo.clone(), TextureOptions::LINEAR),
            );
            context.data_mut(|data| data.insert_temp(id, loaded.clone()));
            loaded
        });
        let size = texture.size_vec2() * (room.size() / texture.size_vec2()).min_elem();
        let place = egui::Align2::LEFT_CENTER.align_size_within_rect(size, room);
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0));
        painter.image(texture.id(), place, whole, Color32::WHITE);
        Some(size.x)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Branding>().add_systems(
        PreUpdate,
        load_branding.run_if(resource_exists_and_changed::<Theme>),
    );
}

fn load_branding(
    theme: Res<Theme>,
    mut branding: ResMut<Branding>,
    mut refusals: MessageWriter<FileRefused>,
) {
    let mut refuse = |file: &Path, what, fault: Fault, kinds| {
        let file = file.display();
        refusals.write(FileRefused::logged(format!(
            "{file}: the {what} cannot be read ({fault}); give {kinds} file"
        )));
    };
    branding.logo = theme.logo.as_ref().and_then(|file| {
        let logo =
            read_logo(file).map_err(|fault| refuse(file, "logo", fault, "a PNG, JPEG or SVG"));
        logo.ok().map(Arc::new)
    });
    branding.font = theme.font.as_ref().and_then(|file| {
        let font = read_font(file).map_err(|fault| refuse(file, "font", fault, "a TTF or OTF"));
        font.ok().map(Arc::new)
    });
}

fn read(file: &Path) -> Result<Vec<u8>, Fault> {
    if file.metadata()?.len() > MAX_BYTES {
        return Err("it has more than 64 MB".into());
    }
    Ok(std::fs::read(file)?)
}

fn read_font(file: &Path) -> Result<FontData, Fault> {
    let bytes = read(file)?;
    // egui panics on what is no font.
    ttf_parser::Face::parse(&bytes, 0)?;
    Ok(FontData::from_owned(bytes))
}

fn read_logo(file: &Path) -> Result<ColorImage, Fault> {
    let (bytes, (height, width)) = (read(file)?, LOGO_SIZE);
    if !file
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("svg"))
    {
        let logo = image::load_from_memory(&bytes)?
            .resize(width, height, image::imageops::Triangle)
            .into_rgba8();
        let size = [logo.width(), logo.height()].map(|side| side as usize);
        return Ok(ColorImage::from_rgba_unmultiplied(size, &logo));
    }
    let drawing = usvg::Tree::from_data(&bytes, &default(), &default())?;
    let scale =
        (height as f32 / drawing.size().height()).min(width as f32 / drawing.size().width());
    let size =
        [drawing.size().width(), drawing.size().height()].map(|side| (side * scale).ceil() as u32);
    let mut logo = tiny_skia::Pixmap::new(size[0], size[1]).ok_or("it is empty")?;
    resvg::render(
        &drawing,
        tiny_skia::Transform::from_scale(scale, scale),
        &mut logo.as_mut(),
    );
    Ok(ColorImage::from_rgba_premultiplied(
        size.map(|side| side as usize),
        logo.data(),
    ))
}
