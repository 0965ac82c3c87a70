//! One pass over the samples.

use candle_core::{Device, Result, Tensor};
use candle_nn::{AdamW, Optimizer, ParamsAdamW, loss};

use super::model::{ForwardPass, Model};
use super::samples::{TrainingSample, chances};
use super::{Recipe, TrainingProgress};
use crate::Score;
use crate::network::shape::Output;

/// The optimiser starts afresh in each epoch, so resuming needs only the weights. The learning rate
/// warms up over this many steps, while the optimiser estimates the size of the gradients.
const WARM_UP_STEPS: usize = 50;
/// The weight of the verdict's loss. The score's has weight 1, as the search depends on it.
const VERDICT_WEIGHT: f64 = 0.03;
/// Adam's epsilon. It keeps rarely used weights from drifting.
const ADAM_EPSILON: f64 = 1e-6;

/// Trains on every sample once. Epochs count from 1.
pub(super) fn train_epoch(
    model: &Model,
    samples: &[TrainingSample],
    recipe: &Recipe,
    epoch: usize,
    progress: &mut dyn FnMut(TrainingProgress),
) -> Result<()> {
    let mut order: Vec<&TrainingSample> = samples.iter().collect();
    fastrand::Rng::with_seed(recipe.seed.wrapping_add(epoch as u64)).shuffle(&mut order);
    let adam = |variables, weight_decay| {
        let settings = ParamsAdamW {
            weight_decay,
            eps: ADAM_EPSILON,
            ..ParamsAdamW::default()
        };
        AdamW::new(variables, settings)
    };
    // The direct path holds the piece values, so it gets no weight decay.
    let mut direct = model.variables();
    let others = direct.split_off(1);
    let mut optimisers = [adam(direct, 0.0)?, adam(others, recipe.weight_decay)?];

    let steps = order.len().div_ceil(recipe.batch);
    for (step, batch) in order.chunks(recipe.batch).enumerate() {
        let done = ((epoch - 1) as f64 + step as f64 / steps as f64) / recipe.epochs as f64;
        let warmth = ((step + 1) as f64 / WARM_UP_STEPS.min(steps.div_ceil(4)) as f64).min(1.0);
        let gradients = loss(&model.run(batch)?, batch, recipe.output)?.backward()?;
        for optimiser in &mut optimisers {
            optimiser.set_learning_rate(recipe.learning_rate * warmth * (1.0 - done));
            optimiser.step(&gradients)?;
        }
        progress(TrainingProgress::Trained(done));
    }
    Ok(())
}

fn loss(pass: &ForwardPass, batch: &[&TrainingSample], output: Output) -> Result<Tensor> {
    let labels = || batch.iter().map(|sample| sample.centipawns);
    let score = || {
        // The cross-entropy of the chances, written so that no logit overflows it.
        let wanted = Tensor::from_iter(labels().map(chances), &Device::Cpu)?;
        let logits = &pass.scores;
        let softened = ((logits.abs()?.neg()?.exp()? + 1.0)?.log()? + logits.relu()?)?;
        (softened - (logits * wanted)?)?.mean_all()
    };
    let verdict = || {
        let wanted = labels().map(|label| Score::Centipawns(label).verdict() as u32);
        loss::cross_entropy(&pass.verdicts, &Tensor::from_iter(wanted, &Device::Cpu)?)
    };
    match output {
        Output::Score => score(),
        Output::Verdict => verdict(),
        Output::Both => score()? + (verdict()? * VERDICT_WEIGHT)?,
    }
}
