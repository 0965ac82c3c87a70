//! Wakes a sleeping window at a time that is known ahead.

use std::thread;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use kibitz_ecs::feed::Waker;

/// Schedules a later redraw. bevy_egui treats egui's delayed repaints as immediate ones.
#[derive(Resource)]
pub struct Alarm(Sender<Instant>);

impl Alarm {
    /// Requests a frame within this time. Call it in every frame, since the earliest deadline
    /// cancels all others.
    pub fn within(&self, wait: Duration) {
        if let Some(time) = Instant::now().checked_add(wait) {
            // If the thread is gone, the window only wakes later.
            let _ = self.0.send(time);
        }
    }

    /// The same for a time in seconds, on a clock that reads `now`. An infinite one never comes.
    pub fn at(&self, time: f64, now: f64) {
        if let Ok(wait) = Duration::try_from_secs_f64((time - now).max(0.0)) {
            self.within(wait);
        }
    }
}

/// Adds the [`Alarm`] and starts its thread.
pub fn alarm_plugin(app: &mut App) {
    let (deadlines, received) = crossbeam_channel::unbounded();
    let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
    let builder = thread::Builder::new().name("alarm".to_owned());
    if let Err(error) = builder.spawn(move || wake_at_deadlines(&received, &waker)) {
        tracing::warn!("the screen may lag behind, since no thread can be started: {error}");
    }
    app.insert_resource(Alarm(deadlines));
}

fn wake_at_deadlines(deadlines: &Receiver<Instant>, waker: &Waker) {
    while let Ok(mut earliest) = deadlines.recv() {
        loop {
            match deadlines.recv_deadline(earliest) {
                Ok(time) => earliest = earliest.min(time),
                Err(RecvTimeoutError::Timeout) => break waker.wake(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}
