//! `kibitz train`.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::built_in::BookFlags;
use super::engine_flags::EngineFlags;
use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::training::{
    self, CURVES, DataSource, Labeller, Recipe, TrainingProgress, WEIGHTS,
};

#[derive(Args)]
pub(super) struct TrainFlags {
    /// The folder for the weights, the curves and all that resuming needs
    #[arg(long, value_name = "DIR", default_value = "kibitz-training")]
    out: PathBuf,
    /// A RON recipe, in place of the one that made the built-in weights
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Learn from a CSV file of FEN and White's centipawns, and run no engine
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pgn", "engine", "depth"])]
    csv: Option<PathBuf>,
    /// Learn from a PGN file with [%eval], and run no engine
    #[arg(long, value_name = "FILE", conflicts_with_all = ["engine", "depth"])]
    pgn: Option<PathBuf>,
    /// Play so many games, or read no more of a file
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// Label at this depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Go through the positions so many times
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    epochs: Option<u16>,
    /// Decides the games, the split, the first weights and the order of learning
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run so many engines at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,
    /// Learn from the start, whatever the folder holds; labelled positions are kept
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    book: BookFlags,
}

pub(super) fn run(flags: &TrainFlags, settings: EngineSettings) -> Result<Outcome, Failure> {
    let recipe = flags.recipe.as_deref().map(Recipe::open).transpose()?;
    let mut recipe = recipe.unwrap_or_default();
    recipe.games = flags.games.unwrap_or(recipe.games);
    recipe.depth = flags.depth.unwrap_or(recipe.depth);
    recipe.epochs = flags.epochs.map_or(recipe.epochs, usize::from);
    recipe.seed = flags.seed.unwrap_or(recipe.seed);
    let most_games = flags.games.unwrap_or(u64::MAX);
    let source = match (&flags.csv, &flags.pgn) {
        (Some(file), _) => DataSource::Csv(file.clone(), most_games),
        (_, Some(file)) => DataSource::Pgn(file.clone(), most_games),
        _ => DataSource::Engine(labeller(flags, settings)?),
    };

    let mut bar = super::progress::Progress::new();
    let mut show = |progress| {
        let (task, share) = match progress {
            TrainingProgress::Labelled(done, all) => ("labelling", done as f64 / all as f64),
            TrainingProgress::Reading => ("reading", 0.0),
            TrainingProgress::Trained(share) => ("learning", share),
            TrainingProgress::Note(note) => return terminal::say(&note),
        };
        bar.tell(task, share);
    };
    super::stopping::quit_on_interruption("the same command goes on where it left off");
    let summary = training::train(&recipe, &source, &flags.out, flags.restart, &mut show);
    drop(bar);
    terminal::print(&summary?.to_string())?;
    let [weights, curves] = [WEIGHTS, CURVES].map(|name| flags.out.join(name));
    let (weights, curves) = (weights.display(), curves.display());
    terminal::say(&format!(
        "wrote {curves} and {weights}; play with --weights"
    ));
    Ok(Outcome::Done)
}

fn labeller(flags: &TrainFlags, mut settings: EngineSettings) -> Result<Labeller, Failure> {
    flags.engine.apply(&mut settings)?;
    let mut command = settings.command().ok_or_else(|| {
        Failure::new(
            "there is no UCI engine to label positions; install Stockfish, name one with --engine, \
             or give --csv or --pgn",
        )
    })?;
    // Nothing else in this process needs the processor.
    command.yields = false;
    // The hash table is cleared for each game, and clearing a large one takes longer than the game.
    command.options.insert(0, ("Hash".into(), "1".into()));
    Ok(Labeller {
        command,
        book: flags.book.open(&settings)?,
        jobs: flags.jobs.into(),
    })
}
