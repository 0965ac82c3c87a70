//! The keyboard.

use bevy_egui::egui::{Context, Event, Key};

use super::desk::Desk;
use crate::scene::ChangeView;
use crate::settings::{KeyAction, Keys};
use crate::table::promoted_piece;

/// Acts on the keys pressed, unless they are meant for a text field, a menu or a dialog.
/// Call it before the panels, which may close those on the very same key.
pub(super) fn obey_keys(context: &Context, desk: &mut Desk, views: &mut Vec<ChangeView>) {
    let in_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    if context.text_edit_focused() || context.any_popup_open() || in_dialog {
        return;
    }
    // A slow frame can bring several presses of an arrow.
    let mut steps = 0;
    // It can also bring a click on a text field together with what was then typed in it.
    let events = context.input(|input| input.events.clone()).into_iter();
    for event in events.take_while(|event| !matches!(event, Event::PointerButton { .. })) {
        let Event::Key {
            key,
            pressed: true,
            repeat,
            modifiers,
            ..
        } = event
        else {
            continue;
        };
        match key {
            _ if modifiers.ctrl || modifiers.alt || modifiers.command => {}
            Key::ArrowLeft => steps -= 1,
            Key::ArrowRight => steps += 1,
            _ if repeat => {}
            Key::Home | Key::ArrowUp => desk.look_at(0),
            Key::End | Key::ArrowDown => desk.look_at(desk.place.end()),
            Key::Escape if desk.draft.sketch != Default::default() => desk.drop_draft(),
            Key::Escape | Key::L => desk.return_to_live(),
            Key::U => desk.look_at_next_unsure(),
            Key::F => views.push(ChangeView::Flip),
            _ => {}
        }
    }
    if steps != 0 {
        desk.step(steps);
    }
}

/// The bound keys of this frame that are for the table. Call it after the panels, with whether a
/// text field had the focus before them. A menu does not stop them, since the game goes on.
pub(super) fn bound_keys(
    context: &Context,
    was_typing: bool,
    keys: &Keys,
    desk: &mut Desk,
) -> Vec<KeyAction> {
    if was_typing || context.text_edit_focused() {
        return Vec::new();
    }
    let action = |event: &Event| match *event {
        Event::Key {
            key,
            pressed: true,
            repeat: false,
            modifiers,
            ..
        } if !(modifiers.ctrl || modifiers.alt || modifiers.command) => {
            keys.action(&key.name().parse().ok()?)
        }
        _ => None,
    };
    let mut actions: Vec<_> =
        context.input(|input| input.events.iter().filter_map(action).collect());
    // A piece's key is the clock's, unless it is for a move that is being entered or looked back at.
    if desk.draft.promoting.is_some() || !desk.place.live {
        actions.retain(|action| {
            promoted_piece(*action)
                .map(|role| desk.promote(role))
                .is_none()
        });
    }
    actions
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::RawInput;

    use super::*;
    use crate::settings::Settings;
    use crate::table::{GameState, ReplayCursor};
    use crate::ui::desk::Draft;

    /// Whether a key does anything while a text field is, or is not, being typed in.
    fn acts(key: Key, typing: bool) -> bool {
        let mut state = GameState::default();
        state.game.play("e2e4".parse().unwrap()).unwrap();
        let mut draft = Draft::default();
        let mut desk = Desk::new(&state, ReplayCursor::default(), &mut draft);
        let press = Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let context = Context::default();
        let (keys, mut actions) = (Settings::default().keys, Vec::new());
        for events in [vec![], vec![], vec![press]] {
            let mut output = context.run_ui(
                RawInput {
                    events,
                    ..Default::default()
                },
                |ui| {
                    let was_typing = ui.ctx().text_edit_focused();
                    obey_keys(ui.ctx(), &mut desk, &mut Vec::new());
                    let field = ui.text_edit_singleline(&mut String::new());
                    if typing {
                        field.request_focus();
                    }
                    actions.extend(bound_keys(ui.ctx(), was_typing, &keys, &mut desk));
                },
            );
            output.textures_delta.clear();
        }
        desk.cursor.is_some() || actions == [KeyAction::Press]
    }

    #[test]
    fn typing_in_a_text_field_triggers_no_key() {
        for key in [Key::ArrowLeft, Key::P] {
            assert!(acts(key, false));
            assert!(!acts(key, true));
        }
    }
}
