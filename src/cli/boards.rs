//! From sources on the command line, or a hall file, to cameras and their boards.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::board_flags::BoardFlags;
use super::cameras::{Board, Camera, Cameras, open_source};
use super::outcome::Failure;
use super::value_error::ValueError;
use kibitz_capture::{Address, Capture, chapter_advice};
use kibitz_ecs::feed::{KeyDevice, Supply};
use kibitz_ecs::settings::{HallBoard, HallFile, Presses, Profiles, Settings, WrittenControl};
use kibitz_ecs::table::{ClockKeys, Setup};
use kibitz_tracker::vision::{Expected, Overview};

/// More boards than this in one picture would each have too few pixels, even at 8K.
const MAX_IN_ONE_PICTURE: u16 = 64;

/// Which boards there are.
#[derive(Args)]
pub(super) struct BoardsFlags {
    /// The word phone, a camera number, a device, an rtsp:// or http:// stream, a video, or a folder of photos or videos;
    /// give several for several boards
    #[arg(value_name = "SOURCE", required_unless_present = "hall")]
    pub sources: Vec<OsString>,
    /// Take each board's source, clock and players from this RON file
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["sources", "boards", "corners", "white", "black", "clock_device", "presses"])]
    hall: Option<PathBuf>,
    /// Look for this many boards in each picture, or in each source's, like 4,2
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| number(text, MAX_IN_ONE_PICTURE))]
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
    /// Each side's time, like 5+3 or 40/120:30+30 in minutes, or 5400+30 or 60s+1 in seconds
    #[arg(long, value_name = "CONTROL", allow_hyphen_values = true)]
    time_control: Option<WrittenControl>,
    /// Read keys from this input device, whatever has the focus; repeat it for a second clock
    #[arg(long, value_name = "PATH")]
    clock_device: Vec<PathBuf>,
    /// Take a recording's keys from this file, with seconds, a tab and a key on each line
    #[arg(long, value_name = "FILE")]
    presses: Option<PathBuf>,
}

impl BoardsFlags {
    /// Whether any flag about the boards is given, other than their sources.
    pub fn are_given(&self) -> bool {
        let has_keys = !self.clock_device.is_empty() || self.presses.is_some();
        let is_counted = !self.boards.is_empty() || self.first_board != 1;
        has_keys || is_counted || self.time_control.is_some() || self.each.are_given()
    }

    pub fn time_control(&self) -> Option<&kibitz_game::TimeControl> {
        Some(&self.time_control.as_ref()?.typed)
    }

    /// Opens a single source at once, so that a mistake in it ends the program unless `waits` is
    /// set. Several sources are opened on their own threads, so that one that fails delays no
    /// other.
    pub fn open(&self, settings: &Settings, waits: bool) -> Result<Cameras, Failure> {
        if let Some(control) = self.time_control.as_ref().filter(|c| c.is_in_minutes()) {
            tracing::info!("the time control is {}", control.typed.in_words());
        }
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
        let sources = Vec::from_iter(listed.iter().map(|(address, _)| address.clone()));
        if let Some(advice) = chapter_advice(&sources) {
            tracing::warn!("{advice}");
        }
        let is_alone = listed.len() == 1;
        for (address, boards) in listed {
            let presses = boards.iter().filter_map(|board| board.presses.as_ref());
            cameras
                .inputs
                .extend(presses.map(Address::new).chain([address.clone()]));
            cameras
                .list
                .push(self.camera(address, &boards, (is_alone, waits), settings)?);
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
            ("--clock-device", !self.clock_device.is_empty()),
            ("--presses", self.presses.is_some()),
        ];
        let mut own = self.each.for_one_board().into_iter().chain(own);
        if let Some((flag, _)) = own.find(|own| own.1 && counts != [1]) {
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
            let address = Address::new(source).for_board(numbers.start);
            let boards = numbers.by_ref().take(count.into()).map(board);
            (address, boards.collect())
        };
        Ok(self.sources.iter().zip(counts).map(camera).collect())
    }

    fn camera(
        &self,
        address: Address,
        listed: &[HallBoard],
        (is_alone, waits): (bool, bool),
        settings: &Settings,
    ) -> Result<Camera, Failure> {
        let keys: Result<Vec<_>, _> = listed
            .iter()
            .map(|board| keys(board, is_alone && listed.len() == 1, waits, settings))
            .collect();
        let keys = keys?;
        // A phone has no picture until it is paired.
        let capture = if is_alone && address.phone().is_none() {
            open_source(&address, settings, waits)?
        } else {
            None
        };
        let first = capture.as_ref().and_then(Capture::first);
        let is_shared = listed.len() > 1;
        let mut boards = Vec::new();
        for (board, keys) in listed.iter().zip(keys) {
            // A camera's remembered set-up is for a single board, so a shared camera does not use
            // it.
            let setup = if is_shared {
                Setup::default()
            } else {
                Setup::remembered(&Profiles::usual(), &address)
            };
            let setup = self.each.apply(setup, first.map(|frame| &*frame.picture))?;
            let setup = setup.overruled(|profile| {
                if let Some(control) = &self.time_control {
                    profile.time_control = Some(control.typed.clone());
                }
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
            former_key: address.former_key(),
            supply: match capture {
                Some(capture) => capture.into(),
                None if address.phone().is_some() && !waits => Supply::unopened(address),
                None => Supply::awaited(address, settings.camera),
            },
            boards,
        })
    }
}

fn number(text: &str, most: u16) -> Result<u16, ValueError> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| (1..=most).contains(number));
    number.ok_or(ValueError::BoardNumber(most))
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

/// In a hall, a missing clock device is only a warning, so that the other boards go on.
fn keys(
    board: &HallBoard,
    is_alone: bool,
    waits: bool,
    settings: &Settings,
) -> Result<ClockKeys, Failure> {
    let mut keys = ClockKeys::default();
    for path in &board.clock_devices {
        match KeyDevice::new(path) {
            Err(_) if waits && !path.exists() => keys.devices.push(KeyDevice::awaited(path)),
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
