//! Detects a network that has collapsed in training.

use super::metrics::{Epoch, some};
use super::model::Model;
use super::samples::{Samples, TrainingSample};
use super::{Recipe, TrainError};

/// The number of positions on which the layers are checked.
const PROBE_POSITIONS: usize = 1024;
/// A unit is alive if its outputs span more than this, the first layer's quantisation step.
const MIN_SPAN: f32 = 1e-3;
/// A layer with no more than this share of living units is dead.
const MIN_LIVING: f64 = 0.1;
/// The outputs barely vary below this standard deviation, in percentage points of winning chances.
/// It is some 20 centipawns, and real games give ten times as much.
const MIN_SPREAD: f64 = 2.0;
const SLOWER: &str = "lower `learning_rate` or `weight_decay` in the recipe";

pub(super) fn check(
    model: &Model,
    recipe: &Recipe,
    samples: &Samples,
    measured: &Epoch,
) -> Result<(), TrainError> {
    let stop = |fault: String| Err(TrainError(format!("training has stopped: {fault}")));
    for variable in model.variables() {
        if !variable.sqr()?.sum_all()?.to_scalar::<f32>()?.is_finite() {
            return stop(format!("the weights grew without bound; {SLOWER}"));
        }
    }
    let probe: Vec<&TrainingSample> = some(&samples.learnt, PROBE_POSITIONS).collect();
    for (layer, outputs) in model.run(&probe)?.hidden.iter().enumerate() {
        let spans: Vec<f32> = (outputs.max(0)? - outputs.min(0)?)?.to_vec1()?;
        let (living, all) = (spans.iter().filter(|s| **s > MIN_SPAN).count(), spans.len());
        if living as f64 <= MIN_LIVING * all as f64 {
            let name = match layer.checked_sub(recipe.convolutions.len()) {
                None => format!("convolution {}", layer + 1),
                Some(dense) => format!("dense layer {}", dense + 1),
            };
            return stop(format!(
                "{name} has died, with {living} of its {all} units still varying; {SLOWER}"
            ));
        }
    }
    match measured.learnt.spread {
        spread if spread < MIN_SPREAD => stop(format!(
            "the outputs barely vary ({spread:.1} points of winning chances); check that the \
             scores differ and are in centipawns, or {SLOWER}"
        )),
        _ => Ok(()),
    }
}
