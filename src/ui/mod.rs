//! The window and its panels. Panels read components and send messages.

pub(crate) mod advice;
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

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use window::WindowPlugins;

use crate::feed::KibitzSet;
use crate::table::{Inspected, SeenBy};

fn plugin(app: &mut App) {
    app.init_resource::<notices::Notice>()
        .add_plugins(advice::plugin)
        .add_systems(PreUpdate, inspect_new_tables)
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
