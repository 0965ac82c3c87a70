//! The top panel: the game's status, the tabs of the pages, and warnings.

use bevy::prelude::{MessageWriter, NextState, Res, ResMut, State};
use bevy_egui::egui::{self, Align, Color32, Label, Layout, RichText, Ui, vec2};
use shakmaty::Position;

use super::actions::UiAction;
use super::board_panel::BoardViewing;
use super::game_view::GameView;
use super::opened::DocumentLoader;
use super::pages::{Page, tabs_ui};
use super::panel::{Panel, PanelContext};
use super::setup::CameraTable;
use super::{labels, theme};
use kibitz_ecs::table::{GameState, Place, SavingFault, Speech};
use kibitz_game::Ending;
use kibitz_hall::hall::{Round, RoundStage};
use kibitz_tracker::tracking::Status;

pub(super) fn show_header(
    mut context: PanelContext,
    (board, round, loader): (BoardViewing, Res<Round>, Res<DocumentLoader>),
    (page, mut next_page): (Res<State<Page>>, ResMut<NextState<Page>>),
    speech: Res<Speech>,
    mut actions: MessageWriter<UiAction>,
) {
    let Some(Panel {
        ui,
        mut view,
        queries,
        table,
        live,
    }) = context.panel()
    else {
        return;
    };
    let camera = queries.camera(&live);
    let has_camera = live.opened.is_none() && camera.is_some();
    let can_close = table.opened.is_some() && queries.tables.iter().count() > 1;
    let close_label = if has_camera {
        "Back to the camera"
    } else {
        "Close"
    };
    let boards = queries.tables.iter().filter(|data| data.table.board > 0);
    let is_hall = round.stage != RoundStage::Free || boards.count() > 1;
    let mut tabs = Page::NAMES.to_vec();
    tabs.retain(|(page, _)| match page {
        Page::Inspector | Page::SetUp => has_camera,
        Page::Round => is_hall,
        _ => true,
    });
    let top = egui::Panel::top("status").frame(theme::panel(ui));
    top.resizable(false).show(ui, |ui| {
        let close_label = can_close.then_some(close_label);
        actions.write_batch(status_row_ui(
            ui,
            &mut view,
            (board.is_flat(), speech.is_on),
            close_label,
        ));
        let mut open = *page.get();
        if tabs_ui(ui, &mut open, &tabs) {
            next_page.set(open);
        }
        warnings_ui(ui, live.fault.or(table.fault), camera);
        if loader.is_busy() {
            ui.weak("Opening…");
        }
    });
}

/// With a `close_label` it has a button that closes what was opened.
fn status_row_ui(
    ui: &mut Ui,
    view: &mut GameView,
    (is_flat, is_speaking): (bool, bool),
    close_label: Option<&str>,
) -> Option<UiAction> {
    let mut click = None;
    let row = vec2(ui.available_width(), 30.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let other_view = if is_flat { "3D" } else { "2D" };
        for (name, hint, then) in [
            ("?", "The keys (?)", UiAction::ShowHelp),
            (other_view, "The other board (V)", UiAction::SwitchView),
            ("Flip", "Look from the other side (F)", UiAction::Flip),
            ("⟲", "Reset the view", UiAction::ResetView),
            ("🔊", "Say the moves aloud (S)", UiAction::ToggleSpeech),
            ("🗁", "Open games or a video (Ctrl+O)", UiAction::OpenFile),
        ] {
            let is_useful = !(is_flat && then == UiAction::ResetView);
            let button =
                egui::Button::new(name).selected(is_speaking && then == UiAction::ToggleSpeech);
            if is_useful && ui.add(button).on_hover_text(hint).clicked() {
                click = Some(then);
            }
        }
        if close_label.is_some_and(|name| ui.button(name).clicked()) {
            click = Some(UiAction::CloseOpened);
        }
        if view.can.is_live && !view.place.live {
            badge_ui(ui, view);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let title = if view.can.is_live && !view.place.live {
                headline_of(&view.place)
            } else if view.can.is_live {
                status_light_ui(ui, view.state)
            } else {
                labels::players(view.place.game)
            };
            ui.add(Label::new(RichText::new(title).heading()).truncate());
        });
    });
    click
}

/// The headline of a position that is not the live one.
fn headline_of(place: &Place) -> String {
    let turn = place.position().turn();
    let is_at_end = place.ply == place.end() && place.path.is_empty();
    let laws = Ending::by_the_laws(std::slice::from_ref(place.position()));
    let to_move = turn.fold_wb(Status::WhiteToMove, Status::BlackToMove);
    let ending = place.game.ending.filter(|_| is_at_end).or(laws);
    ending.map_or(to_move, Status::Ended).to_string()
}

/// Draws the status light, and returns the status as text.
fn status_light_ui(ui: &mut Ui, state: &GameState) -> String {
    let colours = theme::colours(ui);
    let light = match state.status {
        _ if state.is_out_of_step() => colours.wrong,
        Status::WhiteToMove => Color32::WHITE,
        Status::BlackToMove => Color32::BLACK,
        Status::Ended(_) => colours.sure,
        _ => colours.unsure,
    };
    let (_, place) = ui.allocate_space(vec2(20.0, 28.0));
    ui.painter()
        .circle(place.center(), 7.0, light, (1.0, colours.faint));
    match state.status {
        Status::Ended(_) if state.is_out_of_step() => format!("Out of step · {}", state.status),
        _ => state.status.to_string(),
    }
}

/// The button that returns to the live position, and counts the moves played meanwhile.
fn badge_ui(ui: &mut Ui, view: &mut GameView) {
    let button = match view.new_moves() {
        0 => theme::main_button("Back to live"),
        count => {
            let colours = theme::colours(ui);
            let text = RichText::new(format!("{} ⏭", labels::count(count, "new move")));
            egui::Button::new(text.color(colours.background)).fill(colours.unsure)
        }
    };
    if ui.add(button).on_hover_text("Back to live (L)").clicked() {
        view.return_to_live();
    }
}

/// Warnings that show on every page until their cause is gone.
fn warnings_ui(ui: &mut Ui, fault: Option<&SavingFault>, table: Option<CameraTable>) {
    let colours = theme::colours(ui);
    if let Some(SavingFault(Some(fault))) = fault {
        theme::notice_ui(ui, colours.wrong, &format!("Not saved yet: {fault}"));
    }
    let Some(table) = table else { return };
    if let Some(trouble) = table.setup.trouble() {
        theme::notice_ui(ui, colours.unsure, trouble);
    }
    if table.state.status == Status::AwaitingPieces && !table.setup.profile().start.is_usual() {
        let note = "The next game starts from another position than the usual one; see the set-up.";
        theme::notice_ui(ui, colours.unsure, note);
    }
}

/// The window's title. It shows the game's progress while other windows cover this one.
pub(super) fn window_title(view: &GameView) -> String {
    let place = &view.place;
    let fork = &place.positions[place.ply];
    let position = match place.game.plies[..place.ply].last() {
        _ if !place.path.is_empty() => format!("trying {}", labels::line(fork, &place.path)),
        Some(last) => format!(
            "after {}",
            labels::line(&place.positions[place.ply - 1], &[last.uci])
        ),
        None => "at the start".to_owned(),
    };
    let news = Some(view.new_moves()).filter(|&count| view.can.is_live && count > 0);
    let parts = [
        (!view.can.is_live).then(|| labels::players(place.game)),
        view.memory.is_correcting.then(|| "correcting".to_owned()),
        (!view.can.is_live || !place.live).then_some(position),
        news.map(|count| labels::count(count, "new move")),
    ];
    match Vec::from_iter(parts.into_iter().flatten()).join(", ") {
        parts if parts.is_empty() => "Kibitz".to_owned(),
        parts => format!("Kibitz: {parts}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_ecs::table::ReplayCursor;
    use kibitz_game::Game;

    #[test]
    fn the_headline_is_that_of_the_position_shown() {
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        game.ending = Some(Ending::AGREED_DRAW);
        let state = GameState::from_games([game, Game::default()]);
        let headlines = [0, 1].map(|ply| headline_of(&ReplayCursor::at(1, ply).place(&state)));
        assert_eq!(headlines, ["White to move", "Draw by agreement"]);
    }
}
