//! What the engine says, as widgets that any screen can place, and the key that shows and hides them.

mod arrow;
mod bar;
mod graph;
mod lines;
mod panel;
mod play;
mod retry;
mod review;
mod visibility;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContext;

pub(super) use bar::bar_ui;
pub(super) use graph::{MIN_PLIES, paint_graph};
pub(super) use panel::AdvicePanel;
pub(super) use play::level_ui;
pub(super) use visibility::AskForHint;

use self::visibility::{
    RevealedGame, StepAdvice, give_hints, hide_advice_from_player, step_advice,
};
use super::job::Job;
use kibitz_board::BoardSet;
use kibitz_ecs::feed::PluginSet;
use kibitz_ecs::settings::{AdviceMode, Settings};
use kibitz_ecs::table::{Advice, KibitzSet, ToggleAdvice, Waker};
use kibitz_engine::Opening;
use kibitz_shell::KeyGuard;

/// The systems that draw advice on the board.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct AdviceDrawing;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RevealedGame>()
        .add_message::<StepAdvice>()
        .add_message::<AskForHint>()
        .add_systems(Startup, (show_advice, load_opening_names))
        .add_systems(
            Update,
            (hide_advice_from_player, step_advice, give_hints)
                .chain()
                .in_set(PluginSet::WindowInput),
        )
        .add_systems(
            Update,
            (arrow::draw_best_move, play::face_user_side)
                .in_set(KibitzSet::Present)
                .in_set(AdviceDrawing)
                .before(BoardSet::Choose),
        )
        .add_systems(Last, step_on_key);
}

fn show_advice(settings: Res<Settings>, mut advice: ResMut<Advice>) {
    advice.is_shown = settings.advice == AdviceMode::Shown;
}

/// The first look-up reads the whole list, which no frame should wait for.
fn load_opening_names(waker: Res<Waker>) {
    Job::start(&waker, || Opening::of(&[default()]).is_some());
}

/// Runs after the panels: one slow frame may hold both a click on a text field and the typed text.
fn step_on_key(
    (mut presses, held): (MessageReader<KeyboardInput>, Res<ButtonInput<Key>>),
    mut contexts: Query<&mut EguiContext>,
    mut was_typing: Local<bool>,
    (mut steps, mut toggles): (MessageWriter<StepAdvice>, MessageWriter<ToggleAdvice>),
    operators: Query<(), With<PrimaryWindow>>,
    (waker, guard): (Res<Waker>, KeyGuard),
) {
    let is_typing = contexts
        .iter_mut()
        .any(|mut context| context.get_mut().text_edit_focused());
    let is_for_us = !(std::mem::replace(&mut *was_typing, is_typing)
        || is_typing
        || held.any_pressed([Key::Control, Key::Alt, Key::Super]));
    for press in presses.read().filter(|p| p.state.is_pressed() && !p.repeat) {
        if is_for_us
            && guard.admits(press.window)
            && matches!(&press.logical_key, Key::Character(key) if key.eq_ignore_ascii_case("h"))
        {
            // A public screen never shows lines, so there the key only toggles the score.
            if operators.contains(press.window) {
                steps.write(StepAdvice);
            } else {
                toggles.write(ToggleAdvice);
            }
            waker.wake();
        }
    }
}
