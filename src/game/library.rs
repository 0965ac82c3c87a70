//! The saved games in a folder: listing, searching, editing and deleting them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::journal::{JOURNAL, Journal, JournalError, read_journal};
use super::{Ending, Game, GameResult, Reason};

/// As PGN's `Date` tag has it.
const DAY: &str = "%Y.%m.%d";

/// The games that are saved in one folder. Each call that names the disk waits for it, so a window
/// makes those off its main thread.
#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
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
    revision: Revision,
}

/// A file's length and the time of its last change.
type Revision = Option<(u64, SystemTime)>;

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
            games: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Reads from the disk the journals that are new or have changed.
    pub fn refresh(&mut self) {
        let known = self
            .games
            .drain(..)
            .map(|game| (game.journal.clone(), game));
        let mut known: HashMap<PathBuf, SavedGame> = known.collect();
        self.problems.clear();
        let journals = journals_in(&self.folder).unwrap_or_else(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                (self.problems).push(JournalError::unreadable(&self.folder, &error));
            }
            Vec::new()
        });
        for path in journals {
            let same = known
                .remove(&path)
                .filter(|game| game.revision == revision(&path));
            match same.map_or_else(|| SavedGame::read(&path), Ok) {
                Ok(game) => self.games.push(game),
                Err(error) if error.is_harmless() => {}
                Err(error) => self.problems.push(error),
            }
        }
        (self.games).sort_by(|a, b| (b.began, &b.id).cmp(&(a.began, &a.id)));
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
        (self.games.iter())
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
            revision,
        })
    }

    /// Its `Date` tag, or else the day on which it was saved, as `2026.03.14`.
    pub fn date(&self) -> String {
        let tag = self
            .game
            .tag("Date")
            .filter(|date| !numbers(date).is_empty());
        tag.map_or_else(|| self.began_as(DAY), str::to_owned)
    }

    /// When it began, as `19:30`, unless it is dated to another day.
    pub fn time_of_day(&self) -> Option<String> {
        (self.date() == self.began_as(DAY)).then(|| self.began_as("%H:%M"))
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
        self.edit(|game| game.set_tags(tags))
    }

    /// Sets the result on the disk, or with `None` leaves only one that the moves give.
    pub fn set_result(&self, result: Option<GameResult>) -> Result<(), JournalError> {
        self.edit(|game| {
            if game.ending.map(|ending| ending.result) != result {
                let reason = Reason::Entered;
                let entered = result.map(|result| Ending { result, reason });
                game.ending = entered.or_else(|| Ending::by_the_laws(&game.positions()));
            }
        })
    }

    /// Removes its journal, PGN, scoresheet and pictures from the disk, for good.
    pub fn delete(&self) -> Result<(), JournalError> {
        Journal::delete(&self.journal)
    }

    fn edit(&self, change: impl FnOnce(&mut Game)) -> Result<(), JournalError> {
        let (mut journal, mut saved) = Journal::open(&self.journal)?;
        change(&mut saved.game);
        journal.save(&saved, &[])
    }
}

#[cfg(feature = "display")]
impl Game {
    /// Whether its tags hold all these words, whatever their case and accents.
    pub(crate) fn mentions(&self, words: &str) -> bool {
        let values = || self.tags.iter().map(|(_, value)| plain(value));
        (plain(words).split_whitespace()).all(|word| values().any(|value| value.contains(word)))
    }
}

pub(crate) fn id_of(journal: &Path) -> String {
    let stem = journal.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

pub(crate) fn is_journal(path: &Path) -> bool {
    (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case(JOURNAL))
}

pub(crate) fn journals_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.flatten().map(|file| file.path());
    let is_ours = |path: &PathBuf| is_journal(path) && !id_of(path).starts_with('.');
    Ok(files.filter(is_ours).collect())
}

fn revision(path: &Path) -> Revision {
    let found = fs::metadata(path).ok()?;
    Some((found.len(), found.modified().ok()?))
}

fn numbers(date: &str) -> Vec<u32> {
    let parts = date.trim().split(['.', '-', '/', ' ']);
    parts.map_while(|part| part.parse().ok()).collect()
}

/// Text in lower case, without punctuation or the accents of Latin letters.
fn plain(text: &str) -> String {
    const ALIKE: &str = "aàáâãäåāăą cçćč dďđ eèéêëēėęě gğģ iìíîïīįı kķ lĺļľł nñńņň oòóôõöøōő rŕř \
        sśşšș tţťț uùúûüūůűų yýÿ zźżž её";
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let base = |letter: char| match letter {
        _ if !letter.is_alphanumeric() => ' ',
        _ if letter.is_ascii() => letter,
        _ => (ALIKE.split(' ').find(|alike| alike.contains(letter)))
            .and_then(|alike| alike.chars().next())
            .unwrap_or(letter),
    };
    let lower = text.to_lowercase();
    lower.chars().filter(|c| !is_accent(c)).map(base).collect()
}
