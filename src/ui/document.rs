//! Reading what is to be reviewed: a file that was named or dropped, or text that was pasted.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kibitz_capture::{
    Address, CameraSettings, Capture, CaptureError, Picture, is_photo, read_photo,
};
use kibitz_game::{
    Game, JOURNAL, JournalError, PgnEntry, PgnReader, SavedGame, Start, StartError, entries,
    game_files, is_journal, unreadable,
};
use kibitz_tracker::tracking::{KnownSet, Scan, TrackerOptions, scan};
use kibitz_tracker::vision::warp;

/// The most games of a file that are loaded at once. They take about 150 MB.
const MAX_GAMES: usize = 10_000;
/// Far longer than any FEN, in any encoding.
const MAX_FEN_BYTES: u64 = 1024;
/// The pixels along a scanned board as it is shown, and the squares around it.
const PHOTO_SIDE: usize = 640;
const PHOTO_MARGIN: f64 = 0.6;

/// Why something cannot be opened. The message is one line, with the cause and the way out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Footage(#[from] CaptureError),
    #[error(transparent)]
    Fen(#[from] StartError),
    #[error("{}", unreadable(.0, .1))]
    Unreadable(PathBuf, io::Error),
    #[error("{name} has no game {wanted}; give one from 1 to {count}")]
    NoSuchGame {
        name: String,
        wanted: usize,
        count: usize,
    },
    #[error("{0}: it holds no game; give PGN, a FEN or a saved game")]
    NoGames(String),
    #[error("{0}: no chess board was found; show the whole board in even light")]
    NoBoard(String),
}

/// Something to review, with the name that it is shown under.
pub(crate) struct Document {
    pub(super) name: String,
    pub(super) contents: DocumentContents,
    /// What could not be read, in one line.
    pub(super) warning: Option<String>,
}

pub(super) enum DocumentContents {
    /// A position that a person has still to check, with the board as the photo shows it.
    Scan(Box<Scan>, Arc<Picture>),
    Table(TableContents),
}

pub(super) enum TableContents {
    /// The games, how many of the file's come before them, and the number of the one to show.
    Games(Vec<Game>, usize, usize),
    /// The parts of one game.
    Saved(Vec<SavedGame>),
    Footage(Box<Capture>),
}

impl Document {
    /// A PGN or FEN file, a saved game, a folder of games, a video, a photo or a folder of photos.
    /// `game` counts from 1.
    pub(crate) fn of_path(path: &Path, game: usize) -> Result<Self, LoadError> {
        let name = path.file_name().unwrap_or(path.as_os_str());
        let name = name.to_string_lossy().into_owned();
        let whole = |contents| Self {
            name: name.clone(),
            contents: DocumentContents::Table(contents),
            warning: None,
        };
        // The journal beside a saved game's PGN also has its pictures, and takes corrections.
        let is_pgn = path.extension().is_some_and(|ending| ending == "pgn");
        let journal = Some(path.with_extension(JOURNAL)).filter(|j| is_pgn && j.exists());
        if is_journal(path) || journal.is_some() {
            match SavedGame::read(journal.as_deref().unwrap_or(path)) {
                Ok(saved) => return Ok(whole(TableContents::Saved(saved.with_earlier_parts()))),
                Err(error) if is_journal(path) => return Err(error.into()),
                Err(_) => {}
            }
        }
        if let Some(start) = fen_in(path) {
            return Ok(Self::of_position(name, start));
        }
        if path.is_file() && is_photo(path) {
            let (options, set) = (TrackerOptions::default(), KnownSet::default());
            return Self::of_picture(name, &read_photo(path)?, &options, &set);
        }
        let files = game_files(path).map_err(|error| LoadError::Unreadable(path.into(), error))?;
        let named = |file| entries(file).map(move |entry| (file, entry));
        let mut all = files.iter().flat_map(|file| named(file)).peekable();
        let is_footage = match all.peek() {
            Some((_, Err(error))) => error.kind() == ErrorKind::InvalidData && !is_pgn,
            Some(_) => false,
            None => path.is_dir(),
        };
        if is_footage {
            let capture = Capture::open_with(&Address::new(path), CameraSettings::default())?;
            return Ok(whole(TableContents::Footage(Box::new(capture))));
        }
        let all = all
            .map(|(file, entry)| entry.map_err(|error| LoadError::Unreadable(file.into(), error)));
        Self::of_entries(name, all, game)
    }

    pub(super) fn of_position(name: String, start: Start) -> Self {
        Self {
            name,
            contents: DocumentContents::Table(TableContents::Games(vec![Game::study(start)], 0, 1)),
            warning: None,
        }
    }

    pub(super) fn of_picture(
        name: String,
        picture: &Picture,
        options: &TrackerOptions,
        set: &KnownSet,
    ) -> Result<Self, LoadError> {
        let scanned = scan(picture, options, set).map_err(|_| LoadError::NoBoard(name.clone()))?;
        let board = warp(picture, &scanned.grid, PHOTO_SIDE, PHOTO_MARGIN);
        Ok(Self {
            name,
            contents: DocumentContents::Scan(Box::new(scanned), Arc::new(board)),
            warning: None,
        })
    }

    /// A FEN, PGN, or the name of a file as a file manager copies it.
    pub(super) fn of_text(text: &str) -> Result<Self, LoadError> {
        let name = "The pasted text".to_owned();
        let decoded = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        for address in [text, &decoded].map(Address::new) {
            if let Some(path) = address.path().filter(|p| p.is_absolute() && p.exists()) {
                return Self::of_path(path, 1);
            }
        }
        let first_word = text.split_whitespace().next().unwrap_or_default();
        if first_word.matches('/').count() == 7 {
            let start = text.parse::<Start>()?;
            let games = [Ok(PgnEntry::of(Game::study(start)))];
            return Self::of_entries(name, games.into_iter(), 1);
        }
        let failed = |error| LoadError::Unreadable(PathBuf::from(&name), error);
        let all = PgnReader::new(text.as_bytes()).map(|entry| entry.map_err(failed));
        Self::of_entries(name.clone(), all, 1)
    }

    fn of_entries(
        name: String,
        all: impl Iterator<Item = Result<PgnEntry, LoadError>>,
        wanted: usize,
    ) -> Result<Self, LoadError> {
        let skipped = wanted.saturating_sub(1) / MAX_GAMES * MAX_GAMES;
        let (mut games, mut problems, mut count) = (Vec::new(), Vec::new(), 0);
        let mut first_error = None;
        for entry in all {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    problems.push(error.to_string());
                    first_error.get_or_insert(error);
                    continue;
                }
            };
            count += 1;
            if count > skipped + MAX_GAMES {
                let more = format!("{name} has more games; open the next with --game {count}");
                problems.insert(0, more);
                break;
            } else if count > skipped {
                let own: Vec<String> = entry.problems.iter().map(ToString::to_string).collect();
                problems.extend(own.iter().map(|problem| format!("{name}: {problem}")));
                // A game that cannot be read keeps its number, and its comment says why it is
                // empty.
                games.push(entry.game.unwrap_or_else(|| {
                    let mut refused = Game::default();
                    refused.comments = own;
                    refused
                }));
            }
        }
        let is_something =
            |game: &Game| !(game.plies.is_empty() && game.tags.is_empty() && game.start.is_usual());
        if count > 0 && wanted > count {
            return Err(LoadError::NoSuchGame {
                name,
                wanted,
                count,
            });
        } else if !games.iter().any(is_something) {
            return Err(first_error
                .filter(|_| count == 0)
                .unwrap_or(LoadError::NoGames(name)));
        }
        let warning = match &problems[..] {
            [] => None,
            [only] => Some(only.clone()),
            [first, more @ ..] => Some(format!("{first} (and {} more problems)", more.len())),
        };
        Ok(Self {
            name,
            contents: DocumentContents::Table(TableContents::Games(
                games,
                skipped,
                wanted - skipped,
            )),
            warning,
        })
    }
}

fn fen_in(file: &Path) -> Option<Start> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(Some(file).filter(|file| file.is_file())?).ok()?;
    file.take(MAX_FEN_BYTES).read_to_end(&mut bytes).ok()?;
    kibitz_game::whole_text(&bytes).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(document: Result<Document, LoadError>) -> (Vec<Game>, usize, Option<String>) {
        match document.unwrap() {
            Document {
                contents: DocumentContents::Table(TableContents::Games(games, skipped, _)),
                warning,
                ..
            } => (games, skipped, warning),
            _ => panic!("it was not read as games"),
        }
    }

    #[test]
    fn pasted_text_is_a_fen_or_games_or_a_files_name() {
        let fen = "4k3/8/8/8/8/8/8/R3K3 b - - 0 41";
        let (study, ..) = games(Document::of_text(&format!(" {fen}\r\n")));
        assert_eq!((study[0].to_fen(), study[0].is_study()), (fen.into(), true));

        let folder = tempfile::tempdir().unwrap();
        let (file, pgn) = (folder.path().join("a b.pgn"), "1. e4 *\n\n1. d4 Ke3 *");
        std::fs::write(&file, pgn).unwrap();
        let link = format!("file://{}\n", file.display()).replace(' ', "%20");
        for text in [pgn, &link] {
            let (two, _, warning) = games(Document::of_text(text));
            assert_eq!(two.len(), 2);
            assert!(warning.unwrap().contains("game 2, line 3"));
        }
    }

    #[test]
    fn other_text_is_refused_with_its_cause() {
        for (text, cause) in [
            ("", "holds no game"),
            ("See you at eight.", "holds no game"),
            ("8/8/8/8/8/8/8/K7 w - - 0 1", "a king is missing"),
        ] {
            let refusal = Document::of_text(text).err().unwrap().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn a_large_file_is_held_in_parts() {
        let one = || Ok(PgnEntry::of(Game::study(Start::default())));
        let open = |wanted| {
            let all = std::iter::repeat_with(one).take(MAX_GAMES + 5);
            games(Document::of_entries("all.pgn".to_owned(), all, wanted))
        };
        assert!(open(1).2.unwrap().ends_with("--game 10001"));
        let (rest, skipped, warning) = open(MAX_GAMES + 1);
        assert_eq!((rest.len(), skipped, warning), (5, MAX_GAMES, None));
    }
}
