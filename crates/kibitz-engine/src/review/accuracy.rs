//! One figure for how well a side played, by the method that Lichess describes.

use shakmaty::Color;

use super::{Score, cost};

/// Scores are capped at this many centipawns, so that a slower win does not count as a mistake.
const MAX_CENTIPAWNS: i32 = 1000;
/// The least and the most that a move weighs, in points of winning percentage.
const WEIGHTS: (f32, f32) = (0.5, 12.0);

/// Averages two means of a side's move accuracies: one weighted towards sharp positions, and the
/// harmonic mean, which a single blunder lowers a lot. `first` made the first move.
pub(super) fn of(scores: &[Option<Score>], first: Color, side: Color) -> Option<f32> {
    let capped =
        |score: Score| Score::Centipawns(score.centipawns().clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS));
    let scores: Vec<_> = scores.iter().map(|score| score.map(capped)).collect();
    let span = (scores.len() / 10).clamp(2, 8);
    let rate = |ply: usize| {
        let (before, after) = scores[ply - 1].zip(scores[ply])?;
        let lately = scores[(ply + 1).saturating_sub(span)..].iter().take(span);
        let percentages: Vec<f32> = lately.flatten().map(|s| 50.0 * s.chances()).collect();
        let weight = deviation(&percentages).clamp(WEIGHTS.0, WEIGHTS.1);
        Some((of_move(50.0 * cost(side, before, after)), weight))
    };
    let plies = (1 + usize::from(side != first)..scores.len()).step_by(2);
    let moves: Vec<(f32, f32)> = plies.filter_map(rate).collect();
    let sum = |term: fn(&(f32, f32)) -> f32| moves.iter().map(term).sum::<f32>();
    let weighted = sum(|(accuracy, weight)| accuracy * weight) / sum(|(_, weight)| *weight);
    let harmonic = moves.len() as f32 / sum(|(accuracy, _)| accuracy.max(1.0).recip());
    (!moves.is_empty()).then_some((weighted + harmonic) / 2.0)
}

/// The accuracy of a move that lost so many points of winning percentage.
fn of_move(points: f32) -> f32 {
    (103.1668 * (-0.04354 * points).exp() - 2.1669).clamp(0.0, 100.0)
}

fn deviation(values: &[f32]) -> f32 {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let squares = values.iter().map(|value| (value - mean).powi(2));
    (squares.sum::<f32>() / values.len() as f32).sqrt()
}
