//! The window and its panels. Panels read components and send messages.

mod advice;
mod board_input;
mod board_panel;
mod boards;
mod camera_panel;
mod clock_panel;
mod comment_field;
mod corrections;
mod desk;
mod exhibition;
mod exports;
mod game_list;
mod game_panel;
mod grid_overlay;
mod hall;
mod header;
mod help;
mod inspector;
mod job;
mod keys;
mod layout;
mod library;
mod middle;
mod move_card;
mod notation;
mod notices;
mod opened;
mod opening;
mod pages;
mod playback;
mod position_editor;
mod result_buttons;
mod scoresheet;
mod setup;
mod sights;
mod splitters;
mod system_fonts;
mod theme;
mod thumbnail;
mod timeline;
mod window;
mod words;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub(crate) use opened::Opener;
pub(crate) use opening::Opening;
pub use window::WindowPlugins;

use kibitz_ecs::feed::KibitzSet;
use kibitz_ecs::table::{CursorPictures, Inspected, SeenBy, VisionTask};

fn plugin(app: &mut App) {
    app.add_plugins((advice::plugin, hall::plugin, opened::plugin))
        .init_resource::<notices::Notice>()
        .add_systems(PreUpdate, (inspect_new_tables, illustrate_new_tables))
        .add_systems(Update, notices::collect_notices.in_set(KibitzSet::Present))
        .add_systems(EguiPrimaryContextPass, layout::show_panels);
}

fn inspect_new_tables(tables: Query<Entity, Added<SeenBy>>, mut commands: Commands) {
    for table in &tables {
        commands.entity(table).insert_if_new(Inspected::default());
    }
}

fn illustrate_new_tables(tables: Query<Entity, Added<VisionTask>>, mut commands: Commands) {
    for table in &tables {
        commands.entity(table).try_insert(CursorPictures::default());
    }
}
