//! Draws the scene only when it has changed. In between, the panels show its last picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::camera::CameraUpdateSystems;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::renderer::RenderDevice;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::RequestRedraw;

use super::{CameraRig, Stage};
use crate::{Figure, KeepDrawing, Quality, Viewing};
use kibitz_ecs::settings::{Theme, View};

/// Whether the renderer left something out because its shader was not ready.
#[derive(Resource, Clone, Default)]
struct ShadersPending(Arc<AtomicBool>);

pub(super) fn plugin(app: &mut App) {
    let pending = ShadersPending::default();
    let decide = draw_while_changing.before(CameraUpdateSystems);
    app.insert_resource(pending.clone())
        .add_systems(First, log_first_picture)
        .add_systems(PostUpdate, decide.before(TransformSystems::Propagate));
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        let note_pending = move |cache: Res<PipelineCache>| {
            let is_waiting = cache.waiting_pipelines().next().is_some();
            pending.0.store(is_waiting, Ordering::Relaxed);
        };
        renderer.add_systems(Render, note_pending.in_set(RenderSystems::Cleanup));
    }
}

/// `scripts/launch` waits for this line. It runs before anything changes what the last frame drew.
fn log_first_picture(
    (viewing, pending): (Res<Viewing>, Res<ShadersPending>),
    figures: Query<(), With<Figure>>,
    (mut was_laid_out, mut is_reported): (Local<bool>, Local<bool>),
) {
    // A panel gives its size at the end of a frame, and the next one draws at that size.
    let is_laid_out = viewing.size != UVec2::ONE && !figures.is_empty();
    let is_whole = !pending.0.load(Ordering::Relaxed);
    if std::mem::replace(&mut *was_laid_out, is_laid_out) && is_whole && !*is_reported {
        tracing::debug!("the board is drawn");
        *is_reported = true;
    }
}

type Moved = Or<(
    Changed<Transform>,
    Changed<Mesh3d>,
    Changed<Visibility>,
    With<KeepDrawing>,
)>;

/// All that the scene's picture depends on, with whatever an app has added to it.
#[derive(SystemParam)]
struct SceneChanges<'w, 's> {
    moved: Query<'w, 's, (), Moved>,
    gone: RemovedComponents<'w, 's, Mesh3d>,
    materials: Res<'w, Assets<StandardMaterial>>,
    recoloured: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    stage: Res<'w, Stage>,
    theme: Res<'w, Theme>,
    pending: Res<'w, ShadersPending>,
    /// It is replaced after a GPU error, and the old picture goes with it.
    device: Option<Res<'w, RenderDevice>>,
}

fn draw_while_changing(
    mut camera: Single<&mut Camera, With<CameraRig>>,
    mut changes: SceneChanges,
    mut redraws: MessageWriter<RequestRedraw>,
    (quality, viewing): (Res<Quality>, Res<Viewing>),
    (mut frames_left, mut size): (Local<u8>, Local<UVec2>),
) {
    let is_recoloured = changes.recoloured.read().any(
        |event| matches!(event, AssetEvent::Modified { id } if changes.materials.contains(*id)),
    );
    changes.recoloured.clear();
    let is_resized = std::mem::replace(&mut *size, viewing.size) != viewing.size;
    let is_restaged = changes.stage.is_changed()
        || changes.theme.is_changed()
        || is_resized
        || changes
            .device
            .as_ref()
            .is_some_and(|device| device.is_changed());
    let has_changed = changes.gone.read().count() > 0
        || is_recoloured
        || !changes.moved.is_empty()
        || changes.pending.0.load(Ordering::Relaxed);
    *frames_left = frames_left.saturating_sub(u8::from(camera.is_active));
    // A spare frame catches whatever reached the renderer late, and on a GPU it costs nothing.
    if is_restaged || (has_changed && *quality == Quality::Full) {
        *frames_left = 2;
    } else if has_changed {
        *frames_left = (*frames_left).max(1);
    }
    camera.is_active = *frames_left > 0 && viewing.view == View::Solid;
    // The panels' shader may be the one that is not ready, also with the 2D board.
    if camera.is_active || changes.pending.0.load(Ordering::Relaxed) {
        redraws.write(RequestRedraw);
    }
}
