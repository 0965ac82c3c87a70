//! The keyboard.

use bevy_egui::egui::{Context, Event, Key, Modifiers, Popup};

use super::desk::Desk;
use kibitz_ecs::settings::{KeyAction, Keys};
use kibitz_ecs::table::promoted_piece;
use kibitz_game::{Annotation, Start};

/// What a key asks for that is beyond the desk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    Flip,
    SwitchView,
    ToggleHelp,
    /// Says this, which has been done.
    Tell(&'static str),
    Paste,
}

/// Acts on the keys pressed, unless they are meant for a text field, a menu or a dialog. A key in
/// `bound` is the clock's. Call it before the panels, which may close those on the very same key.
pub(super) fn obey_keys(context: &Context, desk: &mut Desk, bound: &Keys) -> Vec<Wish> {
    let in_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    let mut wishes = Vec::new();
    if context.text_edit_focused() || Popup::is_any_open(context) || in_dialog {
        return wishes;
    }
    let events = context.input(|input| input.events.clone());
    for (index, event) in events.into_iter().enumerate() {
        match event {
            // A slow frame can bring a click on a text field together with what was then typed.
            Event::PointerButton { pressed: true, .. } => break,
            // Each keyboard has these signs on other keys.
            Event::Text(text) => match text.as_str() {
                "?" => wishes.push(Wish::ToggleHelp),
                "+" | "=" => desk.draft.playback.change_pace(1),
                "-" => desk.draft.playback.change_pace(-1),
                "[" => look_at_start_of(desk, desk.place.number - 1),
                "]" => look_at_start_of(desk, desk.place.number + 1),
                _ => {}
            },
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if action(bound, key, modifiers).is_none() => {
                wishes.extend(obey(context, desk, key, modifiers));
            }
            _ => {}
        }
        if desk.draft.wants_to_comment {
            // What follows the key is for the field, and what went before it is not.
            let mut indices = 0..;
            let is_text = |event: &Event| matches!(event, Event::Text(_));
            context.input_mut(|input| {
                input
                    .events
                    .retain(|event| indices.next() > Some(index) || !is_text(event));
            });
            break;
        }
    }
    wishes
}

fn look_at_start_of(desk: &mut Desk, game: usize) {
    if desk.state.numbered(game).is_some() {
        desk.look_at_game(game);
        desk.look_at(0);
    }
}

fn obey(context: &Context, desk: &mut Desk, key: Key, modifiers: Modifiers) -> Option<Wish> {
    let shift = modifiers.shift;
    match key {
        Key::C if modifiers.command && shift => {
            context.copy_text(desk.place.game.to_pgn());
            return Some(Wish::Tell("The game is copied, as PGN"));
        }
        Key::C if modifiers.command => {
            context.copy_text(Start::new(desk.place.position().clone()).to_string());
            return Some(Wish::Tell("The position is copied, as a FEN"));
        }
        Key::V if modifiers.command => return Some(Wish::Paste),
        Key::Z if modifiers.command => desk.undo(),
        _ if is_chord(modifiers) => {}
        Key::ArrowLeft | Key::K if shift => desk.leave_variation(),
        Key::ArrowRight | Key::J if shift => desk.enter_variation(),
        Key::ArrowUp | Key::ArrowDown if shift => desk.switch_variation(key == Key::ArrowDown),
        Key::ArrowLeft | Key::K => desk.step(false),
        Key::ArrowRight | Key::J => desk.step(true),
        Key::Home | Key::ArrowUp => desk.look_at(0),
        Key::End | Key::ArrowDown => desk.look_at(desk.place.end()),
        Key::Escape if desk.draft.picked.is_some() || desk.draft.promoting.is_some() => {
            (desk.draft.picked, desk.draft.promoting) = (None, None);
        }
        Key::Escape if !desk.place.path.is_empty() => desk.look_at(desk.place.ply),
        Key::Escape | Key::L => desk.return_to_live(),
        Key::A | Key::Space => desk.toggle_playback(context.input(|input| input.time)),
        Key::U => desk.jump_among(&desk.unsure(), !shift),
        Key::M => desk.jump_among(&desk.mistakes(), !shift),
        Key::T => desk.draft.wants_to_comment = desk.node().is_some(),
        Key::X => desk.annotate(Annotation::Shapes(desk.tree.line(desk.node()?), Vec::new())),
        Key::Delete => desk.remove(desk.node()?),
        Key::C => desk.toggle_correcting(),
        Key::Enter if desk.draft.is_correcting => desk.enter_path(!shift),
        Key::F => return Some(Wish::Flip),
        Key::V => return Some(Wish::SwitchView),
        Key::F1 => return Some(Wish::ToggleHelp),
        _ => {}
    }
    None
}

fn is_chord(modifiers: Modifiers) -> bool {
    modifiers.ctrl || modifiers.alt || modifiers.command
}

pub(super) fn action(keys: &Keys, key: Key, modifiers: Modifiers) -> Option<KeyAction> {
    keys.action(&key.name().parse().ok()?)
        .filter(|_| !is_chord(modifiers))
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
    let bound = |event: &Event| match *event {
        Event::Key {
            key,
            pressed: true,
            repeat: false,
            modifiers,
            ..
        } => action(keys, key, modifiers),
        _ => None,
    };
    let mut actions: Vec<_> =
        context.input(|input| input.events.iter().filter_map(bound).collect());
    // A piece's key is the clock's, unless it is for a move that is being entered or looked back at.
    if desk.draft.promoting.is_some() || !desk.place.live || !desk.can.is_live {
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
    use crate::ui::desk::{Abilities, Draft};
    use kibitz_ecs::settings::Settings;
    use kibitz_ecs::table::{GameState, ReplayCursor};

    /// Whether a key moves the cursor and whether it is the clock's, while a text field is or is
    /// not being typed in.
    fn acts(key: Key, typing: bool) -> (bool, bool) {
        let mut state = GameState::default();
        state.game.play("e2e4".parse().unwrap()).unwrap();
        let (mut draft, live) = (Draft::default(), ReplayCursor::default());
        let mut desk = Desk::new(&state, &live, Abilities::default(), &mut draft);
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
                    obey_keys(ui.ctx(), &mut desk, &keys);
                    let field = ui.text_edit_singleline(&mut String::new());
                    if typing {
                        field.request_focus();
                    }
                    actions.extend(bound_keys(ui.ctx(), was_typing, &keys, &mut desk));
                },
            );
            output.textures_delta.clear();
        }
        (desk.cursor.is_some(), !actions.is_empty())
    }

    #[test]
    fn a_key_is_the_windows_or_the_clocks_and_neither_while_typing() {
        for (key, effect) in [
            (Key::ArrowLeft, (true, false)),
            (Key::A, (true, false)),
            (Key::P, (false, true)),
            (Key::Space, (false, true)),
        ] {
            assert_eq!(acts(key, false), effect);
            assert_eq!(acts(key, true), (false, false));
        }
    }
}
