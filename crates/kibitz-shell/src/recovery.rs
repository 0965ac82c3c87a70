//! Outliving a GPU error. The renderer is started again, and if that fails the app goes on without it.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::settings::RenderCreation;
use bevy::render::{GpuResourceAppExt, MainWorld, RenderApp};
use bevy::window::RequestRedraw;
use bevy_egui::EguiPostUpdateSet;
use bevy_egui::render::EguiPipeline;
use bevy_egui::render::systems::{EguiRenderData, EguiTransforms};

/// After this many restarts within the period the error is permanent, and more would only flash the
/// screen.
const MAX_RESTARTS: usize = 5;
const RESTART_PERIOD: Duration = Duration::from_mins(10);

/// A restart takes three updates, and the next few find out which shaders are missing.
const FRAMES_AFTER_RESTART: u8 = 8;

/// Says that the app has work besides drawing. Without it, the app ends when the renderer stops.
#[derive(Resource)]
pub struct OutlivesRenderer;

/// Nothing is drawn any more.
#[derive(Resource)]
pub struct RendererStopped;

#[derive(Resource, Default)]
struct Restarts {
    recent: Vec<Instant>,
    frames_left: u8,
}

pub(super) struct RecoveryPlugin;

impl Plugin for RecoveryPlugin {
    fn build(&self, app: &mut App) {
        let has_stopped = resource_exists::<RendererStopped>;
        app.init_resource::<Restarts>()
            .insert_resource(RenderErrorHandler(restart_or_stop))
            .add_systems(Last, draw_after_restart)
            .add_systems(
                PostUpdate,
                show_failure_in_title
                    .run_if(has_stopped)
                    .after(EguiPostUpdateSet::PostProcessOutput),
            );
        if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
            // bevy_egui would go on using the old device's buffers and pipelines.
            renderer
                .init_gpu_resource::<SpecializedRenderPipelines<EguiPipeline>>()
                .init_gpu_resource::<EguiTransforms>()
                .init_gpu_resource::<EguiRenderData>();
        }
    }

    /// wgpu and Bevy panic on some errors, so the whole of a frame's rendering is guarded.
    fn cleanup(&self, app: &mut App) {
        let Some(renderer) = app.get_sub_app_mut(RenderApp) else {
            return;
        };
        let (Some(mut extract), Some(schedule)) =
            (renderer.take_extract(), renderer.update_schedule.take())
        else {
            return;
        };
        renderer.set_extract(move |main, render| {
            if main.contains_resource::<RendererStopped>() {
                return;
            }
            let drawn = catch_unwind(AssertUnwindSafe(|| {
                extract(main, render);
                render.run_schedule(schedule);
            }));
            if drawn.is_err() {
                // The renderer holds the main world during extraction, so take it back.
                if let Some(mut lent) = render.remove_resource::<MainWorld>() {
                    mem::swap(main, &mut lent);
                }
                // Dropping what is left of a failed device may panic again.
                mem::forget(mem::take(render));
                stop(main, "the renderer panicked");
            }
        });
    }
}

fn restart_or_stop(error: &RenderError, main: &mut World, _: &mut World) -> RenderErrorPolicy {
    let cause = format!("{:?} {}", error.ty, error.description);
    let mut restarts = main.resource_mut::<Restarts>();
    restarts
        .recent
        .retain(|then| then.elapsed() < RESTART_PERIOD);
    if restarts.recent.len() >= MAX_RESTARTS {
        stop(main, cause.trim());
        return RenderErrorPolicy::StopRendering;
    }
    restarts.recent.push(Instant::now());
    restarts.frames_left = FRAMES_AFTER_RESTART;
    tracing::warn!(
        "the GPU reported an error ({}); drawing starts again",
        cause.trim()
    );
    main.write_message(RequestRedraw);
    RenderErrorPolicy::Recover(RenderCreation::default())
}

fn stop(main: &mut World, cause: &str) {
    main.insert_resource(RendererStopped);
    main.write_message(RequestRedraw);
    if main.contains_resource::<OutlivesRenderer>() {
        tracing::error!(
            "the window can no longer be drawn ({cause}); recording and the broadcast go on, and a \
             restart of Kibitz brings it back"
        );
    } else {
        tracing::error!(
            "the window can no longer be drawn ({cause}); `kibitz doctor` checks the GPU"
        );
        main.write_message(AppExit::error());
    }
}

fn draw_after_restart(mut restarts: ResMut<Restarts>, mut redraws: MessageWriter<RequestRedraw>) {
    if restarts.frames_left > 0 {
        restarts.frames_left -= 1;
        redraws.write(RequestRedraw);
    }
}

/// The title is the one part of the window that does not need the GPU.
fn show_failure_in_title(mut windows: Query<&mut Window>) {
    for window in &mut windows {
        let mut title = window.map_unchanged(|window| &mut window.title);
        title.set_if_neq("Kibitz: drawing has failed, and recording goes on".to_owned());
    }
}

#[cfg(test)]
mod tests {
    use bevy::render::renderer::RenderDevice;
    use bevy::render::{ExtractSchedule, Render};
    use bevy::window::ExitCondition;
    use bevy::winit::WinitPlugin;

    use super::*;

    fn app(change_renderer: impl FnOnce(&mut SubApp)) -> App {
        let mut app = App::new();
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let plugins = crate::drawing_plugins()
            .set(no_window)
            .disable::<WinitPlugin>();
        app.add_plugins((plugins, RecoveryPlugin));
        change_renderer(app.sub_app_mut(RenderApp));
        app.finish();
        app.cleanup();
        app
    }

    fn lose_the_device(app: &mut App) {
        let device = app.world().resource::<RenderDevice>().clone();
        device.wgpu_device().destroy();
        drop(device.poll(bevy::render::render_resource::PollType::wait_indefinitely()));
        for _ in 0..FRAMES_AFTER_RESTART {
            app.update();
            assert_eq!(app.should_exit(), None);
        }
    }

    #[test]
    fn a_lost_device_is_replaced_until_that_has_happened_too_often() {
        let mut app = app(|_| {});
        app.insert_resource(OutlivesRenderer).update();
        let device = |app: &App| app.world().resource_ref::<RenderDevice>().last_changed();
        let first = device(&app);
        lose_the_device(&mut app);
        assert!(device(&app) != first && !app.world().contains_resource::<RendererStopped>());
        app.world_mut().resource_mut::<Restarts>().recent = vec![Instant::now(); MAX_RESTARTS];
        lose_the_device(&mut app);
        assert!(app.world().contains_resource::<RendererStopped>());
    }

    #[test]
    fn a_panic_in_the_renderer_ends_only_an_app_that_has_nothing_else_to_do() {
        fn fail() {
            panic!("the driver has failed");
        }
        let mut recording = app(|renderer| _ = renderer.add_systems(ExtractSchedule, fail));
        recording.insert_resource(OutlivesRenderer);
        recording.update();
        recording.update();
        assert!(recording.world().contains_resource::<RendererStopped>());
        assert_eq!(recording.should_exit(), None);

        let mut viewer = app(|renderer| _ = renderer.add_systems(Render, fail));
        viewer.update();
        assert_eq!(viewer.should_exit(), Some(AppExit::error()));
    }
}
