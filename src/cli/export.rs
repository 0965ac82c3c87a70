//! `kibitz export`: games from PGN, in another form.

mod output;

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use output::Export;

use super::outcome::{Failure, Outcome};
use super::terminal;
use crate::game::{entries, game_files};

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
    let files = game_files(&flags.file).map_err(|error| unreadable(&flags.file, &error))?;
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

fn unreadable(file: &Path, error: &io::Error) -> Failure {
    Failure::new(crate::game::unreadable(file, error))
}
