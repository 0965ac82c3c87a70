//! The dialog for logging in to Lichess and for finding a game there.

use bevy::prelude::{Commands, MessageReader, Res, ResMut, Resource};
use bevy_egui::egui::{self, Label, RichText, TextEdit, Ui};
use shakmaty::Color;

use super::panel::offer_ui;
use crate::ui::actions::send;
use crate::ui::advice::level_ui;
use crate::ui::panel::PanelContext;
use crate::ui::theme;
use kibitz_ecs::table::PlayerNotice;
use kibitz_engine::Level;
use kibitz_game::TimeControl;
use kibitz_hall::lichess::{
    GameRequest, Lichess, LichessCommand, Link, OnlineOpponent, SessionView,
};

const WIDTH: f32 = 420.0;
const COLOURS: [(Option<Color>, &str); 3] = [
    (None, "Either colour"),
    (Some(Color::White), "White"),
    (Some(Color::Black), "Black"),
];

#[derive(Resource)]
pub(in crate::ui) struct LichessDialog {
    is_open: bool,
    /// The game that was on when it was opened. Another closes it.
    game: Option<String>,
    token: String,
    clock: String,
    friend: String,
    colour: Option<Color>,
    is_rated: bool,
    level: Level,
    /// The last refusal, or news from Lichess.
    message: Option<String>,
}

impl Default for LichessDialog {
    fn default() -> Self {
        Self {
            is_open: false,
            game: None,
            token: String::new(),
            clock: "15+10".to_owned(),
            friend: String::new(),
            colour: None,
            is_rated: false,
            level: Level::CASUAL,
            message: None,
        }
    }
}

pub(in crate::ui) fn show_lichess_dialog(
    mut context: PanelContext,
    (mut dialog, lichess): (ResMut<LichessDialog>, Res<Lichess>),
    mut notices: MessageReader<PlayerNotice>,
    mut commands: Commands,
) {
    let game = lichess.view().and_then(SessionView::game_in_play);
    let game = game.map(|it| it.id.clone());
    let has_begun = game.is_some() && game != dialog.game;
    (dialog.game, dialog.is_open) = (game, dialog.is_open && !has_begun);
    let news = notices.read().last().map(|it| it.0.clone());
    let Some(panel) = context.panel().filter(|_| dialog.is_open) else {
        return;
    };
    dialog.message = news.or(dialog.message.take());
    let frame = theme::floating(panel.ui).inner_margin(18);
    let modal = egui::Modal::new("lichess".into())
        .frame(frame)
        .show(panel.ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            theme::title_row_ui(ui, RichText::new("Play on Lichess").heading(), |ui| {
                if ui.button("Close").clicked() {
                    ui.close();
                }
            });
            let command = match lichess.view().filter(|view| view.link != Link::Refused) {
                Some(view) => dialog.lobby_ui(ui, view, lichess.awaits_pieces(), &mut commands),
                None => dialog.login_ui(ui, lichess.login_page()),
            };
            if let Some(command) = command {
                dialog.message = None;
                send(&mut commands, ui, command);
            }
            if let Some(message) = &dialog.message {
                theme::notice_ui(ui, theme::colours(ui).unsure, message);
            }
        });
    dialog.is_open = !modal.should_close();
}

impl LichessDialog {
    pub fn open(&mut self) {
        (self.is_open, self.message) = (true, None);
    }

    fn login_ui(&mut self, ui: &mut Ui, page: Option<&str>) -> Option<LichessCommand> {
        let mut command = None;
        ui.add(Label::new("You move on the real board, and Kibitz sends the moves. It gives no advice while a game is on.").wrap());
        ui.horizontal(|ui| {
            if ui
                .add(theme::main_button("Log in with the browser"))
                .clicked()
            {
                command = Some(LichessCommand::LogIn);
            }
            if let Some(page) = page.filter(|_| ui.button("Copy the link").clicked()) {
                ui.ctx().copy_text(page.to_owned());
            }
        });
        ui.add_space(6.0);
        ui.weak("Or give a token with the scopes board:play and study:write:");
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.token)
                    .password(true)
                    .margin(6),
            );
            if ui
                .add_enabled(!self.token.trim().is_empty(), egui::Button::new("Use it"))
                .clicked()
            {
                command = Some(LichessCommand::UseToken(std::mem::take(&mut self.token)));
            }
        });
        command
    }

    fn lobby_ui(
        &mut self,
        ui: &mut Ui,
        view: &SessionView,
        awaits_pieces: bool,
        commands: &mut Commands,
    ) -> Option<LichessCommand> {
        let (mut command, game) = (None, view.game_in_play());
        let account = view
            .account
            .as_ref()
            .map(|name| format!("Logged in as {name}"));
        theme::title_row_ui(
            ui,
            RichText::new(account.unwrap_or("Connecting…".to_owned())).weak(),
            |ui| {
                if game.is_none() && ui.button("Log out").clicked() {
                    command = Some(LichessCommand::LogOut);
                }
            },
        );
        view.offers()
            .into_iter()
            .for_each(|offer| offer_ui(ui, offer, commands));
        let others = view
            .running
            .iter()
            .filter(|it| game.is_none_or(|own| own.id != it.id));
        for other in others.filter(|it| it.is_playable) {
            if ui
                .button(format!("Take up the game against {}", other.opponent))
                .clicked()
            {
                command = Some(LichessCommand::TakeUp(other.id.clone()));
            }
        }
        ui.separator();
        let waiting =
            awaits_pieces.then_some("Set up the pieces. The search begins once they stand.");
        match waiting.or(view.search.as_deref()) {
            Some(words) => {
                ui.add(Label::new(words).wrap());
                ui.button("Cancel")
                    .clicked()
                    .then_some(LichessCommand::Search(None))
                    .or(command)
            }
            None => self
                .request_ui(ui)
                .map(|it| LichessCommand::Search(Some(it)))
                .or(command),
        }
    }

    fn request_ui(&mut self, ui: &mut Ui) -> Option<GameRequest> {
        ui.horizontal(|ui| {
            theme::field_ui(ui, &mut self.clock, "15+10", 56.0);
            for (colour, name) in COLOURS {
                ui.selectable_value(&mut self.colour, colour, name);
            }
            ui.checkbox(&mut self.is_rated, "Rated");
        });
        ui.add_space(6.0);
        let mut opponent = ui
            .add(theme::main_button("Seek an opponent"))
            .clicked()
            .then_some(OnlineOpponent::Anyone);
        ui.horizontal(|ui| {
            if ui.button("Challenge").clicked() {
                opponent = Some(OnlineOpponent::Friend(self.friend.trim().to_owned()));
            }
            theme::field_ui(ui, &mut self.friend, "A friend's name", 180.0);
        });
        ui.horizontal(|ui| {
            if ui.button("Play the Lichess AI").clicked() {
                opponent = Some(OnlineOpponent::Ai(self.level));
            }
            level_ui(ui, &mut self.level);
        });
        let (opponent, control) = (opponent?, TimeControl::from_typed(&self.clock));
        let request = control
            .map_err(|error| error.to_string())
            .and_then(|control| {
                GameRequest::new(opponent, Some(&control), self.colour, self.is_rated)
                    .map_err(|error| error.to_string())
            });
        request.map_err(|refusal| self.message = Some(refusal)).ok()
    }
}
