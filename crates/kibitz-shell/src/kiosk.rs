//! A screen for the public: one whole monitor, no cursor, and the same layout at any resolution.
//! The operator's controls are the primary window, which may come and go.

use std::num::NonZeroUsize;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryWindow};
use bevy_egui::{EguiContext, EguiInput, egui};

use super::lock::{self, Lock};
use super::window::AdjustInput;
use super::{Alarm, awake, font, monitors};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::{KeyAction, Settings};

/// The length of the screen's shorter side, in points.
const SHORT_SIDE: f32 = 720.0;
/// The glyphs of a 4K screen need more room than egui's usual 2048 pixels.
const ATLAS_SIDE: usize = 4096;

/// Asks for a public screen. Insert it before the window's plugins.
#[derive(Resource, Debug, Clone, Copy, Default)]
pub struct Kiosk {
    /// Counted left to right. Without one it is the main monitor.
    pub monitor: Option<NonZeroUsize>,
    /// Whether the operator's window is open from the start.
    pub has_controls: bool,
}

/// The schedule in which the public screen is drawn.
#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
pub struct KioskPass;

/// The systems in [`KioskPass`] that handle the operator's keys and the lock.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct KioskControls;

#[derive(Component)]
pub(super) struct PublicWindow;

/// The camera that draws into this public window.
#[derive(Component)]
pub(crate) struct PublicCamera(pub(super) Entity);

/// What a system in [`KioskPass`] draws on.
#[derive(SystemParam)]
pub struct KioskContext<'w, 's> {
    contexts: Query<'w, 's, &'static mut EguiContext, With<PublicCamera>>,
}

impl KioskContext<'_, '_> {
    pub fn context(&mut self) -> Option<egui::Context> {
        Some(self.contexts.single_mut().ok()?.get_mut().clone())
    }
}

pub(super) fn plugin(app: &mut App) {
    if !app.world().contains_resource::<Kiosk>() {
        return;
    }
    // The operator's window opens later, when it is known which monitor is free.
    let world = app.world_mut();
    let mut primary = world.query_filtered::<Entity, With<PrimaryWindow>>();
    if let Ok(window) = primary.single(world) {
        world.despawn(window);
    }
    // A browser would open over the exhibition.
    world
        .get_resource_or_init::<Settings>()
        .keys
        .unbind(KeyAction::Lichess);
    app.init_resource::<Lock>()
        // Bevy sees a monitor being plugged in or out, but does not wake for it.
        .add_observer(|_: On<Add, Monitor>, waker: Res<Waker>| waker.wake())
        .add_observer(|_: On<Remove, Monitor>, waker: Res<Waker>| waker.wake())
        .add_systems(Startup, awake::keep_the_screen_awake)
        .add_systems(
            First,
            (monitors::sync_public_window, monitors::go_full_screen).chain(),
        )
        .add_systems(
            PreUpdate,
            (
                scale_to_screen,
                lock::filter_keys,
                lock::filter_close_requests,
            )
                .chain()
                .in_set(AdjustInput::Kiosk),
        )
        .add_systems(
            KioskPass,
            (handle_operator_keys, show_lock_hint)
                .chain()
                .in_set(KioskControls),
        );
}

fn scale_to_screen(
    camera: Single<(&Camera, &mut EguiContext, &mut EguiInput), With<PublicCamera>>,
    window: Single<&Window, With<PublicWindow>>,
) {
    let (camera, mut context, mut input) = camera.into_inner();
    let pixels = window.physical_size().max(UVec2::ONE).as_vec2();
    let pixels_per_point = pixels.min_element() / SHORT_SIDE;
    let zoom = pixels_per_point / camera.target_scaling_factor().unwrap_or(1.0);
    context
        .get_mut()
        .options_mut(|options| options.zoom_factor = zoom);
    let size = egui::vec2(pixels.x, pixels.y) / pixels_per_point;
    input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
    input.max_texture_side = Some(ATLAS_SIDE);
}

/// The lock filters both keys out while the screen is locked.
fn handle_operator_keys(
    mut kiosk: KioskContext,
    mut windows: monitors::KioskWindows,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(context) = kiosk.context() else {
        return;
    };
    let is_pressed = |key| context.input_mut(|input| input.consume_key(egui::Modifiers::CTRL, key));
    if is_pressed(egui::Key::Q) {
        exit.write(AppExit::Success);
    }
    if is_pressed(egui::Key::O) {
        windows.toggle_controls();
        context.request_repaint();
    }
}

fn show_lock_hint(
    mut kiosk: KioskContext,
    lock: Res<Lock>,
    time: Res<Time<Real>>,
    alarm: Res<Alarm>,
) {
    let (Some(context), Some((words, until))) = (kiosk.context(), lock.notice()) else {
        return;
    };
    alarm.at(until, time.elapsed_secs_f64());
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "lock".into()));
    let colour = egui::Color32::WHITE;
    let galley = painter.layout_no_wrap(words, font::text(15.0), colour);
    let top = context.viewport_rect().center_top() + egui::vec2(0.0, 14.0);
    let place = egui::Align2::CENTER_TOP.anchor_size(top, galley.size());
    let ground = egui::Color32::from_black_alpha(220);
    painter.rect_filled(place.expand2(egui::vec2(14.0, 7.0)), 16.0, ground);
    painter.galley(place.min, galley, colour);
}
