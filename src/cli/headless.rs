//! Running an app without a window.

use std::thread;
use std::time::Duration;

use bevy::prelude::*;

/// Updates only report progress and notice the end. Frames never wait for them.
pub(super) const UPDATE_INTERVAL: Duration = Duration::from_millis(40);

/// Adds Bevy's own plugins, and runs the first update.
pub(super) fn start(app: &mut App) {
    app.add_plugins(MinimalPlugins).finish();
    app.cleanup();
    app.update();
}

/// Updates the app until `check` returns a value.
pub(super) fn run_until<T>(app: &mut App, mut check: impl FnMut(&mut World) -> Option<T>) -> T {
    loop {
        if let Some(value) = check(app.world_mut()) {
            return value;
        }
        thread::sleep(UPDATE_INTERVAL);
        app.update();
    }
}
