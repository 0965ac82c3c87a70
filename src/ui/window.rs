//! The chess window: the shell, the scene, the panels and the exhibition.

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContext, EguiPreUpdateSet, PrimaryEguiContext};

use super::theme;
use kibitz_board::BoardPlugins;
use kibitz_ecs::feed::KibitzSet;
use kibitz_ecs::settings::Theme;
use kibitz_ecs::table::GameClock;
use kibitz_shell::{Alarm, Quality, ShellPlugins};

/// Short enough for a running clock's seconds to look even.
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
            .add(super::system_fonts::plugin)
            .add(plugin)
    }
}

fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, style_windows.before(EguiPreUpdateSet::BeginPass))
        .add_systems(Update, wake_while_a_clock_runs.in_set(KibitzSet::Present));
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
