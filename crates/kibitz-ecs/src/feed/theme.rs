//! Keeps the [`Theme`] as its file has it.

use bevy::prelude::*;

use super::{FileWatch, Waker};
use crate::settings::{FileRefused, Languages, Settings, Theme};

/// Loads the [`Theme`] that the [`Settings`] name, and again whenever its file is saved. A broken
/// file leaves the last good theme in place and sends [`FileRefused`].
///
/// A `Theme` that the app has inserted itself is left alone.
#[derive(Default)]
pub struct ThemePlugin;

#[derive(Resource)]
struct ThemeFile(FileWatch);

impl Plugin for ThemePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Settings>()
            .init_resource::<Languages>()
            .init_resource::<Waker>()
            .add_message::<FileRefused>();
        let world = app.world_mut();
        if world.contains_resource::<Theme>() {
            return;
        }
        let (settings, waker) = (world.resource::<Settings>(), world.resource::<Waker>());
        let watch = FileWatch::start(Vec::from_iter(Theme::file(&settings.theme)), waker.clone());
        let (theme, complaint) = Theme::load(settings);
        world.write_message_batch(complaint.map(FileRefused::logged));
        app.insert_resource(theme)
            .insert_resource(ThemeFile(watch))
            .add_systems(First, reload_theme);
    }
}

fn reload_theme(
    file: Res<ThemeFile>,
    settings: Res<Settings>,
    mut theme: ResMut<Theme>,
    mut refusals: MessageWriter<FileRefused>,
) {
    if !file.0.was_saved() {
        return;
    }
    match Theme::named(&settings.theme) {
        Ok(saved) => _ = theme.set_if_neq(saved),
        Err(error) => _ = refusals.write(FileRefused::logged(error.to_string())),
    }
}
