//! The middle of the window when it shows another page than the board.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::desk::Desk;
use super::exports::Exports;
use super::inspector::Inspector;
use super::library::{LibraryPage, LibraryRequest};
use super::pages::{Page, tabs_ui};
use super::scoresheet::scoresheet_ui;
use super::setup::SetupPage;
use super::sights::{Requests, Sights, TablePartsItem};
use super::theme;
use kibitz_ecs::feed::OpenSource;
use kibitz_ecs::table::{
    AppAction, ChangeSetup, GameCommand, MoveCursor, ReplayCursor, RunAppAction, SelectTable,
    SetTags,
};

#[derive(Default)]
pub(super) struct Middle {
    pub page: Page,
    setup: SetupPage,
    inspector: Inspector,
    exports: Exports,
    library: LibraryPage,
}

impl Middle {
    pub fn show_sources(&mut self) {
        self.page = Page::SetUp;
        self.setup.show_sources();
    }

    pub fn toggle_setup(&mut self) {
        let is_open = self.page == Page::SetUp;
        self.page = if is_open { Page::Board } else { Page::SetUp };
    }

    pub fn tabs_ui(&mut self, ui: &mut Ui, has_camera: bool, is_hall: bool) {
        let is_of_use = |(page, _): &_| match page {
            Page::Inspector | Page::SetUp => has_camera,
            Page::Round => is_hall,
            _ => true,
        };
        let tabs = Vec::from_iter(Page::NAMES.into_iter().filter(is_of_use));
        if tabs_ui(ui, &mut self.page, &tabs) {
            self.library.refresh();
        }
    }

    /// `live` is the camera's table, and the desk that of the table shown.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        sights: &Sights,
        live: &TablePartsItem,
        desk: &mut Desk,
        requests: &mut Requests,
    ) {
        let (table, settings, waker) = (live.entity, &*sights.settings, &*sights.waker);
        match (self.page, sights.watched(live)) {
            (Page::Board | Page::Round, _) => {}
            (Page::Scoresheet, _) => {
                let (game, position) = (desk.place.game, desk.place.position());
                theme::bare(egui::Panel::bottom("exports")).show(ui, |ui| {
                    ui.add_space(8.0);
                    if self.exports.ui(ui, (game, position), settings, waker) {
                        let errand = AppAction::Lichess(game.clone().into());
                        requests.errands.write(RunAppAction(table, errand));
                    }
                });
                scoresheet_ui(ui, game);
            }
            (Page::Library, _) => {
                let states = Vec::from_iter(sights.tracked().iter().map(|parts| parts.state));
                let folder = sights.folder.0.as_deref();
                if let Some(request) = self.library.ui(ui, folder, &states, waker) {
                    self.obey(request, sights, requests);
                }
            }
            (Page::Inspector, Some((watched, _))) => self.inspector.ui(ui, &watched),
            (Page::SetUp, Some((watched, source))) => {
                if let Some(origin) = self.setup.ui(ui, &watched) {
                    requests.sources.write(OpenSource { source, origin });
                    requests.close_opened(sights);
                    desk.return_to_live();
                }
            }
            (_, None) => drop(ui.weak("This board has no camera.")),
        }
    }

    /// Call it in every frame, after the panels.
    pub fn send_setup(&mut self, context: &egui::Context, table: Entity, requests: &mut Requests) {
        if let Some(profile) = self.setup.finished_change(context) {
            requests.setups.write(ChangeSetup { table, profile });
            context.request_repaint();
        }
    }

    fn obey(&mut self, request: LibraryRequest, sights: &Sights, requests: &mut Requests) {
        let find = |id: &str| {
            let mut tables = sights.tracked().into_iter();
            tables.find_map(|parts| Some((parts.state.number_of(id)?, parts)))
        };
        match request {
            LibraryRequest::Open(journal) => {
                self.page = Page::Board;
                requests.opener.open(journal, &sights.waker);
            }
            LibraryRequest::Show(id) => {
                let Some((game, parts)) = find(&id) else {
                    return;
                };
                if parts.opened.is_none() {
                    requests.close_opened(sights);
                }
                self.page = Page::Board;
                let (table, to) = (parts.entity, ReplayCursor::at(game, 0));
                requests.cursors.write(MoveCursor { table, to });
                requests.world.write_message(SelectTable(table));
            }
            LibraryRequest::Edit(id, tags, correction) => {
                let Some((game, parts)) = find(&id) else {
                    return;
                };
                let table = parts.entity;
                let command = |correction| GameCommand {
                    table,
                    game,
                    correction,
                };
                requests.commands.write_batch(correction.map(command));
                let game = Some(game);
                requests.tags.write(SetTags { table, game, tags });
            }
        }
    }
}
