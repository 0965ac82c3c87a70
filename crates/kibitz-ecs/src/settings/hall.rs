//! The hall file: each board's source, clock and players.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use super::checks::version_up_to;
use super::file::parse;
use super::text::read_plain;
use super::{Profile, SettingsError, WrittenControl};
use kibitz_capture::Address;
use kibitz_game::cause;
use kibitz_game::{Start, TimeControl};
use kibitz_tracker::vision::{Corners, MaskMode};

/// The newest form of the file that this release reads. In version 1 a time without a unit is
/// always seconds.
const VERSION: u32 = 2;

const FORM: &str = "write the hall like `(version: 2, boards: [(source: \"0\"), (source: \"1\")])`";

/// All of a hall's boards, and what they share.
#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Hall", default, deny_unknown_fields)]
pub struct HallFile {
    #[serde(deserialize_with = "version")]
    version: Option<u32>,
    event: Option<String>,
    time_control: Option<WrittenControl>,
    pub pairings: Option<PathBuf>,
    pub boards: Vec<HallBoard>,
}

/// One board. Those that have the same source share its picture.
#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Board", default, deny_unknown_fields)]
pub struct HallBoard {
    /// One more than the board before it, unless it is given.
    pub board: usize,
    source: Option<Typed>,
    /// In the pixels of the source's whole picture.
    pub corners: Option<Corners>,
    fen: Option<Start>,
    mirrored: Option<bool>,
    masks: Option<MaskMode>,
    time_control: Option<WrittenControl>,
    /// Its own control or the hall's, read as the file's version says.
    #[serde(skip)]
    control: Option<TimeControl>,
    pub clock_devices: Vec<PathBuf>,
    pub presses: Option<PathBuf>,
    white: Option<String>,
    white_rating: Option<u16>,
    black: Option<String>,
    black_rating: Option<u16>,
    #[serde(skip)]
    event: Option<String>,
    #[serde(skip)]
    pub address: Option<Address>,
}

fn version<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    version_up_to::<_, VERSION>(from).map(Some)
}

/// A camera's number needs no quotes.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a source is a camera's number, or text in double quotes"
)]
enum Typed {
    Number(u16),
    Text(String),
}

/// It may hold a password.
impl std::fmt::Debug for Typed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Typed")
    }
}

impl HallFile {
    /// Reads a file and numbers its boards from `first`. Its paths start from its own folder.
    pub fn load(path: &Path, first: usize) -> Result<Self, SettingsError> {
        let text = read_plain(path).map_err(|error| {
            let (name, cause) = (path.display(), cause(&error));
            SettingsError(format!(
                "{name}: the hall cannot be read ({cause}); give a RON file"
            ))
        })?;
        let hall = Self::parse(&text, path, first)?;
        let own = hall.boards.iter().flat_map(|board| &board.time_control);
        let mut controls = hall.time_control.iter().chain(own);
        if hall.version.is_none()
            && let Some(control) = controls.find(|control| control.is_in_minutes())
        {
            tracing::warn!(
                "{}: the time control is read as {}; write `version: {VERSION}` if that is right, \
                 or `version: 1` for seconds",
                path.display(),
                control.typed.in_words()
            );
        }
        Ok(hall)
    }

    pub(super) fn parse(text: &str, path: &Path, first: usize) -> Result<Self, SettingsError> {
        let refuse = |fault: String| SettingsError(format!("{}{fault}", path.display()));
        let mut hall: Self =
            parse(text, FORM).map_err(|(line, fault)| refuse(format!(":{line}: {fault}")))?;
        if hall.boards.is_empty() {
            return Err(refuse(format!(": it names no board; {FORM}")));
        }
        let folder = path.parent().unwrap_or(path);
        let beside = |file: &mut PathBuf| *file = folder.join(&*file);
        hall.pairings.iter_mut().for_each(beside);
        let (mut next, mut numbers) = (first, HashSet::new());
        for board in &mut hall.boards {
            let number = if board.board == 0 { next } else { board.board };
            (board.board, next) = (number, number.saturating_add(1));
            if !numbers.insert(number) {
                return Err(refuse(format!(
                    ": two boards have the number {number}; give each its own"
                )));
            }
            let address = match &board.source {
                Some(Typed::Number(number)) => Address::new(number.to_string()),
                Some(Typed::Text(text)) if !text.trim().is_empty() => Address::new(text),
                _ => {
                    return Err(refuse(format!(
                        ": board {number} has no source; add one, like `source: \"0\"`"
                    )));
                }
            };
            let file = address.path().map(|file| Address::new(folder.join(file)));
            board.address = file.or(Some(address.for_board(number)));
            board
                .presses
                .iter_mut()
                .chain(&mut board.clock_devices)
                .for_each(beside);
            board.event.clone_from(&hall.event);
            let written = board.time_control.as_ref().or(hall.time_control.as_ref());
            board.control = written.map(|written| match hall.version {
                Some(1) => written.in_seconds.clone(),
                _ => written.typed.clone(),
            });
        }
        Ok(hall)
    }
}

impl HallBoard {
    /// Overlays a profile with all that the file says but the corners.
    pub fn overrule(&self, profile: &mut Profile) {
        fn set<T: Clone>(field: &mut T, given: &Option<T>) {
            given.iter().for_each(|given| field.clone_from(given));
        }
        set(&mut profile.start, &self.fen);
        set(&mut profile.masks, &self.masks);
        set(&mut profile.event, &self.event);
        profile.mirrored = self.mirrored.or(profile.mirrored);
        profile.time_control = self.control.clone().or(profile.time_control.take());
        let players = [
            (&mut profile.white, &self.white, self.white_rating),
            (&mut profile.black, &self.black, self.black_rating),
        ];
        for (player, name, rating) in players {
            set(&mut player.name, name);
            player.rating = rating.or(player.rating.filter(|_| name.is_none()));
        }
    }
}
