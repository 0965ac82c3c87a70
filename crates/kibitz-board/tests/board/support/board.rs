//! The board's scene in an app with no window.

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use kibitz_board::{BoardPlugins, StagePlugin};
use kibitz_ecs::settings::Theme;

use kibitz_testing::Home;

/// Adds the board on a real renderer, with no window and a tiny picture.
pub fn add_board(app: &mut App, home: &Home) {
    let bevy = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    app.insert_resource(Theme::default())
        .add_plugins((bevy, BoardPlugins.set(StagePlugin::reading(home.folder()))));
}
