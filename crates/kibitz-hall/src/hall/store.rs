//! Saves a hall for a restart: its round, and its boards' numbers and places.
//!
//! The moves are in the games' journals, so the file changes only when the operator gives a
//! command, a pairing gets its game, or a camera is bumped.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Round;
use super::arbiter::{Arbiter, Seat};
use kibitz_capture::is_same_camera;
use kibitz_game::{JOURNAL, SavedGame, id_of, replace_file};
use kibitz_tracker::vision::Corners;

const VERSION: u32 = 1;
/// The folder among the saved games that holds what is known of rounds.
pub(super) const ROUNDS: &str = "rounds";
/// How many seconds after its last change a hall is still resumed: overnight, but not a week later.
const RESUME_WITHIN_SECONDS: i64 = 18 * 3600;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedHall {
    pub version: u32,
    /// When it last changed, in seconds since 1970.
    pub changed: i64,
    /// In the order of the launch.
    pub tables: Vec<SavedTable>,
    /// Whether the operator has given numbers.
    pub is_numbered: bool,
    /// The checksum of the pairings that the command line gave.
    pub given: Option<u32>,
    pub round: Arbiter,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedTable {
    /// Its camera's name, and the board number that it got at launch.
    pub source: String,
    pub launched_as: usize,
    pub board: usize,
    /// Where it lay in the picture of a camera that it shares.
    pub corners: Option<Corners>,
}

/// The file of one hall.
pub struct HallStore {
    games: PathBuf,
    path: PathBuf,
    /// The state that was last read or written.
    pub(super) saved: SavedHall,
    written: Vec<u8>,
    /// The PGN of the closed round, as it was last written.
    pgn: String,
    is_failing: bool,
}

impl HallStore {
    /// Resumes the newest recent hall that had any of these sources. `tables` gives each table's
    /// source and number.
    pub fn open(games: &Path, tables: &[(String, usize)]) -> Self {
        let folder = games.join(ROUNDS);
        let now = Timestamp::now().as_second();
        let is_ours = |old: &SavedTable| {
            tables
                .iter()
                .any(|table| is_same_camera(&old.source, &table.0))
        };
        let files = fs::read_dir(&folder).into_iter().flatten().flatten();
        let found = files
            .map(|file| file.path())
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
            // A folder of this name may hold the user's own files too.
            .filter(|path| id_of(path).starts_with("hall-"))
            .filter_map(|path| Some((read(&path)?, path)))
            .filter(|(saved, _)| {
                now.saturating_sub(saved.changed) < RESUME_WITHIN_SECONDS
                    && saved.tables.iter().any(is_ours)
            })
            .max_by_key(|(saved, _)| saved.changed);
        let (mut saved, path) = found.unwrap_or_else(|| {
            let name = crc32fast::hash(format!("{tables:?}").as_bytes());
            (
                SavedHall::default(),
                folder.join(format!("hall-{name:08x}.json")),
            )
        });
        for (old, (source, _)) in saved.tables.iter_mut().zip(tables) {
            if is_same_camera(&old.source, source) {
                old.source.clone_from(source);
            }
        }
        let launched = saved
            .tables
            .iter()
            .map(|table| (&table.source, table.launched_as));
        if !launched.eq(tables.iter().map(|table| (&table.0, table.1))) {
            let table = |(source, board): &(String, usize)| SavedTable {
                source: source.clone(),
                launched_as: *board,
                board: *board,
                corners: None,
            };
            (saved.tables, saved.is_numbered) = (tables.iter().map(table).collect(), false);
        }
        let mut store = Self {
            games: games.to_owned(),
            path,
            saved,
            written: Vec::new(),
            pgn: String::new(),
            is_failing: false,
        };
        store.read_games();
        store
    }

    /// Where a table's board lay in its camera's picture.
    pub fn corners(&self, table: usize) -> Option<Corners> {
        self.saved.tables.get(table)?.corners
    }

    fn read_games(&mut self) {
        for held in self
            .saved
            .round
            .seats
            .iter_mut()
            .flat_map(Seat::all_held_mut)
        {
            match SavedGame::read(&journal(&self.games, &held.id)) {
                Ok(saved) => held.game = Arc::new(saved.game),
                Err(error) => tracing::warn!("a game of the round is missing: {error}"),
            }
        }
    }

    /// Writes what has changed. A failure is logged once, and tried again at the next change.
    pub(super) fn save(&mut self, round: &Round) {
        (self.saved.version, self.saved.changed) = (VERSION, 0);
        let content = serde_json::to_vec(&self.saved).unwrap_or_default();
        if content != self.written {
            self.saved.changed = Timestamp::now().as_second();
            let text = serde_json::to_vec_pretty(&self.saved).unwrap_or_default();
            if self.write(&self.path.clone(), &text) {
                self.written = content;
            }
        }
        if round.stage == super::RoundStage::Closed {
            let games: Vec<String> = round.games.iter().map(|one| one.game.to_pgn()).collect();
            let pgn = games.join("\n");
            if pgn != self.pgn && self.write(&self.pgn_of(round), pgn.as_bytes()) {
                self.pgn = pgn;
            }
        }
    }

    /// Named by the day of its first game, so that next week's round of that name has its own.
    fn pgn_of(&self, round: &Round) -> PathBuf {
        let held = self.saved.round.seats.iter().flat_map(Seat::all_held);
        let first = held
            .map(|held| held.id.as_str())
            .min()
            .unwrap_or("unplayed");
        let plain = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "-");
        let began = first.rsplit_once('-').map_or(first, |(began, _)| began);
        self.path
            .with_file_name(format!("{}-round-{}.pgn", plain(began), plain(&round.name)))
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> bool {
        // If this fails, the write below fails too and reports the reason.
        let _ = fs::create_dir_all(self.games.join(ROUNDS));
        let written = replace_file(path, bytes);
        if let (Err(error), false) = (&written, self.is_failing) {
            tracing::warn!("the round goes on, but a restart would lose it: {error}");
        }
        self.is_failing = written.is_err();
        written.is_ok()
    }
}

/// The path of a game's journal. An id cannot lead out of the folder.
pub(super) fn journal(games: &Path, id: &str) -> PathBuf {
    let name = Path::new(id).file_name().unwrap_or_default();
    games.join(name).with_added_extension(JOURNAL)
}

fn read(path: &Path) -> Option<SavedHall> {
    let saved = serde_json::from_slice::<SavedHall>(&fs::read(path).ok()?);
    let fault = match saved {
        Ok(saved) if saved.version <= VERSION => return Some(saved),
        Ok(saved) => format!("it is of version {}; update Kibitz", saved.version),
        Err(error) => format!("it is damaged ({error}); load the pairings again"),
    };
    // Renaming keeps the file from being overwritten, and from causing the warning again.
    let _ = fs::rename(path, path.with_added_extension("unread"));
    tracing::warn!("{}: this round is set aside, since {fault}", path.display());
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_capture::Address;

    #[test]
    fn a_hall_under_the_first_releases_names_for_its_streams_is_taken_up() {
        let games = tempfile::tempdir().unwrap();
        let streams = [1, 2].map(|n| Address::new(format!("http://nvr.test/video?channel={n}")));
        let former = [0, 1].map(|index| (streams[index].former_key(), index + 1));
        let mut store = HallStore::open(games.path(), &former);
        (store.saved.tables[1].board, store.saved.is_numbered) = (7, true);
        store.save(&Round::default());

        let now = [0, 1].map(|index| (streams[index].camera_key().unwrap(), index + 1));
        let saved = HallStore::open(games.path(), &now).saved;
        assert!(saved.is_numbered);
        assert_eq!(
            (&saved.tables[1].source, saved.tables[1].board),
            (&now[1].0, 7)
        );
    }
}
