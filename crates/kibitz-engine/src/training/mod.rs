//! Training a network: collecting labelled positions, fitting the weights, and measuring the
//! result.

mod checkpoint;
mod csv_file;
mod epoch;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod games;
mod health;
mod labeller;
mod metrics;
mod model;
mod operations;
mod plot;
mod quick_player;
mod recipe;
mod samples;
mod source;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use checkpoint::TrainingCheckpoint;
pub use labeller::Labeller;
use metrics::{Epoch, Metrics};
use model::Model;
pub use recipe::Recipe;
pub use source::DataSource;

use super::EngineError;
use kibitz_game::replace_file;

/// The files of a run, in its folder.
pub const WEIGHTS: &str = "kibitz.weights";
pub const CURVES: &str = "curves.svg";
const CHECKPOINT: &str = "checkpoint";
/// How weights and checkpoints begin.
const BINARY_START: &str = "KIBITZ";

/// Why training ended early: one line with the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TrainError(String);

impl TrainError {
    fn unwritable(path: &Path, error: &io::Error) -> Self {
        let (name, cause) = (path.display(), error.kind());
        Self(format!(
            "{name}: it cannot be written ({cause}); give another --out"
        ))
    }
}

impl From<EngineError> for TrainError {
    fn from(error: EngineError) -> Self {
        Self(error.to_string())
    }
}

impl From<candle_core::Error> for TrainError {
    fn from(error: candle_core::Error) -> Self {
        Self(format!(
            "training has failed ({error}); try a smaller recipe"
        ))
    }
}

/// What a run reports as it goes.
pub enum TrainingProgress {
    /// How many games are labelled, and the total.
    Labelled(u64, u64),
    Reading,
    /// This share of all the epochs is done.
    Trained(f64),
    Note(String),
}

/// How a run went. As text it is a table of the held-out errors.
pub struct Summary {
    constant: Metrics,
    material: Metrics,
    epochs: Vec<Epoch>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "held out   chances error  centipawns error  correlation  verdicts right"
        )?;
        let network = self.epochs.last().map(|epoch| ("network", epoch.held_out));
        let yardsticks = [("constant", self.constant), ("material", self.material)];
        for (name, m) in yardsticks.into_iter().chain(network) {
            writeln!(
                f,
                "{name:<10} {:>13.2} {:>17.0} {:>12.3} {:>14.1}%",
                m.error, m.centipawns, m.correlation, m.verdicts
            )?;
        }
        Ok(())
    }
}

/// Trains in a folder. It resumes what is there, unless it `restarts`.
pub fn train(
    recipe: &Recipe,
    source: &DataSource,
    folder: &Path,
    restarts: bool,
    progress: &mut dyn FnMut(TrainingProgress),
) -> Result<Summary, TrainError> {
    let _lock = lock(folder)?;
    refuse_foreign(&folder.join(WEIGHTS), BINARY_START)?;
    refuse_foreign(&folder.join(CHECKPOINT), BINARY_START)?;
    refuse_foreign(&folder.join(CURVES), plot::OPENING_TAG)?;
    let (collector, origin) = source.collect_samples(recipe, folder, progress)?;
    let samples = collector.split(recipe)?;
    let (learnt, held_out) = (samples.learnt.len(), samples.held_out.len());
    let data = format!(
        "{learnt} quiet positions to learn and {held_out} held out, of {} games from {origin}",
        samples.games
    );
    progress(TrainingProgress::Note(data.clone()));

    let model = Model::new(recipe)?;
    let mut run = TrainingCheckpoint {
        path: folder.join(CHECKPOINT),
        recipe: recipe.clone(),
        samples: samples.checksum,
        epochs: Vec::new(),
    };
    if !restarts {
        run.resume(&model)?;
    }
    if let done @ 1.. = run.epochs.len() {
        progress(TrainingProgress::Note(format!(
            "resuming after epoch {done}"
        )));
    }
    let mut summary = Summary {
        constant: Metrics::of_constant(&samples),
        material: Metrics::of_material(&samples),
        epochs: run.epochs.clone(),
    };
    let export = || model.export(recipe.to_ron(), data.clone());
    for number in run.epochs.len() + 1..=recipe.epochs {
        epoch::train_epoch(&model, &samples.learnt, recipe, number, progress)?;
        let measured = Epoch::of(Arc::new(export()?), &samples);
        health::check(&model, recipe, &samples, &measured)?;
        run.epochs.push(measured);
        run.save(&model)?;
        summary.epochs.push(measured);
        save(&folder.join(CURVES), plot::curves(&summary).as_bytes())?;
        progress(TrainingProgress::Note(format!(
            "epoch {number} of {}: the error is {:.2} on learnt games and {:.2} on held-out ones",
            recipe.epochs, measured.learnt.error, measured.held_out.error
        )));
    }
    save(&folder.join(CURVES), plot::curves(&summary).as_bytes())?;
    save(&folder.join(WEIGHTS), &export()?.to_bytes())?;
    Ok(summary)
}

/// Creates the folder, and locks it against a second run until the result is dropped.
fn lock(folder: &Path) -> Result<fs::File, TrainError> {
    let file = fs::create_dir_all(folder).and_then(|()| {
        fs::File::options()
            .append(true)
            .create(true)
            .open(folder.join(".lock"))
    });
    let file = file.map_err(|error| TrainError::unwritable(folder, &error))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(TrainError(format!(
            "{}: another run is training there; give another --out",
            folder.display()
        ))),
        _ => Ok(file),
    }
}

/// Fails if a file exists that does not begin with `start`. A truncated file of ours is accepted.
fn refuse_foreign(path: &Path, start: &str) -> Result<(), TrainError> {
    let mut found = Vec::new();
    let read =
        fs::File::open(path).and_then(|file| file.take(start.len() as u64).read_to_end(&mut found));
    match read {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(TrainError::unwritable(path, &error))
        }
        _ if start.as_bytes().starts_with(&found) => Ok(()),
        _ => Err(TrainError(format!(
            "{}: Kibitz did not write this file, and does not replace it; move it, or give another --out",
            path.display()
        ))),
    }
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    replace_file(path, bytes).map_err(|error| TrainError(error.to_string()))
}
