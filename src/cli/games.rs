//! Iterates over the games of a file or a folder, and reports their problems.

use std::path::{Path, PathBuf};

use clap::Args;

use super::outcome::{Failure, Outcome};
use super::terminal;
use super::value_error::ValueError;
use kibitz_game::{Game, entries, game_files, unreadable};

#[derive(Args)]
pub(super) struct GameFlags {
    /// A PGN file, a saved game's journal, a folder of either, or - for standard input
    pub file: PathBuf,
    /// Only this game, counting from 1
    #[arg(long, value_name = "N", value_parser = game_number)]
    pub game: Option<usize>,
}

/// The result of handling one game.
pub(super) enum Handled {
    Done,
    /// It was refused for this reason. The other games are still handled.
    Refused(String),
    /// Nobody reads the output any more.
    Stop,
}

pub(super) fn game_number(text: &str) -> Result<usize, ValueError> {
    let number = text.trim().parse().ok().filter(|number| *number > 0);
    number.ok_or(ValueError::GameNumber)
}

pub(super) fn ply_count(text: &str) -> Result<usize, ValueError> {
    text.trim().parse().map_err(|_| ValueError::PlyCount)
}

impl GameFlags {
    pub fn files(&self) -> Result<Vec<PathBuf>, Failure> {
        game_files(&self.file).map_err(|error| Failure::new(unreadable(&self.file, &error)))
    }

    /// Calls back with each selected game and its number.
    pub fn each(
        &self,
        mut take: impl FnMut(Game, usize) -> Result<Handled, Failure>,
    ) -> Result<Outcome, Failure> {
        let files = self.files()?;
        let (mut number, mut outcome) = (0, Outcome::Done);
        let mut fail = |message: &str| {
            terminal::say(message);
            outcome = Outcome::Failed;
        };
        'files: for file in &files {
            for entry in entries(file) {
                let entry = match entry.map_err(|error| unreadable(file, &error)) {
                    Ok(entry) => entry,
                    Err(message) if files.len() == 1 && number == 0 => {
                        return Err(Failure::new(message));
                    }
                    Err(message) => {
                        fail(&message);
                        break;
                    }
                };
                number += 1;
                if self.game.is_some_and(|wanted| wanted != number) {
                    continue;
                }
                for problem in &entry.problems {
                    if problem.is_warning() {
                        tracing::warn!("{}: {problem}", file.display())
                    } else {
                        fail(&format!("{}: {problem}", file.display()))
                    }
                }
                match entry.game.map(|game| take(game, number)).transpose()? {
                    Some(Handled::Refused(message)) => fail(&message),
                    Some(Handled::Stop) => break 'files,
                    Some(Handled::Done) | None => {}
                }
                if self.game.is_some() {
                    break 'files;
                }
            }
        }
        check_count(&self.file, self.game, number).map(|()| outcome)
    }
}

fn check_count(file: &Path, wanted: Option<usize>, count: usize) -> Result<(), Failure> {
    let name = file.display();
    match wanted {
        _ if count == 0 => Err(Failure::new(format!(
            "{name}: it holds no game; give a PGN file or a folder of them"
        ))),
        Some(wanted) if wanted > count => Err(Failure::usage(format!(
            "--game: {name} has no such game; give a number from 1 to {count}"
        ))),
        _ => Ok(()),
    }
}
