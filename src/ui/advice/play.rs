//! Beginning, steering and leaving a game with the engine.

use bevy::prelude::*;
use bevy_egui::egui::{Button, Ui};
use shakmaty::{Chess, Color, Position};

use super::panel::send;
use crate::ui::theme;
use kibitz_board::ChangeView;
use kibitz_ecs::table::{GameCommand, GameState, Opponent, PlayEngine};
use kibitz_game::{Ending, Start};
use kibitz_tracker::tracking::Correction;

const SIDES: [(&str, Option<Color>); 3] = [
    ("As White", Some(Color::White)),
    ("As Black", Some(Color::Black)),
    ("Watch it play itself", None),
];

/// A button whose menu begins a game, from the usual start or from the shown position.
pub(super) fn play_menu_ui(ui: &mut Ui, shown: &Chess, commands: &mut Commands) {
    let button = ui.button("Play…").on_hover_text("A game with the engine");
    theme::menu(&button).show(|ui| {
        let here =
            Some(Start::new(shown.clone())).filter(|s| !s.is_usual() && !shown.is_game_over());
        let starts = [
            ("Play the engine", Some(Start::default())),
            ("From this position", here),
        ];
        for (title, start) in starts {
            let Some(start) = start else { continue };
            ui.label(theme::caption(title));
            for (name, user) in SIDES {
                if ui.button(name).clicked() {
                    let start = start.clone();
                    let mut request = PlayEngine::default();
                    (request.user, request.start) = (user, start);
                    send(commands, ui, request);
                }
            }
        }
    });
}

/// What the user can do at the engine's table.
pub(super) fn game_buttons_ui(
    ui: &mut Ui,
    (table, state, opponent): (Entity, &GameState, &Opponent),
    can_leave: bool,
    commands: &mut Commands,
) {
    ui.horizontal(|ui| {
        let mut order = |ui: &mut Ui, name, is_possible, correction| {
            if ui.add_enabled(is_possible, Button::new(name)).clicked() {
                let game = state.number();
                send(
                    commands,
                    ui,
                    GameCommand {
                        table,
                        game,
                        correction,
                    },
                );
            }
        };
        if let Some(user) = opponent.user() {
            let engines_first = usize::from(state.game.start.position().turn() != user);
            order(
                ui,
                "Take back",
                state.game.plies.len() > engines_first,
                Correction::TakeBack,
            );
            order(
                ui,
                "Resign",
                state.game.ending.is_none(),
                Correction::End(Ending::resignation(user)),
            );
        }
        if can_leave
            && ui
                .button("Leave")
                .on_hover_text("The game is in the library")
                .clicked()
        {
            commands.entity(table).try_despawn();
            send(commands, ui, ChangeView::Face(Color::White));
        }
    });
}

pub(super) fn face_user_side(
    mut games: MessageReader<PlayEngine>,
    mut views: MessageWriter<ChangeView>,
) {
    views.write_batch(
        games
            .read()
            .filter_map(|game| game.user)
            .map(ChangeView::Face),
    );
}
