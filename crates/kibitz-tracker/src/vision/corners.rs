//! The four outer corners of a board, as people give them and as `locate` prints them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ImagePoint;

/// The outer corners of a1, h1, h8 and a8 in a picture. They bound a convex shape.
///
/// As text they read `x,y x,y x,y x,y`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Corners([ImagePoint; 4]);

/// Why four corners were refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CornersError {
    /// The text is not eight numbers.
    #[error("the corners are not four points; give a1 h1 h8 a8 in pixels as \"x,y x,y x,y x,y\"")]
    Syntax,
    /// The outline crosses itself, is dented or has no area.
    #[error("the corners cross or lie in a line; give them in turn round the board: a1 h1 h8 a8")]
    Crossed,
}

impl Corners {
    /// Checks that the points go round a convex shape, in either direction.
    pub fn new(points: [ImagePoint; 4]) -> Result<Self, CornersError> {
        // They are saved in whole pixels, and must be read again.
        let exact = points.map(|point| point.vector());
        let saved = exact.map(|point| point.round().as_i64vec2().as_dvec2());
        let turns = [exact, saved].map(|points| {
            [0, 1, 2, 3].map(|i| {
                let [a, b, c] = [i, i + 1, i + 2].map(|k| points[k % 4]);
                (b - a).perp_dot(c - b)
            })
        });
        let all_turn = |sign: f64| {
            turns
                .iter()
                .flatten()
                .all(|t| t.is_finite() && t * sign > 1.0)
        };
        (all_turn(1.0) || all_turn(-1.0))
            .then_some(Self(points))
            .ok_or(CornersError::Crossed)
    }

    /// The corners of a1, h1, h8 and a8.
    pub fn points(&self) -> [ImagePoint; 4] {
        self.0
    }
}

impl FromStr for Corners {
    type Err = CornersError;

    fn from_str(text: &str) -> Result<Self, CornersError> {
        let numbers: Vec<f64> = text
            .split(|c: char| c.is_whitespace() || ",;()[]".contains(c))
            .filter(|word| !word.is_empty())
            .map(|word| word.parse().ok().filter(|n: &f64| n.is_finite()))
            .collect::<Option<_>>()
            .filter(|numbers: &Vec<f64>| numbers.len() == 8)
            .ok_or(CornersError::Syntax)?;
        Self::new([0, 2, 4, 6].map(|i| ImagePoint {
            x: numbers[i],
            y: numbers[i + 1],
        }))
    }
}

impl fmt::Display for Corners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |value: f64| value.round() as i64;
        let points = self.0.map(|p| format!("{},{}", whole(p.x), whole(p.y)));
        f.write_str(&points.join(" "))
    }
}

impl TryFrom<String> for Corners {
    type Error = CornersError;

    fn try_from(text: String) -> Result<Self, CornersError> {
        text.parse()
    }
}

impl From<Corners> for String {
    fn from(corners: Corners) -> Self {
        corners.to_string()
    }
}
