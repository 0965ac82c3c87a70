//! Saves a hall for a restart: its round, and its boards' numbers and places.
//!
//! The moves are in the games' journals, so the file changes only when the operator gives a
//! command, a pairing gets its game, or a camera is bumped.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::arbiter::{Arbiter, Seat};
use super::summary::{self, EarlierRounds};
use super::{Round, RoundStage};
use crate::is_same_list;
use kibitz_capture::is_same_camera;
use kibitz_game::{JOURNAL, SavedGame, id_of, replace_file};
use kibitz_tracker::vision::Corners;

const VERSION: u32 = 2;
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
    /// The checksum of each PGN and report, as it was last written.
    reports: HashMap<PathBuf, u32>,
    /// The earlier rounds that those were made from.
    reported: Vec<Arc<Round>>,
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
        let found = saved_halls(&folder)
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
        read_games(&mut saved.round, games);
        Self {
            games: games.to_owned(),
            path,
            saved,
            written: Vec::new(),
            reports: HashMap::new(),
            reported: Vec::new(),
            is_failing: false,
        }
    }

    /// Where a table's board lay in its camera's picture.
    pub fn corners(&self, table: usize) -> Option<Corners> {
        self.saved.tables.get(table)?.corners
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
        if round.stage == RoundStage::Closed || !is_same_list(&self.reported, &round.earlier) {
            self.reported.clone_from(&round.earlier);
            for (name, text) in reports(&self.saved.round, round) {
                let (path, sum) = (
                    self.path.with_file_name(name),
                    crc32fast::hash(text.as_bytes()),
                );
                if self.reports.get(&path) != Some(&sum) && self.write(&path, text.as_bytes()) {
                    self.reports.insert(path, sum);
                }
            }
        }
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

/// The name and the text of each closed round's PGN, and of the event's results and standings.
fn reports(arbiter: &Arbiter, round: &Round) -> Vec<(String, String)> {
    let plain = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "-");
    // A name begins with the time of the first game, so that next week's files are others.
    let began = |seats: &mut dyn Iterator<Item = &Seat>| {
        let first = &seats.flat_map(Seat::all_held).min_by_key(|it| &it.id)?.id;
        Some(plain(first.rsplit_once('-').map_or(first, |it| it.0)))
    };
    let unplayed = || "unplayed".to_owned();
    let mut files = Vec::new();
    let arbiters = arbiter.earlier.iter().map(Arc::as_ref).chain([arbiter]);
    for (own, round) in arbiters.zip(round.all_rounds()) {
        let is_current = std::ptr::eq(own, arbiter);
        let began = began(&mut own.seats.iter()).or(is_current.then(unplayed));
        if let Some(began) = began.filter(|_| round.stage == RoundStage::Closed) {
            let games = Vec::from_iter(round.games.iter().map(|one| one.game.to_pgn()));
            let name = format!("{began}-round-{}.pgn", plain(&round.name));
            files.push((name, games.join("\n")));
        }
    }
    let standings = round.standings();
    if standings.has_results() {
        let began = began(&mut arbiter.all_seats()).unwrap_or_else(unplayed);
        files.extend([
            (format!("{began}-standings.csv"), standings.to_csv()),
            (format!("{began}-results.csv"), round.results_to_csv()),
            (
                format!("{began}-results.trf"),
                standings.to_trf(&round.event),
            ),
        ]);
    }
    files
}

/// The round that was saved last among these games, for when no hall is running.
pub fn last_saved_round(games: &Path) -> Option<Round> {
    let halls = saved_halls(&games.join(ROUNDS)).map(|(saved, _)| saved);
    let halls = halls.filter(|saved| saved.round.stage != RoundStage::Free);
    let mut arbiter = halls.max_by_key(|saved| saved.changed)?.round;
    read_games(&mut arbiter, games);
    Some(Round {
        earlier: EarlierRounds::default().of(&arbiter),
        ..summary::round(&arbiter, &[], &[])
    })
}

fn saved_halls(folder: &Path) -> impl Iterator<Item = (SavedHall, PathBuf)> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        // A folder of this name may hold the user's own files too.
        .filter(|path| id_of(path).starts_with("hall-"))
        .filter_map(|path| Some((read(&path)?, path)))
}

fn read_games(arbiter: &mut Arbiter, games: &Path) {
    let mut found = HashMap::new();
    for held in arbiter.all_seats().flat_map(Seat::all_held) {
        match SavedGame::read(&journal(games, &held.id)) {
            Ok(saved) => drop(found.insert(held.id.clone(), saved.game)),
            Err(error) => tracing::warn!("a game of the event is missing: {error}"),
        }
    }
    arbiter.update_games(|id| found.get(id));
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
