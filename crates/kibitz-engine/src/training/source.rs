//! Where the labelled positions come from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::samples::SampleCollector;
use super::{Labeller, Recipe, TrainError, TrainingProgress, csv_file};
use crate::{Score, files};
use kibitz_game::PgnReader;

pub enum DataSource {
    /// The recipe's games, played and labelled by an engine.
    Engine(Labeller),
    /// A CSV file of FEN and score, up to so many games.
    Csv(PathBuf, u64),
    /// A PGN file with `[%eval]`, up to so many games that have it.
    Pgn(PathBuf, u64),
}

impl DataSource {
    /// Gathers the positions, and says in a few words where they are from.
    pub(super) fn collect_samples(
        &self,
        recipe: &Recipe,
        folder: &Path,
        progress: &mut dyn FnMut(TrainingProgress),
    ) -> Result<(SampleCollector, String), TrainError> {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Engine(labeller) => {
                let plan = (recipe.games, recipe.depth, recipe.seed);
                let (path, engine) = labeller.fill(folder, plan, progress)?;
                let origin = format!("{engine} at depth {}", recipe.depth);
                Ok((from_csv(&path, recipe.games, progress)?, origin))
            }
            Self::Csv(path, most) => Ok((from_csv(path, *most, progress)?, name(path))),
            Self::Pgn(path, most) => Ok((from_pgn(path, *most, progress)?, name(path))),
        }
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> TrainError {
    let (name, fault) = (path.display(), files::unreadable(error));
    TrainError(format!("{name}: the file {fault}; give another"))
}

fn from_csv(
    path: &Path,
    most_games: u64,
    progress: &mut dyn FnMut(TrainingProgress),
) -> Result<SampleCollector, TrainError> {
    progress(TrainingProgress::Reading);
    let (name, mut collector, mut bytes) = (path.display(), SampleCollector::default(), Vec::new());
    (File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)))
        .map_err(|error| unreadable(path, &error))?;
    let text = files::text(&bytes).map_err(|fault| {
        TrainError(format!(
            "{name}: the file {fault}; unpack it, or save it as CSV"
        ))
    })?;
    drop(bytes);
    let mut report =
        |line, fault| progress(TrainingProgress::Note(format!("{name}:{line}: {fault}")));
    csv_file::read(&text, most_games, &mut collector, &mut report)
        .map_err(|fault| TrainError(format!("{name}: {fault}")))?;
    Ok(collector)
}

fn from_pgn(
    path: &Path,
    most_games: u64,
    progress: &mut dyn FnMut(TrainingProgress),
) -> Result<SampleCollector, TrainError> {
    progress(TrainingProgress::Reading);
    let (name, mut collector, mut games) = (path.display(), SampleCollector::default(), 0);
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    for entry in PgnReader::new(file) {
        let entry = entry.map_err(|error| unreadable(path, &error))?;
        for problem in &entry.problems {
            progress(TrainingProgress::Note(format!("{name}: {problem}")));
        }
        let game = entry.game.unwrap_or_default();
        let scores: Vec<Option<Score>> = game.plies.iter().map(Score::of_ply).collect();
        if scores.iter().all(Option::is_none) {
            continue;
        }
        collector.begin_game("");
        for (position, score) in game.positions().iter().skip(1).zip(scores) {
            score.into_iter().for_each(|s| collector.add(position, s));
        }
        games += 1;
        if games >= most_games {
            break;
        }
    }
    match games {
        0 => Err(TrainError(format!(
            "{name}: no move has an [%eval]; export the games from Lichess with evaluations, or \
             add them with `kibitz analyse`"
        ))),
        _ => Ok(collector),
    }
}
