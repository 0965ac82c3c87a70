//! Metrics of a network, and of two baselines that need no network.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::samples::{Samples, TrainingSample, chances};
use crate::engine::exchange::material;
use crate::network::NetworkRunner;
use crate::{Network, Score, Verdict};

/// This many samples give an error to within about 1%.
const MAX_METRIC_SAMPLES: usize = 30_000;
/// Scores are clamped to this many centipawns, since all larger ones mean a won game.
const MAX_COMPARED_CENTIPAWNS: i32 = 1000;

/// The metrics of one predictor on some samples.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Metrics {
    /// The root of the mean squared error of the winning chances, in percentage points.
    pub error: f64,
    /// The mean absolute error.
    pub centipawns: f64,
    /// Of the centipawns with the labels, from White's view.
    pub correlation: f64,
    /// The percentage of verdicts that are right.
    pub verdicts: f64,
    /// The standard deviation of the guessed chances, in percentage points.
    pub(super) spread: f64,
}

/// The metrics after one epoch.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub learnt: Metrics,
    pub held_out: Metrics,
}

impl Epoch {
    /// Measures the network as the engine runs it, with its first layer quantised.
    pub(super) fn of(network: Arc<Network>, samples: &Samples) -> Self {
        let mut judge = NetworkRunner::new(network);
        let mut guess = |TrainingSample { board, mover, .. }: &TrainingSample| {
            (judge.score(board, *mover), judge.verdict(board, *mover))
        };
        Self {
            learnt: Metrics::of(&samples.learnt, &mut guess),
            held_out: Metrics::of(&samples.held_out, &mut guess),
        }
    }
}

/// At most `most` samples, evenly spread.
pub(super) fn some(
    samples: &[TrainingSample],
    most: usize,
) -> impl Iterator<Item = &TrainingSample> {
    samples.iter().step_by(samples.len().div_ceil(most).max(1))
}

fn verdict(sample: &TrainingSample, centipawns: i32) -> Verdict {
    Score::for_mover(sample.mover, centipawns).verdict()
}

impl Metrics {
    /// The baseline that always predicts the training set's mean score and commonest verdict.
    pub(super) fn of_constant(samples: &Samples) -> Self {
        let learnt = || samples.learnt.iter();
        let mean = learnt().map(|s| i64::from(s.centipawns)).sum::<i64>() / learnt().len() as i64;
        let count = |v: &Verdict| learnt().filter(|s| verdict(s, s.centipawns) == *v).count();
        let commonest = (Verdict::ALL.into_iter().max_by_key(count)).unwrap_or(Verdict::Equal);
        Self::of(&samples.held_out, &mut |_| (mean as i32, commonest))
    }

    pub(super) fn of_material(samples: &Samples) -> Self {
        Self::of(&samples.held_out, &mut |sample| {
            let lead = material(&sample.board, sample.mover);
            (lead, verdict(sample, lead))
        })
    }

    /// `guess` gives the mover's centipawns and the verdict.
    fn of(
        samples: &[TrainingSample],
        guess: &mut dyn FnMut(&TrainingSample) -> (i32, Verdict),
    ) -> Self {
        let guesses: Vec<_> = some(samples, MAX_METRIC_SAMPLES)
            .map(|s| (s, guess(s)))
            .collect();
        let mean = |term: &dyn Fn(&TrainingSample, i32, Verdict) -> f64| {
            let terms = guesses.iter().map(|(s, (cp, said))| term(s, *cp, *said));
            terms.sum::<f64>() / guesses.len() as f64
        };
        let percent = |centipawns| 100.0 * f64::from(chances(centipawns));
        let white = |s: &TrainingSample, cp: i32| {
            f64::from(
                s.mover
                    .fold_wb(cp, -cp)
                    .clamp(-MAX_COMPARED_CENTIPAWNS, MAX_COMPARED_CENTIPAWNS),
            )
        };
        type Term<'a> = &'a dyn Fn(&TrainingSample, i32) -> f64;
        let covariance = |a: Term, b: Term| {
            let (mean_a, mean_b) = (mean(&|s, cp, _| a(s, cp)), mean(&|s, cp, _| b(s, cp)));
            mean(&|s, cp, _| (a(s, cp) - mean_a) * (b(s, cp) - mean_b))
        };
        let (label, guessed): (Term, Term) = (&|s, _| white(s, s.centipawns), &|_, cp| percent(cp));
        let spreads = (covariance(&white, &white) * covariance(label, label)).sqrt();
        Self {
            error: mean(&|s, cp, _| (percent(cp) - percent(s.centipawns)).powi(2)).sqrt(),
            centipawns: mean(&|s, cp, _| (white(s, cp) - label(s, cp)).abs()),
            correlation: covariance(&white, label) / spreads.max(f64::MIN_POSITIVE),
            verdicts: mean(&|s, _, said| 100.0 * f64::from(said == verdict(s, s.centipawns))),
            spread: covariance(guessed, guessed).sqrt(),
        }
    }
}
