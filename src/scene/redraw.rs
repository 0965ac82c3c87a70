//! Draws the scene only when it has changed. In between, the panels show its last picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::RequestRedraw;

use super::pieces::Figure;
use super::quality::Quality;
use super::shown::Shown;
use super::view::Orbit;

/// Whether the renderer left something out because its shader was not ready.
#[derive(Resource, Clone, Default)]
pub(super) struct ShadersPending(Arc<AtomicBool>);

pub(super) fn plugin(app: &mut App) {
    let pending = ShadersPending::default();
    app.insert_resource(pending.clone());
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        let note_pending = move |cache: Res<PipelineCache>| {
            pending.0.store(
                cache.waiting_pipelines().next().is_some(),
                Ordering::Relaxed,
            );
        };
        renderer.add_systems(Render, note_pending.in_set(RenderSystems::Cleanup));
    }
}

/// All that the scene's picture depends on.
#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    orbited: Query<'w, 's, (), Changed<Orbit>>,
    moved: Query<'w, 's, (), Changed<Figure>>,
    gone: RemovedComponents<'w, 's, Figure>,
    shown: Res<'w, Shown>,
    pending: Res<'w, ShadersPending>,
}

impl Changes<'_, '_> {
    fn any(&mut self) -> bool {
        self.gone.read().count() > 0
            || !self.moved.is_empty()
            || !self.orbited.is_empty()
            || self.shown.is_changed()
            || self.pending.0.load(Ordering::Relaxed)
    }
}

pub(super) fn draw_while_changing(
    mut camera: Single<&mut Camera, With<Orbit>>,
    mut changes: Changes,
    mut redraws: MessageWriter<RequestRedraw>,
    quality: Res<Quality>,
    mut frames_left: Local<u8>,
) {
    *frames_left = frames_left.saturating_sub(1);
    if changes.any() {
        // On a GPU a spare frame costs nothing, and catches whatever reached the renderer late.
        *frames_left = if *quality == Quality::Full { 2 } else { 1 };
    }
    camera.is_active = *frames_left > 0;
    if camera.is_active {
        redraws.write(RequestRedraw);
    }
}
