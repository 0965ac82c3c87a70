//! Fits the decoder's costs, by maximum likelihood over the games that it weighed for each trial.

use kibitz_tracker::{Event, TEMPERATURE, Tally};

/// The spread of the prior around each cost as it stands. The simulator has far more mishaps than
/// real play, and most events are decided by the pictures whatever they cost.
const PRIOR_SPREAD: f32 = 1.0;
const STEPS: usize = 2000;
const RATE: f32 = 0.02;

/// One game that the decoder weighed.
pub struct Candidate {
    pub is_true: bool,
    /// How much more it cost than the best, and the difference in events that is part of that.
    pub gap: f32,
    pub tally: Tally,
}

/// Prints each cost beside its fitted value.
pub fn print(trials: &[&[Candidate]]) {
    let is_informative =
        |trial: &&&[Candidate]| trial.len() > 1 && trial.iter().any(|it| it.is_true);
    let trials: Vec<&[Candidate]> = trials.iter().filter(is_informative).copied().collect();
    let mut shifts = vec![0.0; Event::ALL.len()];
    let before = loss(&trials, &shifts).0;
    for _ in 0..STEPS {
        let slopes = loss(&trials, &shifts).1;
        for ((shift, slope), event) in shifts.iter_mut().zip(slopes).zip(Event::ALL) {
            *shift = (*shift - RATE * (slope + *shift / PRIOR_SPREAD.powi(2))).max(-event.cost());
        }
    }
    println!("{:20}   now fitted", "event");
    for (event, shift) in Event::ALL.iter().zip(&shifts) {
        println!(
            "{:20}{:6.1}{:7.1}",
            format!("{event:?}"),
            event.cost(),
            event.cost() + shift
        );
    }
    let after = loss(&trials, &shifts).0;
    println!(
        "negative log likelihood of {} games: {before:.1} now, {after:.1} fitted",
        trials.len()
    );
}

/// The negative log likelihood of the true games with the costs shifted, and its gradient.
fn loss(trials: &[&[Candidate]], shifts: &[f32]) -> (f32, Vec<f32>) {
    let (mut loss, mut slopes) = (0.0, vec![0.0; shifts.len()]);
    for trial in trials {
        let odds = |it: &Candidate| {
            let shift: f32 = shifts
                .iter()
                .zip(it.tally.0)
                .map(|(shift, times)| shift * f32::from(times))
                .sum();
            (-(it.gap + shift) / TEMPERATURE).exp()
        };
        let all: f32 = trial.iter().map(odds).sum();
        let right: f32 = trial.iter().filter(|it| it.is_true).map(odds).sum();
        loss += (all / right).ln();
        for candidate in *trial {
            let weight = odds(candidate) * (f32::from(candidate.is_true) / right - 1.0 / all);
            for (slope, times) in slopes.iter_mut().zip(candidate.tally.0) {
                *slope += weight * f32::from(times) / TEMPERATURE;
            }
        }
    }
    (loss, slopes)
}
