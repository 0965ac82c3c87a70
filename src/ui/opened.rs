//! The table for a file or text that was opened for review. The cameras' tables keep running.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, RequestRedraw};

use super::document::{Document, DocumentContents, LoadError, TableContents};
use super::file_dialog::{Choice, choose_file};
use super::job::Job;
use super::notices::Notice;
use super::scan_dialog::ScanDialog;
use super::setup::CameraTable;
use kibitz_ecs::feed::{PluginSet, Supply, Waker};
use kibitz_ecs::settings::Profiles;
use kibitz_ecs::table::{
    CommandRefused, GameState, KeepsNotes, MoveCursor, OpenSavedGame, ReplayCursor, ReviewGame,
    SeenBy, SelectTable, Table, TableUpdate, VisionTask, is_worth_keeping,
};
use kibitz_game::{Start, Status};

/// Marks that table. There is at most one.
#[derive(Component)]
#[require(Table { board: 0 })]
pub(super) struct Opened {
    pub name: String,
    /// How many games of the file were skipped before the first one on the table.
    pub skipped: usize,
    /// Whether its footage is still being tracked.
    pub is_tracking: bool,
}

/// A saved game whose journal the table has not opened yet. Until then its `GameState` has no id.
/// This holds the id to use if the journal cannot be opened.
#[derive(Component)]
struct Reopening(String);

/// Loads a [`Document`] in the background.
#[derive(Resource, Default)]
pub(crate) struct DocumentLoader(Job<Result<Document, LoadError>>, Choice);

impl DocumentLoader {
    /// Shows this as soon as the window is there.
    pub(crate) fn with(document: Document) -> Self {
        Self(Job::done(Ok(document)), Choice::default())
    }

    pub(super) fn open(&mut self, path: PathBuf, waker: &Waker) {
        self.0 = Job::start(waker, move || Document::of_path(&path, 1));
    }

    /// Reads the position in a camera's picture.
    pub(super) fn scan(&mut self, camera: &CameraTable, profiles: &Profiles) {
        let (Some(picture), profiles) = (camera.picture.cloned(), profiles.clone()) else {
            return;
        };
        let (options, grid) = (camera.setup.tracker_options(camera.settings), camera.grid);
        let key = camera.setup.camera().map(str::to_owned);
        let is_followed = !matches!(
            camera.state.status,
            Status::LookingForBoard | Status::AwaitingPieces
        );
        self.0 = Job::start(camera.waker, move || {
            let known = key.and_then(|key| profiles.known_set(&key));
            let mut options = options;
            // A game's grid has its own a1.
            let corners = grid
                .filter(|_| is_followed)
                .and_then(|grid| grid.corners().ok());
            options.corners = corners.or(options.corners);
            let set = known.map(|(set, _)| set).unwrap_or_default();
            Document::of_picture("The camera's picture".to_owned(), &picture, &options, &set)
        });
    }

    /// Opens a position for analysis.
    pub(super) fn study(&mut self, name: String, start: Start) {
        self.0 = Job::done(Ok(Document::of_position(name, start)));
    }

    /// Asks for the file in a dialog.
    pub(super) fn choose(&mut self, waker: &Waker) {
        if !self.1.is_running() {
            self.1 = choose_file("Open games, a video or a photo", waker);
        }
    }

    pub(super) fn paste(&mut self, text: String, waker: &Waker) {
        self.0 = Job::start(waker, move || Document::of_text(&text));
    }

    pub(super) fn is_busy(&self) -> bool {
        self.0.is_running()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DocumentLoader>()
        .init_resource::<ScanDialog>()
        .add_systems(
            Update,
            (
                (take_files, spawn_opened_table)
                    .chain()
                    .in_set(PluginSet::WindowInput),
                (settle_saved_games, review_tracked_footage)
                    .chain()
                    .in_set(PluginSet::OpenedTable),
            ),
        );
}

fn take_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut loader: ResMut<DocumentLoader>,
    waker: Res<Waker>,
) {
    if let Some(path) = loader.1.take().flatten() {
        loader.open(path, &waker);
    }
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            loader.open(path_buf.clone(), &waker);
        }
    }
}

fn spawn_opened_table(
    mut loader: ResMut<DocumentLoader>,
    tables: Query<Entity, With<Opened>>,
    (mut notice, mut scan): (ResMut<Notice>, ResMut<ScanDialog>),
    mut commands: Commands,
) {
    let document = match loader.0.take() {
        None => return,
        Some(Ok(document)) => document,
        Some(Err(error)) => return notice.warn(error.to_string()),
    };
    let contents = match document.contents {
        DocumentContents::Scan(scanned, board) => {
            commands.write_message(RequestRedraw);
            return scan.open(document.name, &scanned, board);
        }
        DocumentContents::Table(contents) => contents,
    };
    if let Some(warning) = document.warning {
        notice.warn(warning);
    }
    // Despawning the old table closes its journal, which may be the one to open.
    tables
        .iter()
        .for_each(|table| commands.entity(table).despawn());
    let mut opened = Opened {
        name: document.name,
        skipped: 0,
        is_tracking: false,
    };
    let table = commands.spawn_empty().id();
    match contents {
        TableContents::Games(games, skipped, shown) => {
            opened.skipped = skipped;
            let state = GameState::from_games(games);
            let cursor = ReplayCursor::at(shown, 0);
            commands
                .entity(table)
                .insert((state, cursor, KeepsNotes::default()));
        }
        TableContents::Saved(saved) => {
            let journals = Vec::from_iter(saved.iter().map(|part| part.journal.clone()));
            let mut state = GameState::from_games(saved.into_iter().map(|part| part.game));
            let reopening = Reopening(std::mem::take(&mut state.id));
            commands
                .entity(table)
                .insert((state, ReplayCursor::at(1, 0), reopening));
            for journal in journals {
                commands.write_message(OpenSavedGame { table, journal });
            }
        }
        TableContents::Footage(capture) => {
            opened.is_tracking = true;
            let source = commands.spawn((Supply::from(*capture).flat_out(), ChildOf(table)));
            let source = source.id();
            commands.entity(table).insert(SeenBy(source));
        }
    }
    commands.entity(table).insert(opened);
    commands.write_message(SelectTable(table));
}

/// A journal that is in use or damaged is still shown, as a copy that takes no corrections.
fn settle_saved_games(
    mut refusals: MessageReader<CommandRefused>,
    tables: Query<(Entity, &GameState, &Reopening)>,
    mut commands: Commands,
) {
    let refused: Vec<Entity> = refusals.read().map(|refusal| refusal.table).collect();
    for (table, state, Reopening(id)) in &tables {
        if !state.id.is_empty() {
            commands.entity(table).remove::<Reopening>();
        } else if refused.contains(&table) {
            let mut copy = state.clone();
            copy.id.clone_from(id);
            TableUpdate::from(copy).apply(table, &mut commands);
            commands
                .entity(table)
                .remove::<(Reopening, VisionTask)>()
                .insert(KeepsNotes::default());
        }
    }
}

fn review_tracked_footage(
    mut tables: Query<(Entity, &mut Opened, &VisionTask, &GameState, &ReplayCursor)>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    for (table, mut opened, task, state, cursor) in &mut tables {
        if !opened.is_tracking || !task.is_finished() {
            continue;
        }
        opened.is_tracking = false;
        commands.write_message(RequestRedraw);
        let Some((game, ..)) = state.numbered_games().find(|game| is_worth_keeping(game.2)) else {
            notice.warn(format!(
                "{}: no game was seen in it; it must show the whole board, and at least two \
                 moves",
                opened.name
            ));
            continue;
        };
        commands.write_message(ReviewGame { table, game });
        if *cursor == ReplayCursor::default() {
            let to = ReplayCursor::at(game, 0);
            commands.write_message(MoveCursor { table, to });
        }
    }
}
