//! The middle of the window when it shows another page than the board.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::desk::Desk;
use super::exports::Exports;
use super::inspector::Inspector;
use super::layout::{Requests, Sights, TablePartsItem};
use super::library::{LibraryPage, LibraryRequest};
use super::pages::{Page, tabs_ui};
use super::scoresheet::scoresheet_ui;
use super::setup::{SetupPage, Watched};
use super::theme;
use crate::feed::OpenSource;
use crate::table::{
    ChangeSetup, CommandRefused, Errand, GameCommand, GameState, MoveCursor, OpenSavedGame,
    ReplayCursor, RunErrand, SeenBy, SetTags, Table,
};

/// The table of a saved game that was opened. Its number puts it in front of the camera's table,
/// which goes on behind it.
#[derive(Component)]
#[require(Table { board: 0 })]
pub(super) struct Reopened;

/// Goes back to the camera when a saved game could not be opened.
pub(super) fn close_unopened(
    mut refusals: MessageReader<CommandRefused>,
    tables: Query<&GameState, With<Reopened>>,
    mut commands: Commands,
) {
    for CommandRefused { table, .. } in refusals.read() {
        if tables.get(*table).is_ok_and(|state| state.id.is_empty()) {
            commands.entity(*table).try_despawn();
        }
    }
}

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

    pub fn tabs_ui(&mut self, ui: &mut Ui) {
        if tabs_ui(ui, &mut self.page, &Page::NAMES) {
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
            (Page::Board, _) => {}
            (Page::Scoresheet, _) => {
                let (game, ply) = (desk.place.game, desk.place.ply);
                theme::bare(egui::Panel::bottom("exports")).show(ui, |ui| {
                    ui.add_space(8.0);
                    if self.exports.ui(ui, (game, ply), settings, waker) {
                        let errand = Errand::Lichess(game.clone().into());
                        requests.errands.write(RunErrand(table, errand));
                    }
                });
                scoresheet_ui(ui, game);
            }
            (Page::Library, _) => {
                // The table of a saved game keeps its journal to itself.
                requests.close_saved_game(sights);
                let folder = sights.folder.0.as_deref();
                if let Some(request) = self.library.ui(ui, folder, live.state, waker) {
                    self.obey(request, table, requests);
                }
            }
            (Page::Inspector, Some((watched, _))) => self.inspector.ui(ui, &watched),
            (Page::SetUp, Some((watched, source))) => {
                if let Some(origin) = self.setup.ui(ui, &watched) {
                    requests.sources.write(OpenSource { source, origin });
                    requests.close_saved_game(sights);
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

    fn obey(&mut self, request: LibraryRequest, table: Entity, requests: &mut Requests) {
        match request {
            LibraryRequest::Open(journal) => {
                self.page = Page::Board;
                requests.open_saved_game(journal);
            }
            LibraryRequest::Show(game) => {
                self.page = Page::Board;
                let to = ReplayCursor::at(game, usize::MAX);
                requests.cursors.write(MoveCursor { table, to });
            }
            LibraryRequest::Edit(game, tags, correction) => {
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

impl Sights<'_, '_> {
    /// What is seen of a table that has a camera, and that camera.
    pub fn watched<'a>(&'a self, table: &'a TablePartsItem) -> Option<(Watched<'a>, Entity)> {
        let &SeenBy(source) = table.seen_by?;
        let (feed, newest) = self.sources.get(source).ok()?;
        let watched = Watched {
            setup: table.setup?,
            state: table.state,
            feed,
            picture: newest.0.as_ref().map(|frame| &frame.picture),
            grid: table.corners.and_then(|corners| corners.0),
            inspection: table.inspected.and_then(|seen| seen.0.as_deref()),
            settings: &self.settings,
            waker: &self.waker,
        };
        Some((watched, source))
    }
}

impl Requests<'_, '_> {
    fn open_saved_game(&mut self, journal: PathBuf) {
        let table = self.world.spawn(Reopened).id();
        self.saved_games.write(OpenSavedGame { table, journal });
    }

    pub fn close_saved_game(&mut self, sights: &Sights) {
        for table in &sights.reopened {
            self.world.entity(table).try_despawn();
        }
    }
}
