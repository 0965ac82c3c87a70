//! Limits the frame rate where vertical sync cannot be used.
//!
//! A Wayland compositor does not answer a hidden window's frames, and with vertical sync the driver
//! waits for that answer. The app's loop would stand still, and with it the broadcast and the round.

use std::thread;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::{Monitor, PresentMode};

use super::{DisplayServer, RendererStopped};

/// For a monitor that does not tell its rate.
const DEFAULT_MILLIHERTZ: u32 = 60_000;

fn is_wayland() -> bool {
    DisplayServer::named() == Some(DisplayServer::Wayland)
}

/// Mailbox never waits, and never tears either.
pub(super) fn present_mode() -> PresentMode {
    if is_wayland() {
        PresentMode::Mailbox
    } else {
        PresentMode::Fifo
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_wayland = is_wayland();
    let lacks_vsync = move |stopped: Option<Res<RendererStopped>>| is_wayland || stopped.is_some();
    app.add_systems(Last, limit_frame_rate.run_if(lacks_vsync));
}

fn limit_frame_rate(monitors: Query<&Monitor>, mut last_frame: Local<Option<Instant>>) {
    let rates = monitors
        .iter()
        .filter_map(|monitor| monitor.refresh_rate_millihertz);
    let fastest = rates.filter(|rate| *rate > 0).max();
    let interval = Duration::from_secs(1000) / fastest.unwrap_or(DEFAULT_MILLIHERTZ);
    if let Some(last) = *last_frame {
        thread::sleep(interval.saturating_sub(last.elapsed()));
    }
    *last_frame = Some(Instant::now());
}
