//! Classifies the figure that some pieces make. Each kind of evidence is the log odds of a figure
//! against a random scatter. None depends on position, rotation, size, mirroring or the order of
//! identical pieces.

mod distances;
mod moments;
mod outline;
mod placement;
mod progress;

pub(super) use outline::edge_angle_of;
pub use progress::Progress;

use super::figure::Figure;
use super::piece::{PIECES, Piece};
use super::polygon::least_by;

/// Any two pieces match most figures, so more are needed.
const MIN_PIECES: usize = 3;

/// How large a layout may be for the size of its pieces. Gaps make it larger.
const LAYOUT_SCALES: (f32, f32) = (0.95, 1.15);

/// How far from its place a careful child puts a piece, in units.
const PLACEMENT_ERROR: f32 = 0.1;

/// The prior log odds of any one figure against a scatter.
const PRIOR: f32 = -3.5;

/// The log odds that a figure's pieces are arranged differently than in its file.
const ANOTHER_WAY: f32 = -2.0;

/// The evidence by which figures are classified.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Method {
    /// The distances between the pieces' centres.
    Distances,
    /// Hu's moments of the outline.
    Moments,
    /// Those two, with how each piece is turned and how well they fill the outline.
    #[default]
    Combined,
}

/// What is worked out once for a figure.
#[derive(Debug, Clone)]
pub(super) struct Pattern {
    distances: distances::Distances,
    moments: moments::Moments,
    outline: outline::FigureOutline,
}

impl Pattern {
    pub fn of(pieces: &[Piece; PIECES]) -> Self {
        Self {
            distances: distances::distances(pieces),
            moments: moments::moments(pieces),
            outline: outline::FigureOutline::of(pieces),
        }
    }
}

/// The probability of each figure. The remainder to 1 is the probability of no figure.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Odds(pub Vec<f32>);

impl Odds {
    /// Scores the pieces of one set against each figure.
    pub fn of(pieces: &[Piece], figures: &[Figure], method: Method) -> Self {
        if !(MIN_PIECES..=PIECES).contains(&pieces.len()) {
            return Self(vec![0.0; figures.len()]);
        }
        let mut seen = pieces.to_vec();
        seen.sort_by_key(|piece| piece.shape);
        let moments = moments::moments(&seen);
        let weight = |figure| (PRIOR + evidence(&seen, &moments, figure, method)).exp();
        let weights: Vec<f32> = figures.iter().map(weight).collect();
        let total = 1.0 + weights.iter().sum::<f32>();
        Self(weights.iter().map(|weight| weight / total).collect())
    }

    /// The probability of a figure, or of none.
    pub fn of_figure(&self, figure: Option<usize>) -> f32 {
        match figure {
            Some(figure) => self.0.get(figure).copied().unwrap_or(0.0),
            None => (1.0 - self.0.iter().sum::<f32>()).max(0.0),
        }
    }

    /// The likeliest figure, unless none is likelier.
    pub fn likeliest(&self) -> Option<usize> {
        let choices = [None].into_iter().chain((0..self.0.len()).map(Some));
        least_by(choices, |&figure| -self.of_figure(figure)).flatten()
    }
}

fn evidence(seen: &[Piece], moments: &moments::Moments, figure: &Figure, method: Method) -> f32 {
    let pattern = &figure.pattern;
    let by_distances = || distances::evidence(seen, figure.pieces(), &pattern.distances);
    let by_moments = || moments::evidence(moments, &pattern.moments);
    match method {
        Method::Distances => by_distances(),
        Method::Moments => by_moments(),
        Method::Combined => {
            // Two measures of the same thing are averaged, since they are not independent.
            let placed = placement::best(seen, figure.pieces(), MIN_PIECES);
            let as_filed = placed.map(|placed| (by_distances() + 2.0 * placed.evidence) / 3.0);
            let filling = (seen.len() + 1 >= PIECES).then(|| pattern.outline.fill(seen));
            let another_way = filling.flatten().map(|filling| match seen.len() {
                PIECES => (by_moments() + 3.0 * filling.evidence(seen)) / 4.0 + ANOTHER_WAY,
                _ => filling.evidence(seen) + ANOTHER_WAY,
            });
            let either: f32 = [as_filed, another_way]
                .into_iter()
                .flatten()
                .map(f32::exp)
                .sum();
            either.ln()
        }
    }
}

/// The log odds that an error with these degrees of freedom comes from an attempt at a figure, and
/// not from chance. The child's care is unknown, so the odds fall by a power law and not a
/// Gaussian.
fn log_odds(error: f32, usual: f32, chance: f32, freedoms: f32) -> f32 {
    freedoms * (chance / error.hypot(usual)).ln()
}
