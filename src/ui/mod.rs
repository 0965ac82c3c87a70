//! The window and its panels. Panels read components and send messages.

mod board_panel;
mod camera_panel;
mod clock_panel;
mod desk;
mod exports;
mod game_panel;
mod grid_overlay;
mod inspector;
mod job;
mod keys;
mod layout;
mod library;
mod middle;
mod move_card;
mod notation;
mod notices;
mod pages;
mod position_editor;
mod scoresheet;
mod setup;
mod theme;
mod thumbnail;
mod window;
mod words;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};

pub use window::WindowPlugins;

use crate::feed::KibitzSet;
use crate::scene::Quality;
use crate::table::{Inspected, SeenBy};

fn plugin(app: &mut App) {
    app.init_resource::<notices::Notice>()
        .add_systems(PreUpdate, inspect_new_tables)
        // Otherwise a texture may reach the renderer a frame late, and a live picture never.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
        )
        .add_systems(Startup, spawn_panel_camera)
        .add_systems(
            Update,
            (notices::collect_notices, middle::close_unopened).in_set(KibitzSet::Present),
        )
        .add_systems(EguiPrimaryContextPass, layout::show_panels);
}

fn inspect_new_tables(tables: Query<Entity, Added<SeenBy>>, mut commands: Commands) {
    for table in &tables {
        commands.entity(table).insert_if_new(Inspected::default());
    }
}

/// The panels have a camera of their own, so that they can be drawn while the scene rests.
fn spawn_panel_camera(
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
    quality: Res<Quality>,
) {
    settings.auto_create_primary_context = false;
    let mut context = EguiContext::default();
    theme::apply(context.get_mut(), *quality);
    commands.spawn((
        Camera2d,
        Msaa::Off,
        RenderLayers::none(),
        context,
        PrimaryEguiContext,
    ));
}
