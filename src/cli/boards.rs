//! From sources on the command line, or a hall file, to cameras and their boards.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use clap::Args;

use super::board_flags::BoardFlags;
use super::outcome::Failure;
use crate::capture::{Address, Capture};
use crate::feed::{KeyDevice, Parts, Source, Supply};
use crate::game::TimeControl;
use crate::hall::{Keeper, Launched};
use crate::settings::{HallBoard, HallFile, Presses, Profiles, Settings};
use crate::table::{ClockKeys, SeenBy, Setup, Table};
use crate::vision::{Expected, Overview};

/// More boards than this in one picture would each have too few pixels, even at 8K.
const MOST_IN_ONE_PICTURE: u16 = 64;

/// Which boards there are.
#[derive(Args)]
pub(super) struct BoardsFlags {
    /// A camera number, a device, an rtsp:// or http:// stream, a video, or a folder of photos;
    /// give several for several boards
    #[arg(value_name = "SOURCE", required_unless_present = "hall")]
    pub sources: Vec<OsString>,
    /// Take each board's source, clock and players from this RON file
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["sources", "boards", "corners", "clock_device", "presses"])]
    hall: Option<PathBuf>,
    /// Look for this many boards in each picture, or in each source's, like 4,2
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| number(text, MOST_IN_ONE_PICTURE))]
    boards: Vec<u16>,
    /// Number the boards from this one, where another computer has the first
    #[arg(
        long = "board",
        value_name = "N",
        default_value_t = 1,
        hide_default_value = true
    )]
    #[arg(value_parser = |text: &str| number(text, u16::MAX))]
    first_board: u16,
    #[command(flatten)]
    each: BoardFlags,
    /// Each side's time in seconds, like 300, 5400+30, 300d5 or 40/7200:1800+30
    #[arg(long, value_name = "CONTROL", allow_hyphen_values = true)]
    time_control: Option<TimeControl>,
    /// Read keys from this input device, whatever has the focus; repeat it for a second clock
    #[arg(long, value_name = "PATH")]
    clock_device: Vec<PathBuf>,
    /// Take a recording's keys from this file, with seconds, a tab and a key on each line
    #[arg(long, value_name = "FILE")]
    presses: Option<PathBuf>,
}

/// A source that is ready to be tracked, and the boards that it sees.
pub(super) struct Camera {
    pub supply: Supply,
    /// Whether it plays in its own time, so that a key pressed now means something.
    pub is_live: bool,
    /// What it is known by after a restart.
    pub key: String,
    boards: Vec<Board>,
}

struct Board {
    number: usize,
    setup: Setup,
    keys: ClockKeys,
    expected: Expected,
    is_in_reading_order: bool,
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

impl BoardsFlags {
    /// Whether anything is said of the boards, besides their sources.
    pub fn are_given(&self) -> bool {
        let has_keys = !self.clock_device.is_empty() || self.presses.is_some();
        let is_counted = !self.boards.is_empty() || self.first_board != 1;
        has_keys || is_counted || self.time_control.is_some() || self.each.are_given()
    }

    /// Opens one source at once, so that a mistake in it ends the program. Several are opened on
    /// their own threads, where one that fails holds up no other.
    pub fn open(&self, settings: &Settings) -> Result<Cameras, Failure> {
        let mut cameras = Cameras::default();
        let listed = match &self.hall {
            Some(file) => {
                let hall = HallFile::load(file, self.first_board.into())?;
                cameras.inputs.push(Address::new(file));
                (cameras.pairings, cameras.has_hall_file) = (hall.pairings, true);
                by_source(hall.boards)
            }
            None => self.listed()?,
        };
        let is_alone = listed.len() == 1;
        for (address, boards) in listed {
            let presses = boards.iter().filter_map(|board| board.presses.as_ref());
            cameras
                .inputs
                .extend(presses.map(Address::new).chain([address.clone()]));
            cameras
                .list
                .push(self.camera(address, &boards, is_alone, settings)?);
        }
        Ok(cameras)
    }

    /// Each source with its boards, as a hall file would give them.
    fn listed(&self) -> Result<Vec<(Address, Vec<HallBoard>)>, Failure> {
        let counts = match self.boards[..] {
            [] => vec![1; self.sources.len()],
            [each] => vec![each; self.sources.len()],
            _ if self.boards.len() == self.sources.len() => self.boards.clone(),
            _ => return Err(Failure::usage(
                "--boards: the numbers do not match the sources; give one for all, or one for each"
                    .to_owned(),
            )),
        };
        let own = [
            ("--corners", self.each.has_corners()),
            ("--clock-device", !self.clock_device.is_empty()),
            ("--presses", self.presses.is_some()),
        ];
        if let Some((flag, _)) = own.iter().find(|own| own.1 && counts != [1]) {
            return Err(Failure::usage(format!(
                "{flag}: it is for one board, and there are several; give each its own in a file, with --hall"
            )));
        }
        let mut numbers = usize::from(self.first_board)..;
        let board = |number| {
            let mut board = HallBoard::default();
            (board.board, board.presses) = (number, self.presses.clone());
            board.clock_devices.clone_from(&self.clock_device);
            board
        };
        let camera = |(source, count): (&OsString, u16)| {
            (
                Address::new(source),
                numbers.by_ref().take(count.into()).map(board).collect(),
            )
        };
        Ok(self.sources.iter().zip(counts).map(camera).collect())
    }

    fn camera(
        &self,
        address: Address,
        listed: &[HallBoard],
        is_alone: bool,
        settings: &Settings,
    ) -> Result<Camera, Failure> {
        let keys: Result<Vec<_>, _> = listed
            .iter()
            .map(|board| keys(board, is_alone && listed.len() == 1, settings))
            .collect();
        let keys = keys?;
        let capture = is_alone
            .then(|| Capture::open_with(&address, settings.camera))
            .transpose()?;
        let first = capture.as_ref().and_then(Capture::first);
        let is_shared = listed.len() > 1;
        let mut boards = Vec::new();
        for (board, keys) in listed.iter().zip(keys) {
            // What is remembered for a camera is about its one board.
            let setup = match is_shared {
                true => Setup::default(),
                false => Setup::remembered(&Profiles::usual(), &address),
            };
            let setup = self
                .each
                .overrule(setup, first.map(|frame| &*frame.picture))?;
            let setup = setup.overruled(|profile| {
                profile.time_control = self.time_control.clone().or(profile.time_control.take());
                board.overrule(profile);
                let in_part = |corners| {
                    if is_shared {
                        Overview::corners_in_part(corners)
                    } else {
                        corners
                    }
                };
                profile.corners = board.corners.map(in_part);
            });
            boards.push(Board {
                number: board.board,
                setup,
                keys,
                expected: board.corners.map_or(Expected::Anywhere, Expected::Given),
                is_in_reading_order: self.hall.is_none(),
            });
        }
        let is_a_file_served =
            address.is_stream() && capture.as_ref().is_some_and(|c| c.live_slack().is_none());
        Ok(Camera {
            is_live: address.seems_live() && !is_a_file_served,
            key: address.camera_key().unwrap_or_else(|| address.to_string()),
            supply: capture.map_or_else(
                || Supply::among_others(address, settings.camera),
                Supply::from,
            ),
            boards,
        })
    }
}

fn number(text: &str, most: u16) -> Result<u16, String> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| {
        format!("that is no number of a board or of boards; give one from 1 to {most}")
    })
}

fn by_source(boards: Vec<HallBoard>) -> Vec<(Address, Vec<HallBoard>)> {
    let mut cameras: Vec<(Address, Vec<HallBoard>)> = Vec::new();
    for mut board in boards {
        let Some(address) = board.address.take() else {
            continue;
        };
        match cameras.iter_mut().find(|camera| camera.0 == address) {
            Some((_, boards)) => boards.push(board),
            None => cameras.push((address, vec![board])),
        }
    }
    // Boards that are found are handed out in reading order.
    cameras
        .iter_mut()
        .for_each(|(_, boards)| boards.sort_by_key(|board| board.board));
    cameras
}

/// In a hall a clock that is not there costs its board the presses, and the others nothing.
fn keys(board: &HallBoard, is_alone: bool, settings: &Settings) -> Result<ClockKeys, Failure> {
    let mut keys = ClockKeys::default();
    for path in &board.clock_devices {
        match KeyDevice::new(path) {
            Err(error) if !is_alone => {
                tracing::warn!("board {} has no clock: {error}", board.board)
            }
            device => keys.devices.push(device?),
        }
    }
    if let Some(file) = &board.presses {
        keys.presses = Presses::load(file, &settings.keys)?;
    }
    Ok(keys)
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

    /// What a restart has kept of these boards. They are expected where they were.
    pub fn recall(&mut self, games: &Path) -> Keeper {
        let known = |camera: &Camera| {
            camera
                .boards
                .iter()
                .map(|board| (camera.key.clone(), board.number))
                .collect::<Vec<_>>()
        };
        let keeper = Keeper::open(games, &self.list.iter().flat_map(known).collect::<Vec<_>>());
        let boards = self.list.iter_mut().flat_map(|camera| &mut camera.boards);
        for (index, board) in boards.enumerate() {
            if let (Expected::Anywhere, Some(corners)) = (board.expected, keeper.corners(index)) {
                board.expected = Expected::Remembered(corners);
            }
        }
        keeper
    }

    /// Makes the sources and the tables.
    pub fn spawn(self, world: &mut World) {
        let mut indices = 0..;
        for Camera { supply, boards, .. } in self.list {
            let camera = world.spawn(supply).id();
            let mut sources = vec![camera];
            if boards.len() > 1 {
                sources = boards.iter().map(|_| world.spawn(Source).id()).collect();
                world.entity_mut(camera).insert(Parts {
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
