//! The games in a file or a folder, whatever kind of file holds them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::cause;
use super::{Game, JOURNAL, PgnEntry, PgnReader, SavedGame, is_journal};

/// The file in which a broadcast keeps its round. Beside journals it only repeats their games.
pub const ROUND_FILE: &str = "games.pgn";

/// Whether every game in a file has the tags that a broadcast gives to its games.
pub fn is_from_a_broadcast(file: &Path) -> bool {
    let has_tags = |game: Game| {
        ["GameId", "Board", "Round"]
            .iter()
            .all(|tag| game.tag(tag).is_some())
    };
    entries(file).all(|entry| entry.is_ok_and(|entry| entry.game.is_some_and(has_tags)))
}

/// The file itself, or a folder's journals and other PGN files in natural order.
pub fn game_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listing = fs::read_dir(path)?.map(|one| Ok(one?.path()));
    let mut files: Vec<PathBuf> = listing.collect::<io::Result<_>>()?;
    let name = |file: &Path| {
        file.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    };
    let is_pgn =
        |file: &Path| name(file).ends_with(".pgn") && !file.with_extension(JOURNAL).exists();
    files.retain(|file| {
        file.is_file() && (is_journal(file) || is_pgn(file)) && !name(file).starts_with('.')
    });
    if files.iter().any(|file| is_journal(file)) {
        files.retain(|file| name(file) != ROUND_FILE || !is_from_a_broadcast(file));
    }
    files.sort_by(|a, b| natord::compare(&name(a), &name(b)).then(a.cmp(b)));
    Ok(files)
}

/// The games of one file. This is the one place that knows what kinds of file hold games.
pub fn entries(file: &Path) -> Box<dyn Iterator<Item = io::Result<PgnEntry>>> {
    if is_journal(file) {
        return Box::new(saved_game(file).into_iter());
    }
    let source: Box<dyn Read> = match file.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => match File::open(file) {
            Ok(file) => Box::new(file),
            Err(error) => return Box::new([Err(error)].into_iter()),
        },
    };
    Box::new(PgnReader::new(source))
}

/// As much of a journal's game as can be read, followed by an error if that is not all of it.
fn saved_game(journal: &Path) -> Vec<io::Result<PgnEntry>> {
    let (game, problem) = match SavedGame::read(journal) {
        Ok(saved) => (Some(saved.game), saved.problem),
        Err(error) => (None, Some(error)),
    };
    let mut entries: Vec<_> = game
        .map(|game| {
            Ok(PgnEntry {
                number: 1,
                game: Some(game),
                problems: Vec::new(),
            })
        })
        .into_iter()
        .collect();
    match problem {
        Some(problem) if problem.is_harmless() => tracing::warn!("{problem}"),
        Some(problem) => entries.push(Err(io::Error::other(problem))),
        None => {}
    }
    entries
}

/// Why [`entries`] or [`game_files`] failed: one line with the name, the cause and the way out.
pub fn unreadable(file: &Path, error: &io::Error) -> String {
    let file = file.display();
    match error.kind() {
        io::ErrorKind::Other => error.to_string(),
        io::ErrorKind::InvalidData => {
            format!("{file}: {error}; unpack it, or save it as PGN in UTF-8")
        }
        _ => format!(
            "{file}: it cannot be read ({}); check the name and its permissions",
            cause(error)
        ),
    }
}
