//! The renderer and the monitors.

use std::sync::{Arc, Mutex};

use bevy::a11y::AccessibilityPlugin;
use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{ExitCondition, Monitor};
use bevy::winit::WinitPlugin;

use super::finding::Finding;
use crate::cli::window::has_screen;
use kibitz_ecs::feed::lock;
use kibitz_shell::{Quality, add_drawing_plugins, drawing_plugins};

pub(super) fn examine() -> Vec<Finding> {
    [renderer()].into_iter().chain(screen()).collect()
}

fn no_window() -> WindowPlugin {
    WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    }
}

fn renderer() -> Finding {
    let mut app = App::new();
    if add_drawing_plugins(
        &mut app,
        drawing_plugins().set(no_window()).disable::<WinitPlugin>(),
    ) {
        app.finish();
    }
    let Some(adapter) = app.world().get_resource::<RenderAdapterInfo>() else {
        return Finding::missing(
            "a Vulkan driver: there is no window and no 3D without one; install the packages \
             libvulkan1 and mesa-vulkan-drivers",
        );
    };
    let name = adapter.name.clone();
    match Quality::from_world(app.world_mut()) {
        Quality::Full => Finding::ok(format!("GPU: {name}")),
        _ => Finding::missing(format!(
            "a GPU: the processor draws, with {name}; install your GPU's Vulkan driver, or set \
             `view: Flat`"
        )),
    }
}

fn screen() -> Vec<Finding> {
    if !has_screen() {
        return vec![Finding::missing(
            "a screen: `track`, `render` and `export` need none; for a window, run Kibitz on a \
             desktop or set DISPLAY",
        )];
    }
    let Some(monitors) = monitors() else {
        return vec![Finding::fault(
            "the screen does not answer; check DISPLAY or WAYLAND_DISPLAY, and install the \
             packages libxkbcommon-x11-0, libx11-xcb1, libxcursor1 and libxi6",
        )];
    };
    if monitors.is_empty() {
        return vec![Finding::missing(
            "a monitor: the screen has none; plug one in",
        )];
    }
    let finding = |(number, monitor): (usize, &Monitor)| {
        let (width, height) = (monitor.physical_width, monitor.physical_height);
        let name = monitor.name.as_deref().unwrap_or("unnamed");
        Finding::ok(format!("monitor {number} ({name}): {width}×{height}"))
    };
    (1..).zip(&monitors).map(finding).collect()
}

/// From left to right, as `--monitor` counts them.
fn monitors() -> Option<Vec<Monitor>> {
    let mut app = App::new();
    let plugins = (MinimalPlugins.build())
        .add(InputPlugin)
        .add(no_window())
        .add(AccessibilityPlugin)
        .add(WinitPlugin::default());
    add_drawing_plugins(&mut app, plugins).then_some(())?;
    let found = Arc::new(Mutex::new(Vec::new()));
    let shared = found.clone();
    let list = move |monitors: Query<&Monitor>, mut exit: MessageWriter<AppExit>| {
        *lock(&shared) = monitors.iter().cloned().collect();
        exit.write(AppExit::Success);
    };
    app.add_systems(Update, list)
        .run()
        .is_success()
        .then_some(())?;
    let mut monitors: Vec<Monitor> = lock(&found).clone();
    monitors.sort_by_key(|monitor| monitor.physical_position.to_array());
    Some(monitors)
}
