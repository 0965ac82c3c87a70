//! What a restart keeps of a hall: its round, its boards' numbers and where they lie.
//!
//! The moves are in the games' own journals, so the file changes only when the operator speaks, a
//! pairing gets its game, or a camera is bumped.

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
/// Seconds after its last change for which a hall is taken up again: a night, but not a week.
const KEPT_FOR: i64 = 18 * 3600;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Kept {
    pub version: u32,
    /// When it last changed, in seconds since 1970.
    pub changed: i64,
    /// In the order of the launch.
    pub tables: Vec<KeptTable>,
    /// Whether the operator has given numbers.
    pub is_numbered: bool,
    /// The checksum of the pairings that the command line gave.
    pub given: Option<u32>,
    pub round: Arbiter,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct KeptTable {
    /// What its camera is known by, and the number that the launch gave it.
    pub source: String,
    pub launched_as: usize,
    pub board: usize,
    /// Where it lay in the picture of a camera that it shares.
    pub corners: Option<Corners>,
}

/// The file of one hall.
pub struct Keeper {
    games: PathBuf,
    path: PathBuf,
    /// What it was read as, and then what was last written.
    pub(super) kept: Kept,
    written: Vec<u8>,
    /// The PGN of the closed round, as it was last written.
    pgn: String,
    is_failing: bool,
}

impl Keeper {
    /// Takes up the newest recent hall that had any of these sources. `tables` are each table's
    /// source and number.
    pub fn open(games: &Path, tables: &[(String, usize)]) -> Self {
        let folder = games.join(ROUNDS);
        let now = Timestamp::now().as_second();
        let is_ours = |old: &KeptTable| {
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
            .filter(|(kept, _)| {
                now.saturating_sub(kept.changed) < KEPT_FOR && kept.tables.iter().any(is_ours)
            })
            .max_by_key(|(kept, _)| kept.changed);
        let (mut kept, path) = found.unwrap_or_else(|| {
            let name = crc32fast::hash(format!("{tables:?}").as_bytes());
            (
                Kept::default(),
                folder.join(format!("hall-{name:08x}.json")),
            )
        });
        for (old, (source, _)) in kept.tables.iter_mut().zip(tables) {
            if is_same_camera(&old.source, source) {
                old.source.clone_from(source);
            }
        }
        let launched = kept
            .tables
            .iter()
            .map(|table| (&table.source, table.launched_as));
        if !launched.eq(tables.iter().map(|table| (&table.0, table.1))) {
            let table = |(source, board): &(String, usize)| KeptTable {
                source: source.clone(),
                launched_as: *board,
                board: *board,
                corners: None,
            };
            (kept.tables, kept.is_numbered) = (tables.iter().map(table).collect(), false);
        }
        let mut keeper = Self {
            games: games.to_owned(),
            path,
            kept,
            written: Vec::new(),
            pgn: String::new(),
            is_failing: false,
        };
        keeper.read_games();
        keeper
    }

    /// Where a table's board lay in its camera's picture.
    pub fn corners(&self, table: usize) -> Option<Corners> {
        self.kept.tables.get(table)?.corners
    }

    fn read_games(&mut self) {
        for held in self
            .kept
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

    /// Writes what has changed. What fails is said once, and tried again at the next change.
    pub(super) fn save(&mut self, round: &Round) {
        (self.kept.version, self.kept.changed) = (VERSION, 0);
        let content = serde_json::to_vec(&self.kept).unwrap_or_default();
        if content != self.written {
            self.kept.changed = Timestamp::now().as_second();
            let text = serde_json::to_vec_pretty(&self.kept).unwrap_or_default();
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
        let held = self.kept.round.seats.iter().flat_map(Seat::all_held);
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
        // Should this fail, so does the writing, with the reason.
        let _ = fs::create_dir_all(self.games.join(ROUNDS));
        let written = replace_file(path, bytes);
        if let (Err(error), false) = (&written, self.is_failing) {
            tracing::warn!("the round goes on, but a restart would lose it: {error}");
        }
        self.is_failing = written.is_err();
        written.is_ok()
    }
}

/// The journal of a game in a folder. An id that leads out of it is none of ours.
pub(super) fn journal(games: &Path, id: &str) -> PathBuf {
    let name = Path::new(id).file_name().unwrap_or_default();
    games.join(name).with_added_extension(JOURNAL)
}

fn read(path: &Path) -> Option<Kept> {
    let kept = serde_json::from_slice::<Kept>(&fs::read(path).ok()?);
    let fault = match kept {
        Ok(kept) if kept.version <= VERSION => return Some(kept),
        Ok(kept) => format!("it is of version {}; update Kibitz", kept.version),
        Err(error) => format!("it is damaged ({error}); load the pairings again"),
    };
    // Under another name it is neither overwritten nor complained of again.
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
        let mut keeper = Keeper::open(games.path(), &former);
        (keeper.kept.tables[1].board, keeper.kept.is_numbered) = (7, true);
        keeper.save(&Round::default());

        let now = [0, 1].map(|index| (streams[index].camera_key().unwrap(), index + 1));
        let kept = Keeper::open(games.path(), &now).kept;
        assert!(kept.is_numbered);
        assert_eq!(
            (&kept.tables[1].source, kept.tables[1].board),
            (&now[1].0, 7)
        );
    }
}
