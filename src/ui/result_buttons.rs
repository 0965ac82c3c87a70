//! The buttons under the clock that end a game: Resign, Draw and Claim the flag.

use bevy_egui::egui::{Response, Ui};
use shakmaty::Color;

use super::labels::key_names;
use super::theme::wide_button;
use kibitz_ecs::settings::{KeyAction, Keys};
use kibitz_ecs::table::GameClock;
use kibitz_game::{Ending, Game};
use kibitz_tracker::tracking::Correction;

/// Each Resign stands under its player's time. Once a result is given, one button clears it.
pub(super) fn result_buttons_ui(
    ui: &mut Ui,
    game: &Game,
    clock: &GameClock,
    keys: &Keys,
) -> Option<Correction> {
    if game.ending.is_some_and(|end| !end.reason.is_automatic()) {
        let button = wide_button(ui, true, "Clear the result", "The game goes on");
        return is_first_click(&button).then_some(Correction::SetResult(None));
    }
    let is_in_play = game.ending.is_none() && !game.plies.is_empty();
    let mut chosen = None;
    let mut offer = |ui: &mut Ui, name, what: &str, action, ending: Ending| {
        let hint = match key_names(keys, action).as_str() {
            "" => what.to_owned(),
            names => format!("{what} ({names})"),
        };
        if is_first_click(&wide_button(ui, is_in_play, name, &hint)) {
            chosen = Some(ending);
        }
    };
    ui.columns_const(|[left, middle, right]| {
        let [white, black] = [Color::White, Color::Black].map(Ending::resignation);
        let draw = Ending::AGREED_DRAW;
        offer(
            left,
            "Resign",
            "White resigns",
            KeyAction::WhiteResigns,
            white,
        );
        offer(
            middle,
            "Draw",
            "The players agree a draw",
            KeyAction::Draw,
            draw,
        );
        offer(
            right,
            "Resign",
            "Black resigns",
            KeyAction::BlackResigns,
            black,
        );
    });
    if let Some(claim) = clock.claim(game).filter(|_| is_in_play) {
        let what = claim.to_string();
        offer(ui, "Claim the flag", &what, KeyAction::ClaimFlag, claim);
    }
    chosen.map(Correction::End)
}

/// Ignores the second click of a double click, which would hit the button that replaced this one.
fn is_first_click(button: &Response) -> bool {
    button.clicked() && !button.double_clicked() && !button.triple_clicked()
}
