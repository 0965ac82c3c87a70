//! The library page: the saved games, to search, open, edit and delete.

mod entry;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::{Commands, NextState, ResMut, Resource};
use bevy_egui::egui::{self, Button, RichText, Ui, vec2};

use self::entry::{SavedGameChange, SavedGameEditor};
use super::job::Job;
use super::labels;
use super::opened::DocumentLoader;
use super::pages::Page;
use super::panel::{Panel, PanelContext};
use super::theme::{self, field_ui};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::table::{GameCommand, GameState, MoveCursor, ReplayCursor, SelectTable, SetTags};
use kibitz_game::{JournalError, Library, SavedGame, Search, sheet};
use kibitz_tracker::tracking::Correction;

const ROW_HEIGHT: f32 = 30.0;

/// What the library asks of the tables.
#[derive(Debug, PartialEq)]
enum LibraryRequest {
    /// Show the game in this journal.
    Open(PathBuf),
    /// Show the game with this id, which is on a table.
    Show(String),
    /// Change the tags, and perhaps the result, of such a game.
    Edit(String, Vec<(String, String)>, Option<Correction>),
}

#[derive(Resource, Default)]
pub(super) struct LibraryPage {
    library: Option<Arc<Library>>,
    /// Makes any requested change, and then reads the library from the disk.
    job: Job<(Library, Option<JournalError>)>,
    /// The tables' games when the disk was last read. `None` makes the page read it again.
    read_with: Option<Vec<GameState>>,
    search: Search,
    /// The games that the search finds, until it or the library changes.
    found: Option<(Search, Vec<SavedGame>)>,
    selected: Option<SavedGameEditor>,
    error: Option<JournalError>,
}

/// Makes the page read the disk again.
pub(super) fn refresh_library(mut library: ResMut<LibraryPage>) {
    (library.read_with, library.error) = (None, None);
}

pub(super) fn show_library(
    mut context: PanelContext,
    mut library: ResMut<LibraryPage>,
    mut page: ResMut<NextState<Page>>,
    mut loader: ResMut<DocumentLoader>,
    mut commands: Commands,
) {
    let Some(Panel { ui, queries, .. }) = context.panel() else {
        return;
    };
    let (tables, folder) = (queries.tracked(), queries.folder.0.as_deref());
    let states = Vec::from_iter(tables.iter().map(|table| table.state));
    let find = |id: &str| {
        let mut tables = tables.iter();
        tables.find_map(|table| Some((table.entity, table.state.number_of(id)?, table.opened)))
    };
    theme::page_ui(ui, |ui| {
        match library.ui(ui, folder, &states, &queries.waker) {
            None => {}
            Some(LibraryRequest::Open(journal)) => {
                page.set(Page::Board);
                loader.open(journal, &queries.waker);
            }
            Some(LibraryRequest::Show(id)) => {
                let Some((table, game, opened)) = find(&id) else {
                    return;
                };
                if opened.is_none() {
                    queries.close_opened(&mut commands);
                }
                page.set(Page::Board);
                let to = ReplayCursor::at(game, 0);
                commands.write_message(MoveCursor { table, to });
                commands.write_message(SelectTable(table));
            }
            Some(LibraryRequest::Edit(id, tags, correction)) => {
                let Some((table, game, _)) = find(&id) else {
                    return;
                };
                if let Some(correction) = correction {
                    commands.write_message(GameCommand {
                        table,
                        game,
                        correction,
                    });
                }
                let game = Some(game);
                commands.write_message(SetTags { table, game, tags });
            }
        }
    });
}

impl LibraryPage {
    /// `states` are those of the tracked tables, whose games may be changed only through them.
    fn ui(
        &mut self,
        ui: &mut Ui,
        folder: Option<&Path>,
        states: &[&GameState],
        waker: &Waker,
    ) -> Option<LibraryRequest> {
        let Some(folder) = folder else {
            ui.weak("Games are not being saved; start Kibitz with --out and a folder.");
            return None;
        };
        if let Some((library, error)) = self.job.take() {
            (self.library, self.found) = (Some(Arc::new(library)), None);
            self.error = error.or(self.error.take());
        }
        let is_current = |known: &Vec<GameState>| known.iter().eq(states.iter().copied());
        if !self.job.is_running() && !self.read_with.as_ref().is_some_and(is_current) {
            self.read_with = Some(states.iter().copied().cloned().collect());
            self.read_after(|| Ok(()), folder, waker);
        }
        self.search_ui(ui);
        let mut request = None;
        theme::bare(egui::Panel::bottom("saved game")).show(ui, |ui| {
            self.error_ui(ui);
            let is_free = !self.job.is_running();
            let change = self.selected.as_mut().and_then(|entry| {
                let is_on_table = is_on_a_table(&entry.saved, states);
                ui.add_enabled_ui(is_free, |ui| entry.ui(ui, is_on_table))
                    .inner
            });
            request = change.and_then(|change| self.apply(change, folder, states, waker));
            let place = RichText::new(format!("Saved in {}", folder.display()));
            ui.add(egui::Label::new(place.small().weak()).truncate());
        });
        self.list_ui(ui);
        request
    }

    fn read_after(
        &mut self,
        work: impl FnOnce() -> Result<(), JournalError> + Send + 'static,
        folder: &Path,
        waker: &Waker,
    ) {
        let known = self.library.clone();
        let known = known.unwrap_or_else(|| Arc::new(Library::new(folder)));
        self.job = Job::start(waker, move || {
            let (error, mut library) = (work().err(), Library::clone(&known));
            library.refresh();
            (library, error)
        });
    }

    fn apply(
        &mut self,
        change: SavedGameChange,
        folder: &Path,
        states: &[&GameState],
        waker: &Waker,
    ) -> Option<LibraryRequest> {
        let saved = self.selected.take()?.saved;
        self.error = None;
        match (change, is_on_a_table(&saved, states)) {
            (SavedGameChange::Open, true) => return Some(LibraryRequest::Show(saved.id)),
            (SavedGameChange::Open, false) => return Some(LibraryRequest::Open(saved.journal)),
            (SavedGameChange::Edit(tags, result), true) => {
                let result = result.map(Correction::SetResult);
                return Some(LibraryRequest::Edit(saved.id, tags, result));
            }
            (SavedGameChange::Edit(tags, result), false) => {
                let edit = move || {
                    saved.set_tags(&tags)?;
                    result.map_or(Ok(()), |result| {
                        kibitz_ecs::table::set_saved_result(&saved, result)
                    })
                };
                self.read_after(edit, folder, waker);
            }
            (SavedGameChange::Delete, _) => self.read_after(move || saved.delete(), folder, waker),
        }
        None
    }

    fn search_ui(&mut self, ui: &mut Ui) {
        let search = &mut self.search;
        ui.columns_const(|[player, event, date]| {
            field_ui(player, &mut search.player, "Player", f32::INFINITY);
            field_ui(event, &mut search.event, "Event", f32::INFINITY);
            field_ui(date, &mut search.date, "Date, like 2026-03", f32::INFINITY);
        });
    }

    fn error_ui(&self, ui: &mut Ui) {
        let problems = self.library.as_ref().map_or(&[][..], |l| l.problems());
        let trouble = match (&self.error, problems) {
            (Some(error), _) | (None, [error]) => error.to_string(),
            (None, [first, more @ ..]) => format!("{first} (and {} more files)", more.len()),
            (None, []) => return,
        };
        theme::notice_ui(ui, theme::colours(ui).wrong, &trouble);
    }

    fn list_ui(&mut self, ui: &mut Ui) {
        let Some(library) = &self.library else {
            ui.weak("Reading the saved games…");
            return;
        };
        self.found.take_if(|found| found.0 != self.search);
        let (_, games) = self.found.get_or_insert_with(|| {
            let games = library.search(&self.search).into_iter().cloned();
            (self.search.clone(), games.collect())
        });
        if games.is_empty() {
            ui.weak(if self.search == Search::default() {
                "No game has been saved yet."
            } else {
                "No game fits this search."
            });
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let scroll = egui::ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, ROW_HEIGHT, games.len(), |ui, rows| {
            for saved in &games[rows] {
                let is_selected = self
                    .selected
                    .as_ref()
                    .is_some_and(|e| e.saved.id == saved.id);
                let row = Button::selectable(is_selected, title(saved))
                    .right_text(labels::summary(&saved.game))
                    .min_size(vec2(ui.available_width(), ROW_HEIGHT));
                if ui.add(row.truncate()).clicked() {
                    self.selected = Some(SavedGameEditor::new(saved.clone()));
                }
            }
        });
    }
}

fn is_on_a_table(saved: &SavedGame, states: &[&GameState]) -> bool {
    states
        .iter()
        .any(|state| state.number_of(&saved.id).is_some())
}

/// The date, the time that tells a day's nameless games apart, the players and the event.
fn title(saved: &SavedGame) -> String {
    let time = saved.time_of_day().map(|time| format!(" {time}"));
    let (players, event) = (
        labels::players(&saved.game),
        sheet::field(&saved.game, "Event"),
    );
    let event = (!event.is_empty() && event != players).then(|| format!("  ·  {event}"));
    let [time, event] = [time, event].map(Option::unwrap_or_default);
    format!("{}{time}   {players}{event}", saved.date())
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{GameResult, Journal, Saved};

    #[test]
    fn a_row_has_the_time_only_on_the_day_that_it_names() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/games-1");
        let mut saved = SavedGame::read(&sample.join("pressed.journal")).unwrap();
        saved.game.tags.clear();
        let time = saved.time_of_day().unwrap();
        assert!(title(&saved).ends_with(&format!(" {time}   White – Black")));
        saved.game.set_tag("Date", "1858.11.02");
        saved.game.set_tag("Event", "Paris");
        assert_eq!(title(&saved), "1858.11.02   Paris");
    }

    #[test]
    fn a_game_on_the_table_is_changed_through_the_table_and_any_other_on_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(format!("one.{}", kibitz_game::JOURNAL));
        let mut saved = Saved::default();
        saved.game.play("e2e4".parse().unwrap()).unwrap();
        Journal::make(&path, false)
            .unwrap()
            .save(&saved, &[])
            .unwrap();
        let change = |change: SavedGameChange, state: &GameState| {
            let mut page = LibraryPage {
                selected: Some(SavedGameEditor::new(SavedGame::read(&path).unwrap())),
                ..LibraryPage::default()
            };
            let request = page.apply(change, folder.path(), &[state], &Waker::default());
            while page.job.is_running() {
                page.job.take().inspect(|done| assert_eq!(done.1, None));
                std::thread::yield_now();
            }
            request
        };
        let tags = vec![("White".to_owned(), "Vera".to_owned())];
        let edit = || SavedGameChange::Edit(tags.clone(), Some(Some(GameResult::Draw)));
        let mut on_table = GameState::default();
        on_table.id = "one".to_owned();
        let draw = Correction::SetResult(Some(GameResult::Draw));
        let asked = LibraryRequest::Edit("one".to_owned(), tags.clone(), Some(draw));
        assert_eq!(change(edit(), &on_table), Some(asked));
        assert_eq!(SavedGame::read(&path).unwrap().game, saved.game);

        assert_eq!(change(edit(), &GameState::default()), None);
        let game = SavedGame::read(&path).unwrap().game;
        assert_eq!(game.tag("White"), Some("Vera"));
        assert_eq!(game.ending.unwrap().result, GameResult::Draw);
        change(SavedGameChange::Delete, &GameState::default());
        assert!(!path.exists());
    }
}
