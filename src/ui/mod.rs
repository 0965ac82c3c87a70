//! The window and its panels. Panels read components and send messages.

mod actions;
mod added_panels;
mod advice;
mod board_input;
mod board_panel;
mod boards;
mod camera_panel;
mod clock_panel;
mod comment_field;
mod corrections;
mod document;
mod exhibition;
mod exports;
mod file_dialog;
mod game_list;
mod game_panel;
mod game_view;
mod grid_overlay;
mod hall;
mod header;
mod help;
mod inspector;
mod job;
mod keys;
mod labels;
mod last_camera;
mod layout;
mod left_panel;
mod library;
mod missing_moves;
mod move_card;
mod notation;
mod notices;
mod opened;
mod opponent;
mod pages;
mod panel;
mod phone_panel;
mod playback;
mod player_strip;
mod position_editor;
mod queries;
mod result_buttons;
mod scan_dialog;
mod scoresheet;
mod setup;
mod splitters;
mod system_fonts;
mod theme;
mod thumbnail;
mod timeline;
mod window;

use bevy::prelude::*;

pub use added_panels::AddPanel;
pub use bevy_egui::egui;
pub(crate) use document::Document;
pub use exhibition::AddAct;
pub(crate) use last_camera::TypedSources;
pub(crate) use opened::DocumentLoader;
pub use window::WindowPlugins;

use kibitz_ecs::feed::PluginSet;
use kibitz_ecs::table::{CursorPictures, Inspected, SeenBy, VisionTask};

fn plugin(app: &mut App) {
    app.add_plugins((advice::plugin, hall::plugin, layout::plugin, opened::plugin))
        .add_plugins((last_camera::plugin, opponent::plugin))
        .init_resource::<notices::Notice>()
        .add_systems(PreUpdate, (inspect_new_tables, illustrate_new_tables))
        .add_systems(Update, notices::collect_notices.in_set(PluginSet::Panels));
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
