//! Wakes a sleeping window at a time that is known ahead.

use std::thread;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use kibitz_ecs::feed::Waker;

/// bevy_egui takes a wish to draw later for one to draw at once, so such wishes go here.
#[derive(Resource)]
pub struct Alarm(Sender<Instant>);

impl Alarm {
    /// Asks for a frame no later than this. Ask in every frame: the earliest wish ends them all.
    pub fn within(&self, wait: Duration) {
        if let Some(time) = Instant::now().checked_add(wait) {
            // Without its thread the window only sleeps longer.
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

pub(super) fn plugin(app: &mut App) {
    let (wishes, received) = crossbeam_channel::unbounded();
    let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
    let builder = thread::Builder::new().name("alarm".to_owned());
    if let Err(error) = builder.spawn(move || ring(&received, &waker)) {
        tracing::warn!("the screen may lag behind, since no thread can be started: {error}");
    }
    app.insert_resource(Alarm(wishes));
}

fn ring(wishes: &Receiver<Instant>, waker: &Waker) {
    while let Ok(mut earliest) = wishes.recv() {
        loop {
            match wishes.recv_deadline(earliest) {
                Ok(time) => earliest = earliest.min(time),
                Err(RecvTimeoutError::Timeout) => break waker.wake(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}
