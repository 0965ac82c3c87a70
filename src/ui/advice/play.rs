//! Beginning, steering and leaving a game with the engine.

use bevy::prelude::*;
use bevy_egui::egui::{Button, PopupCloseBehavior, Ui};
use shakmaty::{Chess, Color, Position};

use crate::ui::actions::{UiAction, send};
use crate::ui::theme;
use kibitz_board::ChangeView;
use kibitz_ecs::settings::EngineSettings;
use kibitz_ecs::table::{GameCommand, GameState, Opponent, PlayEngine, PlayOnBoard, SelectTable};
use kibitz_engine::Level;
use kibitz_game::{Ending, Start};
use kibitz_tracker::tracking::Correction;

const SIDES: [(&str, Color); 2] = [("As White", Color::White), ("As Black", Color::Black)];

pub(in crate::ui) fn level_ui(ui: &mut Ui, chosen: &mut Level) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for level in Level::all() {
            ui.selectable_value(chosen, level, level.to_string());
        }
    });
}

/// What has been chosen in the menu.
pub(super) struct PlayMenu {
    level: Level,
    uses_own_engine: bool,
    starts_here: bool,
}

impl Default for PlayMenu {
    fn default() -> Self {
        Self {
            level: Level::CASUAL,
            uses_own_engine: false,
            starts_here: false,
        }
    }
}

impl PlayMenu {
    /// A button whose menu begins a game. `camera` is the table of a real board, if there is one.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        (shown, camera): (&Chess, Option<Entity>),
        engine: &EngineSettings,
        commands: &mut Commands,
    ) {
        let button = ui
            .button("Play…")
            .on_hover_text("A game with an engine, or on Lichess");
        let menu = theme::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| {
            ui.label(theme::caption("The engine's level"));
            level_ui(ui, &mut self.level);
            ui.checkbox(
                &mut self.uses_own_engine,
                "Use the engine that gives advice",
            );
            let here = Some(Start::new(shown.clone()))
                .filter(|it| !it.is_usual() && !shown.is_game_over());
            if here.is_some() {
                ui.checkbox(&mut self.starts_here, "From the position shown");
            }
            let start = here.filter(|_| self.starts_here);
            let engine = self.uses_own_engine.then(|| engine.clone());
            if let Some(table) = camera {
                ui.label(theme::caption("On the real board"));
                if let Some(user) = sides_ui(ui) {
                    let mut request = PlayOnBoard::new(table, user);
                    (request.level, request.start) = (Some(self.level), start.clone());
                    request.engine.clone_from(&engine);
                    send(commands, ui, request);
                    send(commands, ui, SelectTable(table));
                }
                if ui.button("On Lichess…").clicked() {
                    send(commands, ui, UiAction::ShowLichess);
                    ui.close();
                }
            }
            ui.label(theme::caption("On the screen"));
            let user = sides_ui(ui);
            if ui.button("Watch it play itself").clicked() || user.is_some() {
                let mut request = PlayEngine::default();
                (request.user, request.start) = (user, start.unwrap_or_default());
                (request.level, request.engine) = (self.level, engine);
                send(commands, ui, request);
                ui.close();
            }
        });
    }
}

fn sides_ui(ui: &mut Ui) -> Option<Color> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (name, side) in SIDES {
            chosen = ui.button(name).clicked().then_some(side).or(chosen);
        }
    });
    chosen.inspect(|_| ui.close())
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
