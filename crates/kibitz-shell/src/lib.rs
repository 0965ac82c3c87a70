//! The base of every Kibitz screen: Bevy and egui in a window that sleeps until something happens,
//! or on a whole monitor for the public. It knows no chess.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod alarm;
mod awake;
mod branding;
pub mod font;
mod frame_rate;
mod kiosk;
mod lock;
mod modifiers;
mod monitors;
#[cfg(feature = "cameras")]
mod picture;
mod quality;
mod recovery;
mod server;
mod sleep;
mod window;

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::ExitCondition;
use bevy_egui::EguiPlugin;

pub use alarm::{Alarm, alarm_plugin};
pub use branding::Branding;
pub use kiosk::{Kiosk, KioskContext, KioskControls, KioskPass};
pub use lock::KeyGuard;
#[cfg(feature = "cameras")]
pub use picture::shrunk;
pub use quality::Quality;
pub use recovery::{OutlivesRenderer, RendererStopped};
pub use server::DisplayServer;

/// An empty window for egui, or with a [`Kiosk`] an empty screen.
pub struct ShellPlugins;

impl PluginGroup for ShellPlugins {
    fn build(self) -> PluginGroupBuilder {
        drawing_plugins()
            .set(WindowPlugin {
                primary_window: Some(window::operators_window()),
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .add(EguiPlugin::default())
            .add(window::PanelWindow)
            .add(sleep::plugin)
            .add(frame_rate::plugin)
            .add(recovery::RecoveryPlugin)
            .add(alarm_plugin)
            .add(branding::plugin)
            .add(modifiers::plugin)
            .add(kiosk::plugin)
    }
}

/// Those of Bevy's plugins that Kibitz draws with, in a window or without one.
pub fn drawing_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        // Everything that is drawn is built in, so there is no folder to watch.
        .set(AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .disable::<AudioPlugin>()
        // It draws a frame late, so a window that stops drawing would show a stale one.
        .disable::<PipelinedRenderingPlugin>()
}

/// Adds plugins that connect to the screen or start the renderer, and returns whether that worked.
pub fn add_drawing_plugins(app: &mut App, plugins: impl PluginGroup) -> bool {
    // Bevy can only panic when the screen does not answer or nothing can draw.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| tracing::debug!("{panic}")));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);
    opened.is_ok()
}
