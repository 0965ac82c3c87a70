//! A loop that sleeps until something happens.

use std::time::Duration;
use std::{mem, thread};

use bevy::prelude::*;
use bevy::time::TimeReceiver;
use bevy::window::RequestRedraw;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, EguiInput, egui};

use super::Quality;
use super::window::AdjustInput;
use kibitz_ecs::feed::Waker;

/// Long but finite, because Bevy busy-waits if the deadline overflows.
const MAX_SLEEP: Duration = Duration::from_hours(1);

pub(super) fn plugin(app: &mut App) {
    let mode = UpdateMode::reactive_low_power(MAX_SLEEP);
    app.insert_resource(WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    })
    // Redraw requests mean the same in any order.
    .allow_ambiguous_resource::<Messages<RequestRedraw>>()
    .add_systems(Startup, start_waker_thread)
    .add_systems(
        PreUpdate,
        drop_repeated_modifiers.in_set(AdjustInput::Repeats),
    );
    // Otherwise `Time` would be that of the last frame drawn, and an animation that starts after a
    // sleep would be skipped.
    app.world_mut().remove_resource::<TimeReceiver>();
}

/// bevy_egui reports the modifier keys in every frame, and egui draws again after any report.
fn drop_repeated_modifiers(mut contexts: Query<(&mut EguiInput, &mut EguiContext)>) {
    for (mut input, mut context) in &mut contexts {
        let mut held = context.get_mut().input(|input| input.modifiers);
        input.0.events.retain(|event| match *event {
            egui::Event::ModifiersChanged(now) => mem::replace(&mut held, now) != now,
            _ => true,
        });
    }
}

/// Lets frames and events wake the window, but no more often than the computer can afford.
fn start_waker_thread(
    waker: Res<Waker>,
    proxy: Res<EventLoopProxyWrapper>,
    quality: Res<Quality>,
) -> Result {
    let pause = Duration::from_millis(match *quality {
        Quality::Full => 10,
        Quality::Fair | Quality::Plain => 200,
    });
    let (news, waiting) = crossbeam_channel::bounded(1);
    let proxy = proxy.clone();
    thread::Builder::new()
        .name("waker".to_owned())
        .spawn(move || {
            while waiting.recv().is_ok() && proxy.send_event(WinitUserEvent::WakeUp).is_ok() {
                thread::sleep(pause);
            }
        })?;
    // A full channel already holds a wake-up.
    waker.set(move || news.try_send(()).unwrap_or_default());
    Ok(())
}
