//! `kibitz export`: games from PGN, in another form.

mod output;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use output::Export;

use super::outcome::{Failure, Outcome};
use super::terminal;
use crate::capture::cause;
use crate::game::{JOURNAL, PgnEntry, PgnReader, SavedGame, is_journal};

#[derive(Args)]
pub(super) struct ExportFlags {
    /// A PGN file, a saved game's journal, a folder of either, or - for standard input
    file: PathBuf,
    /// What to make [default: what the name of --out ends in, or else pgn]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file, or to a new file for each game in this folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only this game, counting from 1
    #[arg(long, value_name = "N", value_parser = game_number)]
    game: Option<usize>,
    /// Stop after this many plies; 0 is the starting position
    #[arg(long, value_name = "N", value_parser = ply_count)]
    ply: Option<usize>,
    /// The paper of a PDF
    #[arg(long, ignore_case = true, default_value = "a4")]
    paper: PaperFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Pgn,
    Fen,
    #[value(alias = "txt")]
    Text,
    Pdf,
    Lichess,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaperFlag {
    A4,
    Letter,
}

fn game_number(text: &str) -> Result<usize, &'static str> {
    let number = text.trim().parse().ok().filter(|number| *number > 0);
    number.ok_or("that is not a game's number; the first game is 1")
}

fn ply_count(text: &str) -> Result<usize, &'static str> {
    (text.trim().parse()).map_err(|_| "that is not a number of plies; 0 is the starting position")
}

pub(super) fn run(flags: &ExportFlags) -> Result<Outcome, Failure> {
    let files = files(&flags.file)?;
    let mut export = Export::new(flags, &files)?;
    let (mut number, mut outcome) = (0, Outcome::Done);
    let mut fail = |message: &str| {
        terminal::say(message);
        outcome = Outcome::Failed;
    };
    'files: for file in &files {
        for entry in entries(file) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if files.len() == 1 && number == 0 => {
                    return Err(unreadable(file, &error));
                }
                Err(error) => {
                    fail(&unreadable(file, &error).message);
                    break;
                }
            };
            number += 1;
            if flags.game.is_some_and(|wanted| wanted != number) {
                continue;
            }
            for problem in &entry.problems {
                match problem.is_warning() {
                    true => tracing::warn!("{}: {problem}", file.display()),
                    false => fail(&format!("{}: {problem}", file.display())),
                }
            }
            match (entry.game, flags.ply) {
                (None, _) => {}
                (Some(game), Some(ply)) if ply > game.plies.len() => fail(&format!(
                    "--ply: game {number} has only {} plies; give no more than that",
                    game.plies.len()
                )),
                (Some(game), Some(ply)) => export.add(game.until(ply), number)?,
                (Some(game), None) => export.add(game, number)?,
            }
            if flags.game.is_some() || export.is_unread {
                break 'files;
            }
        }
    }
    let name = flags.file.display();
    if number == 0 {
        let way_out = "give a PGN file or a folder of them";
        return Err(Failure::new(format!("{name}: it holds no game; {way_out}")));
    }
    if flags.game.is_some_and(|wanted| wanted > number) {
        let way_out = format!("give a number from 1 to {number}");
        return Err(Failure::usage(format!(
            "--game: {name} has no such game; {way_out}"
        )));
    }
    export.finish()?;
    Ok(outcome)
}

/// The file itself, or a folder's journals and other PGN files in natural order.
fn files(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listing = fs::read_dir(path).and_then(|all| all.map(|one| Ok(one?.path())).collect());
    let mut files: Vec<PathBuf> = listing.map_err(|error| unreadable(path, &error))?;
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
    files.sort_by(|a, b| natord::compare(&name(a), &name(b)).then(a.cmp(b)));
    Ok(files)
}

/// The games of one file. This is the one place that knows what kinds of file hold games.
fn entries(file: &Path) -> Box<dyn Iterator<Item = io::Result<PgnEntry>>> {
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

/// As much of a journal's game as can be read, and then why that is not all.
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

fn unreadable(file: &Path, error: &io::Error) -> Failure {
    let file = file.display();
    Failure::new(match error.kind() {
        io::ErrorKind::Other => error.to_string(),
        io::ErrorKind::InvalidData => format!("{file}: {error}"),
        _ => format!(
            "{file}: it cannot be read ({}); check the name and its permissions",
            cause(error)
        ),
    })
}
