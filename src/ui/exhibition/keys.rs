//! Passes the clock's keys from the public screen to the selected table.

use bevy::prelude::*;
use bevy_egui::egui::Event;

use crate::ui::keys::action;
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{KeyPressed, SelectedTable};
use kibitz_shell::KioskContext;

pub(super) fn pass_clock_keys(
    mut kiosk: KioskContext,
    (settings, selected): (Res<Settings>, Res<SelectedTable>),
    mut presses: MessageWriter<KeyPressed>,
) {
    let (Some(context), Some(table)) = (kiosk.context(), selected.0) else {
        return;
    };
    for event in context.input(|input| input.events.clone()) {
        if let Event::Key {
            key,
            pressed: true,
            repeat: false,
            modifiers,
            ..
        } = event
            && let Some(action) = action(&settings.keys, key, modifiers)
        {
            presses.write(KeyPressed { table, action });
            context.request_repaint();
        }
    }
}
