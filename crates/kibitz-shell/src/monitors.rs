//! Which monitor the public gets, and which the operator.

use std::num::NonZeroUsize;

use bevy::camera::RenderTarget;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::{
    ClosingWindow, CursorOptions, Monitor, PrimaryMonitor, PrimaryWindow, RawHandleWrapper,
    WindowMode, WindowRef, WindowResolution,
};
use bevy_egui::{EguiContext, EguiSchedule};

use super::font;
use super::kiosk::{Kiosk, KioskPass, PublicCamera, PublicWindow};
use super::window::{flat_camera, operators_window};

/// The monitor that a public window was made for, and its size in pixels then.
#[derive(Component, Clone, Copy, PartialEq)]
pub(super) struct TargetMonitor(Entity, UVec2);

#[derive(SystemParam)]
pub(super) struct KioskWindows<'w, 's> {
    kiosk: Res<'w, Kiosk>,
    monitors: Query<'w, 's, (Entity, &'static Monitor, Has<PrimaryMonitor>)>,
    operators: Query<'w, 's, Entity, With<PrimaryWindow>>,
    commands: Commands<'w, 's>,
}

impl KioskWindows<'_, '_> {
    fn public_monitor(&self) -> Option<(Entity, &Monitor)> {
        let all = self.monitors.iter();
        let all =
            all.map(|(id, monitor, is_main)| ((id, monitor), monitor.physical_position, is_main));
        choose(all.collect(), self.kiosk.monitor)
    }

    fn open_public(&mut self, target: TargetMonitor, corner: IVec2) {
        let window = Window {
            title: "Kibitz exhibition".to_owned(),
            name: Some("kibitz".to_owned()),
            decorations: false,
            present_mode: super::frame_rate::present_mode(),
            position: WindowPosition::At(corner),
            resolution: WindowResolution::from(target.1).with_scale_factor_override(1.0),
            ..default()
        };
        let cursor = CursorOptions {
            visible: false,
            ..default()
        };
        let window = self
            .commands
            .spawn((window, cursor, PublicWindow, target))
            .id();
        let mut context = EguiContext::default();
        context.get_mut().set_fonts(font::definitions());
        context
            .get_mut()
            .options_mut(|options| options.zoom_with_keyboard = false);
        self.commands.spawn((
            flat_camera(),
            RenderTarget::Window(WindowRef::Entity(window)),
            context,
            EguiSchedule::new(KioskPass),
            PublicCamera(window),
        ));
    }

    /// Opens the operator's window, on another monitor if there is one, or closes it.
    pub fn toggle_controls(&mut self) {
        if let Ok(open) = self.operators.single() {
            self.commands.entity(open).insert(ClosingWindow);
            return;
        }
        let taken = self.public_monitor().map(|(id, _)| id);
        let mut window = operators_window();
        if let Some((free, ..)) = self.monitors.iter().find(|(id, ..)| Some(*id) != taken) {
            window.position = WindowPosition::Centered(MonitorSelection::Entity(free));
        }
        self.commands.spawn((window, PrimaryWindow));
    }
}

/// Opens the public window once there is a monitor, and again whenever its own goes or comes back.
pub(super) fn sync_public_window(
    mut windows: KioskWindows,
    public: Query<&TargetMonitor>,
    cameras: Query<(Entity, &PublicCamera)>,
    mut counted: Local<Option<usize>>,
) {
    let wanted = windows
        .public_monitor()
        .map(|(id, it)| (TargetMonitor(id, it.physical_size()), it.physical_position));
    if !wanted.is_some_and(|(wanted, _)| public.iter().any(|target| *target == wanted)) {
        for (camera, &PublicCamera(window)) in &cameras {
            windows.commands.entity(camera).despawn();
            windows.commands.entity(window).try_despawn();
        }
        if let Some((target, corner)) = wanted {
            windows.open_public(target, corner);
        }
    }
    let count = windows.monitors.iter().len();
    let before = counted.replace(count);
    match windows.kiosk.monitor {
        _ if before == Some(count) => {}
        _ if count == 0 => tracing::warn!("there is no monitor; waiting until one is plugged in"),
        Some(number) if number.get() > count => tracing::warn!(
            "--monitor: there is no monitor {number}, so the main one is used; \
             this computer has {count}"
        ),
        _ => {}
    }
    if before.is_none() && windows.kiosk.has_controls {
        windows.toggle_controls();
    }
}

/// Goes full screen only after the window exists. A window that is created full screen gets no size
/// or position, and without a window manager only those count.
pub(super) fn go_full_screen(
    mut windows: Query<(&mut Window, &TargetMonitor), Added<RawHandleWrapper>>,
) {
    for (mut window, &TargetMonitor(monitor, _)) in &mut windows {
        window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Entity(monitor));
    }
}

/// The monitor with this number from the left, or else the main one. Each comes with its top left
/// corner and whether it is the main one.
fn choose<T: Copy>(mut all: Vec<(T, IVec2, bool)>, number: Option<NonZeroUsize>) -> Option<T> {
    all.sort_by_key(|(_, corner, _)| corner.to_array());
    let numbered = number.and_then(|number| all.get(number.get() - 1));
    let main = all.iter().find(|(.., is_main)| *is_main).or(all.first());
    numbered.or(main).map(|(monitor, ..)| *monitor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn monitors_count_from_the_left_and_the_main_one_stands_in() {
        let all = vec![
            ("laptop", ivec2(0, 0), true),
            ("wall", ivec2(-3840, 0), false),
        ];
        let chosen = [0, 1, 2, 3].map(|number| choose(all.clone(), NonZeroUsize::new(number)));
        assert_eq!(chosen, ["laptop", "wall", "laptop", "laptop"].map(Some));
    }
}
