//! The saved games in a folder: listing, searching, editing and deleting them.

mod words;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::words::{numbers, plain};
use super::journal::{JOURNAL, Journal, JournalError, read_journal};
use super::{Ending, Game, GameResult};

/// As PGN's `Date` tag has it.
const DATE_FORMAT: &str = "%Y.%m.%d";

/// The id prefix of a game that was opened from a file, and saved to keep its notes.
pub const OPENED: &str = "opened-";

/// Seconds from 1970 to 2020. An earlier date comes from a computer whose clock was not set.
const MIN_PLAUSIBLE_DATE: Duration = Duration::from_secs(1_577_836_800);

/// The games that are saved in one folder. The methods that use the disk block, so a window must
/// call them off its main thread.
#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
    /// The most journals that are read. The newest are chosen.
    most: usize,
    /// One for each journal, and one for each game: its last part, which holds the others.
    parts: Vec<SavedGame>,
    games: Vec<SavedGame>,
    problems: Vec<JournalError>,
}

/// A game as its journal had it when it was read.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedGame {
    /// The name that its files share, and its id on a table.
    pub id: String,
    /// Its journal.
    pub journal: PathBuf,
    /// The record, with its tags.
    pub game: Game,
    /// Why the journal's last records were not read, if so.
    pub problem: Option<JournalError>,
    began: i64,
    follows: Option<String>,
    /// The journals of the game's earlier parts.
    earlier: Vec<PathBuf>,
    revision: FileVersion,
}

/// A file's length and the time of its last change.
type FileVersion = Option<(u64, SystemTime)>;

/// What to search for. An empty field allows any game.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// Words that are all in the players' names, whatever their case and accents.
    pub player: String,
    /// Likewise for the event and its site.
    pub event: String,
    /// A year, a month or a day: `2026`, `2026-3` or `2026.03.14`.
    pub date: String,
}

impl Library {
    /// The library in a folder, empty until it is [refreshed](Self::refresh).
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            most: usize::MAX,
            parts: Vec::new(),
            games: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Limits the library to the `most` games that changed last.
    pub fn of_newest(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// Reads from the disk the journals that are new or have changed.
    pub fn refresh(&mut self) {
        let known = self
            .parts
            .drain(..)
            .map(|game| (game.journal.clone(), game));
        let mut known: HashMap<PathBuf, SavedGame> = known.collect();
        self.problems.clear();
        let mut journals = journals_in(&self.folder).unwrap_or_else(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                self.problems
                    .push(JournalError::unreadable(&self.folder, &error));
            }
            Vec::new()
        });
        if journals.len() > self.most {
            journals.sort_by_cached_key(|path| Reverse(last_change(path)));
            journals.truncate(self.most);
        }
        for path in journals {
            let same = known
                .remove(&path)
                .filter(|game| game.revision == revision(&path));
            match same.map_or_else(|| SavedGame::read(&path), Ok) {
                Ok(game) => self.parts.push(game),
                Err(error) if error.is_harmless() => {}
                Err(error) => self.problems.push(error),
            }
        }
        self.games = whole_games(&self.parts);
        self.games
            .sort_by(|a, b| (b.began, &b.id).cmp(&(a.began, &a.id)));
    }

    /// The games that a search finds, newest first. The default search finds all.
    pub fn search(&self, search: &Search) -> Vec<&SavedGame> {
        let (player, event) = (plain(&search.player), plain(&search.event));
        let date = numbers(&search.date);
        let is_dated = search.date.trim().is_empty() || !date.is_empty();
        let has = |game: &Game, tags: [&str; 2], words: &str| {
            let text = || plain(&tags.map(|tag| game.tag(tag).unwrap_or_default()).join(" "));
            words.split_whitespace().all(|word| text().contains(word))
        };
        self.games
            .iter()
            .filter(|saved| has(&saved.game, ["White", "Black"], &player))
            .filter(|saved| has(&saved.game, ["Event", "Site"], &event))
            .filter(|saved| is_dated && numbers(&saved.date()).starts_with(&date))
            .collect()
    }

    /// The journals that could not be read at all.
    pub fn problems(&self) -> &[JournalError] {
        &self.problems
    }
}

impl SavedGame {
    /// Reads a journal from the disk. Its game may be in play meanwhile.
    pub fn read(journal: &Path) -> Result<Self, JournalError> {
        let revision = revision(journal);
        let (saved, problem) = read_journal(journal)?;
        Ok(Self {
            id: id_of(journal),
            journal: journal.to_owned(),
            game: saved.game,
            problem,
            began: saved.began,
            follows: saved.follows,
            earlier: Vec::new(),
            revision,
        })
    }

    /// The parts of its game up to this one, oldest first, as far as they can be read.
    pub fn with_earlier_parts(self) -> Vec<Self> {
        let before = |part: &Self| {
            let name = format!("{}.{JOURNAL}", part.follows.as_ref()?);
            let earlier = Self::read(&part.journal.with_file_name(Path::new(&name).file_name()?));
            earlier
                .ok()
                .filter(|earlier| part.game.continues(&earlier.game))
        };
        let mut parts = Vec::from_iter(std::iter::successors(Some(self), before));
        parts.reverse();
        parts
    }

    /// Its `Date` tag, or else the day on which it was saved, as `2026.03.14`.
    pub fn date(&self) -> String {
        let tag = self
            .game
            .tag("Date")
            .filter(|date| !numbers(date).is_empty());
        tag.map_or_else(|| self.began_as(DATE_FORMAT), str::to_owned)
    }

    /// When it began, as `19:30`, unless it is dated to another day.
    pub fn time_of_day(&self) -> Option<String> {
        (self.date() == self.began_as(DATE_FORMAT)).then(|| self.began_as("%H:%M"))
    }

    fn began_as(&self, form: &str) -> String {
        let began = Timestamp::from_second(self.began).unwrap_or_default();
        began
            .to_zoned(TimeZone::system())
            .strftime(form)
            .to_string()
    }

    /// Sets tags such as `White` on the disk. An empty value removes its tag.
    pub fn set_tags(&self, tags: &[(String, String)]) -> Result<(), JournalError> {
        let mut journals = self.earlier.iter().chain([&self.journal]);
        journals.try_for_each(|journal| edit(journal, |game| game.set_tags(tags)))
    }

    /// Sets the result on the disk, or with `None` leaves only one that the moves give.
    pub fn set_result(&self, result: Option<GameResult>) -> Result<(), JournalError> {
        edit(&self.journal, |game| {
            if game.ending.map(|ending| ending.result) != result {
                let entered = result.map(Ending::entered);
                game.ending = entered.or_else(|| Ending::by_the_laws(&game.positions()));
            }
        })
    }

    /// Removes its journal, PGN, scoresheet and pictures from the disk, for good.
    pub fn delete(&self) -> Result<(), JournalError> {
        Journal::delete(&self.journal)?;
        self.earlier.iter().try_for_each(|it| Journal::delete(it))
    }
}

fn edit(journal: &Path, change: impl FnOnce(&mut Game)) -> Result<(), JournalError> {
    let (mut journal, mut saved) = Journal::open(journal)?;
    change(&mut saved.game);
    journal.save(&saved, &[])
}

/// Each game once: its last part, with the earlier ones in it.
fn whole_games(parts: &[SavedGame]) -> Vec<SavedGame> {
    let by_id = HashMap::<_, _>::from_iter(parts.iter().map(|part| (&part.id, part)));
    let before = |part: &SavedGame| {
        let earlier = *by_id.get(part.follows.as_ref()?)?;
        part.game.continues(&earlier.game).then_some(earlier)
    };
    let continued = HashSet::<_>::from_iter(parts.iter().filter_map(before).map(|it| &it.id));
    let whole = |last: &SavedGame| {
        let mut whole = last.clone();
        for part in std::iter::successors(before(last), |part| before(part)) {
            whole.game.earlier_parts.insert(0, part.game.clone());
            whole.earlier.insert(0, part.journal.clone());
            whole.began = part.began;
        }
        whole
    };
    let last_parts = parts.iter().filter(|part| !continued.contains(&part.id));
    last_parts.map(whole).collect()
}

/// The id of the game in this journal.
pub fn id_of(journal: &Path) -> String {
    let stem = journal.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// Whether a file has the name of a journal.
pub fn is_journal(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case(JOURNAL))
}

/// The journals in a folder.
pub fn journals_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.flatten().map(|file| file.path());
    let is_ours = |path: &PathBuf| is_journal(path) && !id_of(path).starts_with('.');
    Ok(files.filter(is_ours).collect())
}

/// Deletes a folder's games that have not changed for `age`, and returns their number. It keeps
/// games that a table has open, notes on games from elsewhere, and files that are not valid
/// journals.
pub fn delete_older(folder: &Path, age: Duration) -> usize {
    let is_old = |changed: SystemTime| {
        changed > SystemTime::UNIX_EPOCH + MIN_PLAUSIBLE_DATE
            && changed.elapsed().is_ok_and(|elapsed| elapsed > age)
    };
    let is_sound = |game: &SavedGame| game.problem.as_ref().is_none_or(JournalError::is_harmless);
    let delete = |game: &SavedGame| match game.delete() {
        Err(error) if !error.is_in_use() => {
            tracing::warn!("an old game cannot be deleted: {error}");
            false
        }
        deleted => deleted.is_ok(),
    };
    (journals_in(folder).unwrap_or_default().iter())
        .filter(|path| last_change(path).is_some_and(is_old) && !id_of(path).starts_with(OPENED))
        .filter_map(|path| SavedGame::read(path).ok())
        .filter(|game| is_sound(game) && delete(game))
        .count()
}

/// When a file was last written.
pub fn last_change(path: &Path) -> Option<SystemTime> {
    revision(path).map(|(_, changed)| changed)
}

fn revision(path: &Path) -> FileVersion {
    let found = fs::metadata(path).ok()?;
    Some((found.len(), found.modified().ok()?))
}
