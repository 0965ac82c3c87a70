//! The ordinary window, in which `EguiPrimaryContextPass` draws.

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::window::{ExitSystems, PrimaryWindow, WindowResizeConstraints, exit_on_all_closed};
use bevy_egui::{
    EguiGlobalSettings, EguiInput, EguiPostUpdateSet, EguiPreUpdateSet, PrimaryEguiContext, egui,
};

use super::{Kiosk, Quality};

/// The ordinary window, which is always the primary one.
pub(super) fn operators_window() -> Window {
    Window {
        title: "Kibitz".to_owned(),
        name: Some("kibitz".to_owned()),
        present_mode: super::frame_rate::present_mode(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 960.0,
            min_height: 560.0,
            ..default()
        },
        ..default()
    }
}

/// The systems that adjust egui's input before egui reads it, in this order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AdjustInput {
    Size,
    Repeats,
    Modifiers,
    Kiosk,
}

pub(super) struct PanelWindow;

impl Plugin for PanelWindow {
    fn build(&self, app: &mut App) {
        let is_ordinary = not(resource_exists::<Kiosk>);
        // Otherwise a texture may reach the renderer a frame late, and a live picture never.
        app.configure_sets(
            PostUpdate,
            EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
        )
        .configure_sets(
            PreUpdate,
            (
                AdjustInput::Size,
                AdjustInput::Repeats,
                AdjustInput::Modifiers,
                AdjustInput::Kiosk,
            )
                .chain()
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(First, sync_panel_camera)
        .add_systems(PreUpdate, size_first_frame.in_set(AdjustInput::Size))
        .add_systems(
            Last,
            exit_on_all_closed.run_if(is_ordinary).in_set(ExitSystems),
        );
        let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
        settings.auto_create_primary_context = false;
    }

    /// The graphics adapter is not known before this.
    fn finish(&self, app: &mut App) {
        app.init_resource::<Quality>();
    }
}

/// The panels have their own camera, so that they can be drawn while the scene's is off. It is
/// spawned and despawned with their window.
fn sync_panel_camera(
    windows: Query<(), With<PrimaryWindow>>,
    camera: Query<Entity, With<PrimaryEguiContext>>,
    mut commands: Commands,
) {
    match camera.single() {
        Ok(camera) if windows.is_empty() => commands.entity(camera).despawn(),
        Err(_) if !windows.is_empty() => {
            commands.spawn((flat_camera(), PrimaryEguiContext));
        }
        _ => {}
    }
}

/// A new camera does not know its size yet, and egui would lay the panels out for a huge window.
fn size_first_frame(
    mut input: Single<&mut EguiInput, Added<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let size = egui::vec2(window.width(), window.height());
    input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
}

/// A camera that draws nothing but egui.
pub(super) fn flat_camera() -> impl Bundle {
    (Camera2d, Msaa::Off, RenderLayers::none())
}
