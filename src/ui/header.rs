//! Above the board: how the game stands, the way back to it, and the warnings.

use bevy_egui::egui::{self, Align, Color32, Label, Layout, RichText, Ui, vec2};

use super::desk::Desk;
use super::keys::Wish;
use super::setup::Watched;
use super::{theme, words};
use kibitz_ecs::table::{GameState, SavingFault};
use kibitz_tracker::tracking::Status;

/// What is done in the header's first row, besides looking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HeaderClick {
    Wish(Wish),
    ResetView,
    /// Closes what was opened.
    Close,
}

/// `way_back` names the button that closes what was opened, if there is to be one.
pub(super) fn header_ui(
    ui: &mut Ui,
    desk: &mut Desk,
    is_flat: bool,
    way_back: Option<&str>,
) -> Option<HeaderClick> {
    let mut click = None;
    let row = vec2(ui.available_width(), 30.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let other_view = if is_flat { "3D" } else { "2D" };
        for (name, hint, then) in [
            ("?", "The keys (?)", HeaderClick::Wish(Wish::ToggleHelp)),
            (
                other_view,
                "The other board (V)",
                HeaderClick::Wish(Wish::SwitchView),
            ),
            (
                "Flip",
                "Look from the other side (F)",
                HeaderClick::Wish(Wish::Flip),
            ),
            ("⟲", "Reset the view", HeaderClick::ResetView),
        ] {
            let is_of_use = !(is_flat && then == HeaderClick::ResetView);
            if is_of_use && ui.button(name).on_hover_text(hint).clicked() {
                click = Some(then);
            }
        }
        if way_back.is_some_and(|name| ui.button(name).clicked()) {
            click = Some(HeaderClick::Close);
        }
        if desk.can.is_live && !desk.place.live {
            badge_ui(ui, desk);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let title = if desk.can.is_live {
                lamp_ui(ui, desk.state)
            } else {
                words::players(desk.place.game)
            };
            ui.add(Label::new(RichText::new(title).heading()).truncate());
        });
    });
    click
}

/// Gives the words that go with it.
fn lamp_ui(ui: &mut Ui, state: &GameState) -> String {
    let colours = theme::colours(ui);
    let lamp = match state.status {
        _ if state.is_out_of_step() => colours.wrong,
        Status::WhiteToMove => Color32::WHITE,
        Status::BlackToMove => Color32::BLACK,
        Status::Ended(_) => colours.sure,
        _ => colours.unsure,
    };
    let (_, place) = ui.allocate_space(vec2(20.0, 28.0));
    ui.painter()
        .circle(place.center(), 7.0, lamp, (1.0, colours.faint));
    match state.status {
        Status::Ended(_) if state.is_out_of_step() => format!("Out of step · {}", state.status),
        _ => state.status.to_string(),
    }
}

/// Counts the moves that were played meanwhile, and leads back to them.
fn badge_ui(ui: &mut Ui, desk: &mut Desk) {
    let button = match desk.new_moves() {
        0 => theme::main_button("Back to live"),
        count => {
            let colours = theme::colours(ui);
            let text = RichText::new(format!("{} ⏭", words::count(count, "new move")));
            egui::Button::new(text.color(colours.well)).fill(colours.unsure)
        }
    };
    if ui.add(button).on_hover_text("Back to live (L)").clicked() {
        desk.return_to_live();
    }
}

/// What must be seen on every page, for as long as it lasts.
pub(super) fn warnings_ui(ui: &mut Ui, fault: Option<&SavingFault>, table: Option<Watched>) {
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

/// The window's title, which tells from behind other windows where the game has got to.
pub(super) fn window_title(desk: &Desk) -> String {
    let place = &desk.place;
    let fork = &place.positions[place.ply];
    let position = match place.game.plies[..place.ply].last() {
        _ if !place.path.is_empty() => format!("trying {}", words::line(fork, &place.path)),
        Some(last) => format!(
            "after {}",
            words::line(&place.positions[place.ply - 1], &[last.uci])
        ),
        None => "at the start".to_owned(),
    };
    let news = Some(desk.new_moves()).filter(|&count| desk.can.is_live && count > 0);
    let parts = [
        (!desk.can.is_live).then(|| words::players(place.game)),
        desk.draft.is_correcting.then(|| "correcting".to_owned()),
        (!desk.can.is_live || !place.live).then_some(position),
        news.map(|count| words::count(count, "new move")),
    ];
    match Vec::from_iter(parts.into_iter().flatten()).join(", ") {
        parts if parts.is_empty() => "Kibitz".to_owned(),
        parts => format!("Kibitz: {parts}"),
    }
}
