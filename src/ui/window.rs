//! The chess window: the shell, the scene, the panels and the exhibition.

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContext, EguiPreUpdateSet, PrimaryEguiContext};

use super::{system_fonts, theme};
use kibitz_board::BoardPlugins;
use kibitz_ecs::feed::PluginSet;
use kibitz_ecs::settings::Theme;
use kibitz_ecs::table::GameClock;
use kibitz_hall::phone::PhonePlugin;
use kibitz_shell::{Alarm, Quality, ShellPlugins};

/// How often a running clock is redrawn: often enough for its seconds to change evenly.
const CLOCK_TICK: Duration = Duration::from_millis(200);

/// The window, with the 3D board and the panels. Add it after
/// [`KibitzPlugins`](kibitz_ecs::table::KibitzPlugins), in place of Bevy's own plugin groups.
///
/// It installs no logger and no Ctrl-C handler; those are the application's.
pub struct WindowPlugins;

impl PluginGroup for WindowPlugins {
    fn build(self) -> PluginGroupBuilder {
        ShellPlugins
            .build()
            .add_group(BoardPlugins)
            .add(super::plugin)
            .add(super::exhibition::plugin)
            .add(plugin)
    }
}

fn plugin(app: &mut App) {
    // The window offers a phone as a source.
    if !app.is_plugin_added::<PhonePlugin>() {
        app.add_plugins(PhonePlugin::default());
    }
    // The heavy work has threads of its own, and these systems take less than handing them out does.
    app.edit_schedule(Update, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    app.add_systems(
        PreUpdate,
        (style_windows, system_fonts::watch_text)
            .chain()
            .before(EguiPreUpdateSet::ProcessInput),
    )
    .add_systems(Update, wake_while_a_clock_runs.in_set(PluginSet::Panels));
}

fn style_windows(
    mut contexts: Query<(&mut EguiContext, Ref<PrimaryEguiContext>)>,
    theme: Res<Theme>,
    quality: Res<Quality>,
) {
    for (mut context, window) in &mut contexts {
        if window.is_added() {
            theme::install_fonts(context.get_mut());
        }
        if window.is_added() || theme.is_changed() || quality.is_changed() {
            theme::apply(context.get_mut(), &theme, *quality);
        }
    }
}

fn wake_while_a_clock_runs(
    clocks: Query<&GameClock>,
    windows: Query<(), With<PrimaryWindow>>,
    alarm: Res<Alarm>,
) {
    let runs = |clock: &GameClock| clock.reading().is_some_and(|now| now.running.is_some());
    if !windows.is_empty() && clocks.iter().any(runs) {
        alarm.within(CLOCK_TICK);
    }
}
