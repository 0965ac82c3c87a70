//! `kibitz export`: games from PGN, in another form.

mod output;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use output::Export;

use super::games::{GameFlags, Handled, ply_count};
use super::outcome::{Failure, Outcome};
use kibitz_ecs::settings::{Languages, Settings};
use kibitz_hall::lichess::{LichessError, Study};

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
    /// Send each game to this Lichess study, by its address or id
    #[arg(long, value_name = "STUDY", conflicts_with_all = ["format", "out", "ply"])]
    study: Option<String>,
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

fn send_to_study(games: &GameFlags, study: &str, settings: &Settings) -> Result<Outcome, Failure> {
    let failed = |error: LichessError| Failure::new(format!("--study: {error}"));
    let study = Study::new(study, &settings.broadcast).map_err(failed)?;
    let outcome = games.each(|game, _| study.add(&game).map(|()| Handled::Done).map_err(failed))?;
    super::terminal::print(&format!("{}\n", study.url()))?;
    Ok(outcome)
}

pub(super) fn run(flags: &ExportFlags, settings: &Settings) -> Result<Outcome, Failure> {
    if let Some(study) = &flags.study {
        return send_to_study(&flags.games, study, settings);
    }
    let language = Languages::load(settings)?.first;
    let mut export = Export::new(flags, &flags.games.files()?, language)?;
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
