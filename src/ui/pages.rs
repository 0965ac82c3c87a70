//! The pages that share the middle of the window.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use kibitz_ecs::table::SetUpRequested;

#[derive(States, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Page {
    #[default]
    Board,
    Scoresheet,
    Inspector,
    Library,
    SetUp,
    Round,
}

impl Page {
    pub const NAMES: [(Self, &str); 6] = [
        (Self::Board, "Board"),
        (Self::Scoresheet, "Scoresheet"),
        (Self::Inspector, "Inspector"),
        (Self::Library, "Library"),
        (Self::SetUp, "Set-up"),
        (Self::Round, "Round"),
    ];
}

pub(super) fn toggle_setup(
    mut requests: MessageReader<SetUpRequested>,
    page: Res<State<Page>>,
    mut next_page: ResMut<NextState<Page>>,
) {
    let mut is_open = *page == Page::SetUp;
    for _ in requests.read() {
        is_open = !is_open;
        next_page.set(if is_open { Page::SetUp } else { Page::Board });
    }
}

/// A row of tabs. Returns whether one was clicked.
pub(super) fn tabs_ui<T: Copy + PartialEq>(ui: &mut Ui, open: &mut T, tabs: &[(T, &str)]) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = (ui.available_width() / 60.0).min(10.0);
        let clicks = tabs.iter().filter(|(tab, name)| {
            let button = egui::Button::selectable(open == tab, *name);
            let is_clicked = ui.add(button).clicked();
            if is_clicked {
                *open = *tab;
            }
            is_clicked
        });
        clicks.count() > 0
    });
    row.inner
}
