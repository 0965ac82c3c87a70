//! Tells systemd that Kibitz has started, and feeds its watchdog.
//!
//! The pings come from the app's own loop, and only while every source's frames are being read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use sd_notify::NotifyState;

use super::stopping::is_interrupted;
use kibitz_ecs::feed::{CameraFeed, ReaderWaits, Waker};

/// How many pings are sent within systemd's limit, so that a few slow updates do not look like a
/// hang.
const PINGS: u32 = 4;

#[derive(Resource)]
struct Watchdog {
    /// How long a frame may wait for its reader: half of systemd's limit.
    patience: Duration,
    is_due: Arc<AtomicBool>,
    has_hung: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        (
            (|| notify(NotifyState::Ready)).run_if(run_once),
            (|| notify(NotifyState::Stopping)).run_if(is_interrupted.and_then(run_once)),
            ping.run_if(resource_exists::<Watchdog>),
        )
            .chain(),
    );
    let Some(limit) = sd_notify::watchdog_enabled().filter(|limit| !limit.is_zero()) else {
        return;
    };
    let (is_due, waker) = (
        Arc::new(AtomicBool::new(true)),
        app.world().resource::<Waker>().clone(),
    );
    let shared = Arc::downgrade(&is_due);
    // An idle window sleeps until it is woken.
    let remind = move || {
        while shared
            .upgrade()
            .map(|is_due| is_due.store(true, Ordering::Relaxed))
            .is_some()
        {
            waker.wake();
            thread::sleep(limit / PINGS);
        }
    };
    let thread = thread::Builder::new().name("watchdog".to_owned());
    if let Err(error) = thread.spawn(remind) {
        tracing::warn!("systemd will take Kibitz for hung ({error}); close other programs");
    }
    app.insert_resource(Watchdog {
        patience: limit / 2,
        is_due,
        has_hung: false,
    });
}

fn ping(mut watchdog: ResMut<Watchdog>, sources: Query<(&ReaderWaits, &CameraFeed)>) {
    if !watchdog.is_due.swap(false, Ordering::Relaxed) {
        return;
    }
    let hung = sources
        .iter()
        .find(|(waits, _)| waits.longest() > watchdog.patience);
    match (
        hung,
        std::mem::replace(&mut watchdog.has_hung, hung.is_some()),
    ) {
        (None, _) => notify(NotifyState::Watchdog),
        (Some((_, feed)), false) => tracing::error!(
            "{}: its pictures are no longer read; systemd will restart Kibitz if that lasts",
            feed.label
        ),
        (Some(_), true) => {}
    }
}

/// Does nothing unless systemd listens.
fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        tracing::debug!("systemd cannot be told ({error})");
    }
}
