//! Gives each key press the modifiers that were held when it happened.
//!
//! bevy_egui uses those held at the end of the frame. In a slow frame Ctrl may be released by then,
//! and Ctrl+C would be read as C.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiInput, egui};

use super::window::AdjustInput;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, restore_modifiers.in_set(AdjustInput::Modifiers));
}

fn restore_modifiers(
    mut strokes: MessageReader<KeyboardInput>,
    mut contexts: Query<&mut EguiInput>,
    at_the_end: Res<ModifierKeysState>,
    mut held: Local<ModifierKeysState>,
) {
    let mut presses = Vec::new();
    for stroke in strokes.read() {
        let is_down = stroke.state.is_pressed();
        match stroke.logical_key {
            Key::Shift => held.shift = is_down,
            Key::Control => held.ctrl = is_down,
            Key::Alt => held.alt = is_down,
            Key::Super | Key::Meta => held.win = is_down,
            _ if is_down => {
                let key = bevy_to_egui_physical_key(&stroke.key_code);
                presses.push((key, held.to_egui_modifiers()));
            }
            _ => {}
        }
    }
    *held = *at_the_end;
    for mut input in &mut contexts {
        for event in &mut input.0.events {
            if let egui::Event::Key {
                physical_key,
                pressed: true,
                modifiers,
                ..
            } = event
                && let Some(index) = presses.iter().position(|press| press.0 == *physical_key)
            {
                *modifiers = presses.remove(index).1;
            }
        }
    }
}
