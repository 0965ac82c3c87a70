//! What the player is to do next, and the buttons of a game against an opponent.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Label, RichText, Sense, Ui};
use shakmaty::Board;
use shakmaty::san::SanPlus;

use crate::ui::actions::send;
use crate::ui::advice::AskForHint;
use crate::ui::theme;
use kibitz_board::Diagram;
use kibitz_ecs::settings::{AdviceMode, Settings, Theme};
use kibitz_ecs::table::{
    BoardMatch, GameCommand, GameState, MatchCommand, MatchRequest, MendCause, Prompt, Style,
};
use kibitz_game::Ending;
use kibitz_hall::lichess::{Answer, Lichess, LichessCommand, Link, Offer, SessionView};
use kibitz_tracker::tracking::Correction;

/// The side of the diagram of a position that is to be set up, in points.
const DIAGRAM_SIDE: f32 = 200.0;

#[derive(SystemParam)]
pub(in crate::ui) struct MatchPanel<'w, 's> {
    tables: Query<'w, 's, (&'static BoardMatch, &'static GameState)>,
    lichess: Res<'w, Lichess>,
    settings: Res<'w, Settings>,
    theme: Res<'w, Theme>,
    commands: Commands<'w, 's>,
}

impl MatchPanel<'_, '_> {
    /// `None` if the table has no match.
    pub fn is_online(&self, table: Entity) -> Option<bool> {
        Some(self.tables.get(table).ok()?.0.is_online())
    }

    pub fn ui(&mut self, ui: &mut Ui, table: Entity) {
        let commands = &mut self.commands;
        if let Some(view) = self.lichess.view() {
            for offer in view.offers() {
                offer_ui(ui, offer, commands);
            }
            if let Link::Interrupted(why) = &view.link {
                let words = format!("Lichess does not answer ({why}). Kibitz keeps trying.");
                theme::notice_ui(ui, theme::colours(ui).wrong, &words);
            }
        }
        let Ok((board_match, state)) = self.tables.get(table) else {
            return;
        };
        let mut request = prompt_ui(ui, board_match.prompt(), &self.theme);
        ui.horizontal_wrapped(|ui| {
            if board_match.is_online() {
                request = online_buttons_ui(ui, self.lichess.view(), commands).or(request);
                return;
            }
            let mut button =
                |name, is_possible| ui.add_enabled(is_possible, Button::new(name)).clicked();
            let is_on = state.game.ending.is_none();
            let may_advise = self.settings.advice != AdviceMode::Never;
            let wants_hint = button(
                "Hint",
                may_advise && *board_match.prompt() == Prompt::YourMove,
            );
            let is_declared = state
                .game
                .ending
                .is_some_and(|it| !it.reason.is_automatic());
            if button(
                "Take back",
                !is_declared && board_match.before_own_move().is_some(),
            ) {
                request = Some(MatchRequest::TakeBack);
            }
            let resigns = button("Resign", is_on && !state.game.plies.is_empty());
            if button("Leave", true) {
                request = Some(MatchRequest::Leave);
            }
            if wants_hint {
                send(commands, ui, AskForHint);
            }
            if resigns {
                let (game, correction) = (
                    state.number(),
                    Correction::End(Ending::resignation(board_match.user())),
                );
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
        });
        if let Some(request) = request {
            send(commands, ui, MatchCommand(table, request));
        }
        ui.separator();
    }
}

fn card_ui<T>(ui: &mut Ui, tint: egui::Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let fill = theme::colours(ui).panel.lerp_to_gamma(tint, 0.2);
    let frame = egui::Frame::new()
        .fill(fill)
        .corner_radius(8)
        .inner_margin(10);
    let card = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    card.inner
}

fn prompt_ui(ui: &mut Ui, prompt: &Prompt, look: &Theme) -> Option<MatchRequest> {
    let (colours, wording) = (
        theme::colours(ui),
        prompt.wording(Style::Written, &Default::default()),
    );
    let tint = match prompt {
        Prompt::Reply(..) => colours.sure,
        Prompt::Confirm(_) | Prompt::SetUp(_) => colours.unsure,
        Prompt::Mend(..) => colours.wrong,
        _ => colours.faint,
    };
    card_ui(ui, tint, |ui| {
        ui.add(Label::new(RichText::new(wording.title).heading()).wrap());
        // Even an empty line takes its room, so that the buttons under it stay in place.
        ui.add(Label::new(wording.detail).wrap());
        let mut request = None;
        match prompt {
            Prompt::SetUp(Some(position)) => {
                diagram_ui(ui, shakmaty::Position::board(position), look)
            }
            Prompt::Confirm(question) => drop(ui.horizontal_wrapped(|ui| {
                let name = |legal| SanPlus::from_move(question.before.clone(), legal);
                if ui
                    .add(theme::main_button(format!("Send {}", name(question.read))))
                    .clicked()
                {
                    request = Some(MatchRequest::Confirm(None));
                }
                for &other in &question.others {
                    if ui.button(format!("Send {}", name(other))).clicked() {
                        request = Some(MatchRequest::Confirm(Some(other)));
                    }
                }
            })),
            Prompt::Mend(MendCause::OtherPosition, plan) => diagram_ui(ui, &plan.target, look),
            _ => {}
        }
        if matches!(prompt, Prompt::Mend(..) | Prompt::Reply(..)) {
            let button = ui.small_button("It stands so already");
            if button
                .on_hover_text("For when the camera does not see it")
                .clicked()
            {
                request = Some(MatchRequest::TrustBoard);
            }
        }
        request
    })
}

fn diagram_ui(ui: &mut Ui, board: &Board, look: &Theme) {
    let (place, _) = ui.allocate_exact_size(egui::Vec2::splat(DIAGRAM_SIDE), Sense::hover());
    let mut diagram = Diagram::default();
    (diagram.board, diagram.coordinates) = (board.clone(), true);
    diagram.paint(ui.painter(), place, look);
}

fn online_buttons_ui(
    ui: &mut Ui,
    view: Option<&SessionView>,
    commands: &mut Commands,
) -> Option<MatchRequest> {
    let Some(game) = view.and_then(SessionView::game_in_play) else {
        return ui.button("Leave").clicked().then_some(MatchRequest::Leave);
    };
    let mut answer = None;
    let offers = [
        ("Offer a draw", game.offers_draw, Answer::Draw(true)),
        ("Take back", game.asks_takeback, Answer::Takeback(true)),
    ];
    for (name, is_open, then) in offers {
        let button = ui.add_enabled(!game.can_abort() && !is_open[game.user], Button::new(name));
        answer = button.clicked().then_some(then).or(answer);
    }
    let (name, then) = if game.can_abort() {
        ("Abort", Answer::Abort)
    } else {
        ("Resign", Answer::Resign)
    };
    // It cannot be undone, so it takes a second click.
    theme::menu(&ui.button(format!("{name}…"))).show(|ui| {
        if ui.button(format!("{name} the game")).clicked() {
            answer = Some(then);
        }
    });
    if let Some(answer) = answer {
        send(commands, ui, LichessCommand::Answer(answer));
    }
    None
}

pub(super) fn offer_ui(ui: &mut Ui, offer: Offer, commands: &mut Commands) {
    card_ui(ui, theme::colours(ui).accent, |ui| {
        ui.add(Label::new(&offer.words).wrap());
        ui.horizontal(|ui| {
            if ui.add(theme::main_button("Accept")).clicked() {
                send(commands, ui, LichessCommand::Answer(offer.yes));
            }
            if let Some(no) = offer.no.filter(|_| ui.button("Decline").clicked()) {
                send(commands, ui, LichessCommand::Answer(no));
            }
        });
    });
}
