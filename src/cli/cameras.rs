//! The cameras that a command has opened, and their boards.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::outcome::Failure;
use kibitz_capture::{Address, Capture};
use kibitz_ecs::feed::{Source, SourceParts, Supply};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{ClockKeys, SeenBy, Setup, Table};
use kibitz_hall::hall::{HallStore, Launched};
use kibitz_tracker::vision::Expected;

/// A source that is ready to be tracked, and the boards that it sees.
pub(super) struct Camera {
    pub supply: Supply,
    /// Whether it plays in real time, so that a key pressed now can be given a stamp.
    pub is_live: bool,
    /// The name that identifies it after a restart.
    pub key: String,
    /// That name in Kibitz 0.1.
    pub former_key: String,
    pub boards: Vec<Board>,
}

pub(super) struct Board {
    pub number: usize,
    pub setup: Setup,
    pub keys: ClockKeys,
    pub expected: Expected,
    pub is_in_reading_order: bool,
}

/// All the cameras.
#[derive(Default)]
pub(super) struct Cameras {
    pub list: Vec<Camera>,
    /// The files that are read, which no output may replace.
    pub inputs: Vec<Address>,
    /// The pairings that the hall file names.
    pub pairings: Option<PathBuf>,
    pub has_hall_file: bool,
}

/// Opens a source. With `waits`, a camera or a stream that may still appear gives `None`.
pub(super) fn open_source(
    address: &Address,
    settings: &Settings,
    waits: bool,
) -> Result<Option<Capture>, Failure> {
    match Capture::open_with(address, settings.camera) {
        Err(error) if waits && address.seems_live() && error.may_pass() => Ok(None),
        opened => Ok(Some(opened?)),
    }
}

impl Cameras {
    pub fn demo() -> Self {
        let board = Board {
            number: 1,
            setup: Setup::of_demo(),
            keys: ClockKeys::default(),
            expected: Expected::Anywhere,
            is_in_reading_order: false,
        };
        let camera = Camera {
            supply: Supply::demo(),
            is_live: false,
            key: String::new(),
            former_key: String::new(),
            boards: vec![board],
        };
        Self {
            list: vec![camera],
            ..Self::default()
        }
    }

    pub fn is_live(&self) -> bool {
        self.list.iter().any(|camera| camera.is_live)
    }

    pub fn count_boards(&self) -> usize {
        self.list.iter().map(|camera| camera.boards.len()).sum()
    }

    /// Changes how every source plays.
    pub fn play(&mut self, change: impl Fn(Supply) -> Supply) {
        let changed = |camera: Camera| Camera {
            supply: change(camera.supply),
            ..camera
        };
        self.list = self.list.drain(..).map(changed).collect();
    }

    /// Loads the saved hall of these boards, and expects each board where it was.
    pub fn recall(&mut self, games: &Path) -> HallStore {
        let known = |camera: &Camera| {
            camera
                .boards
                .iter()
                .map(|board| (camera.key.clone(), board.number))
                .collect::<Vec<_>>()
        };
        let store = HallStore::open(games, &self.list.iter().flat_map(known).collect::<Vec<_>>());
        let boards = self.list.iter_mut().flat_map(|camera| &mut camera.boards);
        for (index, board) in boards.enumerate() {
            if let (Expected::Anywhere, Some(corners)) = (board.expected, store.corners(index)) {
                board.expected = Expected::Remembered(corners);
            }
        }
        store
    }

    /// Makes the sources and the tables.
    pub fn spawn(self, world: &mut World) {
        let mut indices = 0..;
        for Camera { supply, boards, .. } in self.list {
            let camera = world.spawn(supply).id();
            let mut sources = vec![camera];
            if boards.len() > 1 {
                sources = boards.iter().map(|_| world.spawn(Source).id()).collect();
                world.entity_mut(camera).insert(SourceParts {
                    sources: sources.clone(),
                    expected: boards.iter().map(|board| board.expected).collect(),
                });
            }
            for ((board, source), index) in boards.into_iter().zip(sources).zip(&mut indices) {
                let launched = Launched {
                    index,
                    is_in_reading_order: board.is_in_reading_order,
                };
                let table = Table {
                    board: board.number,
                };
                world.spawn((table, SeenBy(source), board.setup, board.keys, launched));
            }
        }
    }
}
