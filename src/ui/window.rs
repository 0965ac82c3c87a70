//! The window itself: Bevy's plugins, and a loop that sleeps until something happens.

use std::time::Duration;
use std::{mem, thread};

use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::time::TimeReceiver;
use bevy::window::WindowResizeConstraints;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiInput, EguiPlugin, EguiPreUpdateSet, egui};

use crate::feed::{KibitzSet, Waker};
use crate::scene::{Quality, ScenePlugin};
use crate::table::GameClock;

/// Bevy spins if it cannot add the wait to the present, so it is long and not endless.
const LONGEST_SLEEP: Duration = Duration::from_hours(1);
/// Short enough for a running clock's seconds to look even.
const CLOCK_TICK: Duration = Duration::from_millis(200);

/// The window, with the 3D board and the panels. Add it after
/// [`KibitzPlugins`](crate::table::KibitzPlugins), in place of Bevy's own plugin groups.
///
/// It installs no logger and no Ctrl-C handler; those are the application's.
pub struct WindowPlugins;

impl PluginGroup for WindowPlugins {
    fn build(self) -> PluginGroupBuilder {
        let window = Window {
            title: "Kibitz".to_owned(),
            name: Some("kibitz".to_owned()),
            resolution: (1280, 720).into(),
            resize_constraints: WindowResizeConstraints {
                min_width: 960.0,
                min_height: 560.0,
                ..default()
            },
            ..default()
        };
        DefaultPlugins
            .set(WindowPlugin {
                primary_window: Some(window),
                ..default()
            })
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
            .add(EguiPlugin::default())
            .add(ScenePlugin)
            .add(super::plugin)
            .add(sleep_when_still)
    }
}

fn sleep_when_still(app: &mut App) {
    app.insert_resource(waking_after(LONGEST_SLEEP))
        .add_systems(Update, wake_while_a_clock_runs.in_set(KibitzSet::Present))
        .add_systems(Startup, wake_on_news)
        .add_systems(
            PreUpdate,
            drop_repeated_modifiers
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        );
    // Time would be that of the last frame drawn, and a glide after a sleep over before it began.
    app.world_mut().remove_resource::<TimeReceiver>();
}

fn waking_after(sleep: Duration) -> WinitSettings {
    let mode = UpdateMode::reactive_low_power(sleep);
    WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    }
}

/// bevy_egui takes a wish to draw later for one to draw at once, so the panel cannot ask for this.
fn wake_while_a_clock_runs(clocks: Query<&GameClock>, mut settings: ResMut<WinitSettings>) {
    let runs = |clock: &GameClock| clock.reading().is_some_and(|now| now.running.is_some());
    *settings = waking_after(match clocks.iter().any(runs) {
        true => CLOCK_TICK,
        false => LONGEST_SLEEP,
    });
}

/// bevy_egui reports the modifier keys in every frame, and egui draws again after any report.
fn drop_repeated_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.0.events.retain(|event| match *event {
        egui::Event::ModifiersChanged(now) => mem::replace(&mut *held, now) != now,
        _ => true,
    });
}

/// Lets frames and events wake the window, but no more often than the computer can afford.
fn wake_on_news(
    waker: Res<Waker>,
    proxy: Res<EventLoopProxyWrapper>,
    quality: Res<Quality>,
) -> Result {
    let pause = Duration::from_millis(match *quality {
        Quality::Full => 10,
        Quality::Plain => 200,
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
