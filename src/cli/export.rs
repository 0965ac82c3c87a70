//! `kibitz export`: games from PGN, in another form.

mod output;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use output::Export;

use super::games::{GameFlags, Handled, ply_count};
use super::outcome::{Failure, Outcome};

#[derive(Args)]
pub(super) struct ExportFlags {
    #[command(flatten)]
    games: GameFlags,
    /// What to make [default: what the name of --out ends in, or else pgn]
    #[arg(long, ignore_case = true)]
    format: Option<ExportFormat>,
    /// Write to this file, or to a new file for each game in this folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Stop after this many plies; 0 is the starting position
    #[arg(long, value_name = "N", value_parser = ply_count)]
    ply: Option<usize>,
    /// The paper of a PDF
    #[arg(long, ignore_case = true, default_value = "a4")]
    paper: PaperFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ExportFormat {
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

pub(super) fn run(flags: &ExportFlags) -> Result<Outcome, Failure> {
    let mut export = Export::new(flags, &flags.games.files()?)?;
    let outcome = flags.games.each(|game, number| {
        match flags.ply {
            Some(ply) if ply > game.plies.len() => {
                return Ok(Handled::Refused(format!(
                    "--ply: game {number} has only {} plies; give no more than that",
                    game.plies.len()
                )));
            }
            Some(ply) => export.add(game.until(ply), number)?,
            None => export.add(game, number)?,
        }
        Ok(if export.is_pipe_closed {
            Handled::Stop
        } else {
            Handled::Done
        })
    })?;
    export.finish()?;
    Ok(outcome)
}
