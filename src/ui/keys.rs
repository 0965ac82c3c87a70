//! The keyboard.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{Context, Event, Key, Modifiers, Popup};

use super::actions::UiAction;
use super::game_view::GameView;
use super::panel::{Panel, PanelContext};
use kibitz_ecs::settings::{KeyAction, Keys};
use kibitz_ecs::table::{KeyPressed, promoted_piece};
use kibitz_game::{Annotation, Start};

pub(super) fn handle_shortcuts(mut context: PanelContext, mut actions: MessageWriter<UiAction>) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    let no_keys = Keys::default();
    let bound = match panel.queries.live() {
        Some(_) => &panel.queries.settings.keys,
        None => &no_keys,
    };
    actions.write_batch(apply_shortcuts(panel.ui.ctx(), &mut panel.view, bound));
}

pub(super) fn send_clock_keys(mut context: PanelContext, mut presses: MessageWriter<KeyPressed>) {
    let was_typing = context.frame.was_typing;
    let Some(Panel {
        ui,
        mut view,
        queries,
        ..
    }) = context.panel()
    else {
        return;
    };
    for action in bound_keys(ui.ctx(), was_typing, &queries.settings.keys, &mut view) {
        let table = queries.live().map(|live| live.entity);
        presses.write_batch(table.map(|table| KeyPressed { table, action }));
        ui.ctx().request_repaint();
    }
}

/// Applies the window's shortcuts, unless a text field, a menu or a dialog has the keyboard. Keys
/// in `bound` belong to the clock and are skipped. Call it before the panels, which may close a
/// dialog on the same key.
fn apply_shortcuts(context: &Context, view: &mut GameView, bound: &Keys) -> Vec<UiAction> {
    let in_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    let mut actions = Vec::new();
    if context.text_edit_focused() || Popup::is_any_open(context) || in_dialog {
        return actions;
    }
    let events = context.input(|input| input.events.clone());
    for (index, event) in events.into_iter().enumerate() {
        match event {
            // A slow frame can bring a click on a text field together with what was then typed.
            Event::PointerButton { pressed: true, .. } => break,
            // Match these by text, since their keys differ between keyboard layouts.
            Event::Text(text) => match text.as_str() {
                "?" => actions.push(UiAction::ShowHelp),
                "+" | "=" => view.memory.playback.change_pace(1),
                "-" => view.memory.playback.change_pace(-1),
                "[" => go_to_start_of(view, view.place.number - 1),
                "]" => go_to_start_of(view, view.place.number + 1),
                _ => {}
            },
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if action(bound, key, modifiers).is_none() => {
                actions.extend(apply_shortcut(context, view, key, modifiers));
            }
            _ => {}
        }
        if view.memory.wants_to_comment {
            // The comment field gets only the text that was typed after this key.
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
    actions
}

fn go_to_start_of(view: &mut GameView, game: usize) {
    if view.state.numbered(game).is_some() {
        view.go_to_game(game);
        view.go_to_ply(0);
    }
}

fn apply_shortcut(
    context: &Context,
    view: &mut GameView,
    key: Key,
    modifiers: Modifiers,
) -> Option<UiAction> {
    let shift = modifiers.shift;
    match key {
        Key::C if modifiers.command && shift => {
            context.copy_text(view.state.whole(view.place.number).to_pgn());
            return Some(UiAction::Notify("The game is copied, as PGN"));
        }
        Key::C if modifiers.command => {
            context.copy_text(Start::new(view.place.position().clone()).to_string());
            return Some(UiAction::Notify("The position is copied, as a FEN"));
        }
        Key::V if modifiers.command => return Some(UiAction::Paste),
        Key::O if modifiers.command => return Some(UiAction::OpenFile),
        Key::Z if modifiers.command => view.undo(),
        _ if is_chord(modifiers) => {}
        Key::ArrowLeft | Key::K if shift => view.leave_variation(),
        Key::ArrowRight | Key::J if shift => view.enter_variation(),
        Key::ArrowUp | Key::ArrowDown if shift => view.switch_variation(key == Key::ArrowDown),
        Key::ArrowLeft | Key::K => view.step(false),
        Key::ArrowRight | Key::J => view.step(true),
        Key::Home | Key::ArrowUp => view.go_to_ply(0),
        Key::End | Key::ArrowDown => view.go_to_ply(view.place.end()),
        Key::Escape if view.memory.picked.is_some() || view.memory.promoting.is_some() => {
            (view.memory.picked, view.memory.promoting) = (None, None);
        }
        Key::Escape if !view.place.path.is_empty() => view.go_to_ply(view.place.ply),
        Key::Escape | Key::L => view.return_to_live(),
        Key::A | Key::Space => view.toggle_playback(context.input(|input| input.time)),
        Key::U => view.jump_among(&view.unsure(), !shift),
        Key::M => view.jump_among(&view.mistakes(), !shift),
        Key::T => view.memory.wants_to_comment = view.node().is_some(),
        Key::X => view.annotate(Annotation::Shapes(view.tree.line(view.node()?), Vec::new())),
        Key::Delete => view.remove(view.node()?),
        Key::C => view.toggle_correcting(),
        Key::Enter if view.memory.is_correcting => view.enter_path(!shift),
        Key::F => return Some(UiAction::Flip),
        Key::V => return Some(UiAction::SwitchView),
        Key::S => return Some(UiAction::ToggleSpeech),
        Key::F1 => return Some(UiAction::ShowHelp),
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

/// The clock's keys that were pressed in this frame. Call it after the panels, with whether a text
/// field had the focus before them. They work while a menu is open, since the game goes on.
fn bound_keys(
    context: &Context,
    was_typing: bool,
    keys: &Keys,
    view: &mut GameView,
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
    // Q, R, B and N go to the clock, unless the user is entering a move or viewing an earlier one.
    if view.memory.promoting.is_some() || !view.place.live || !view.can.is_live {
        actions.retain(|action| {
            promoted_piece(*action)
                .map(|role| view.promote(role))
                .is_none()
        });
    }
    actions
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::RawInput;

    use super::*;
    use crate::ui::game_view::{Capabilities, ViewMemory};
    use kibitz_ecs::settings::Settings;
    use kibitz_ecs::table::{GameState, ReplayCursor};

    /// Whether a key moves the cursor and whether it is the clock's, while a text field is or is
    /// not being typed in.
    fn acts(key: Key, typing: bool) -> (bool, bool) {
        let mut state = GameState::default();
        state.game.play("e2e4".parse().unwrap()).unwrap();
        let (mut memory, live) = (ViewMemory::default(), ReplayCursor::default());
        let mut view = GameView::new(&state, &live, Capabilities::default(), &mut memory);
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
                    apply_shortcuts(ui.ctx(), &mut view, &keys);
                    let field = ui.text_edit_singleline(&mut String::new());
                    if typing {
                        field.request_focus();
                    }
                    actions.extend(bound_keys(ui.ctx(), was_typing, &keys, &mut view));
                },
            );
            output.textures_delta.clear();
        }
        (view.memory.cursor.is_some(), !actions.is_empty())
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
