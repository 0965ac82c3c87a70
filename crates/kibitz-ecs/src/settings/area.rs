//! A part of a picture.

use std::str::FromStr;

use glam::{Vec2, vec2};
use serde::Deserialize;

/// The least width or height of the table, as a share of the picture's. Less holds no pieces.
const MIN_SIDE: f32 = 0.05;

/// A rectangle, in shares of the picture's width and height.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "(f32, f32, f32, f32)")]
pub struct Area {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Default for Area {
    fn default() -> Self {
        Self {
            min: Vec2::ZERO,
            max: Vec2::ONE,
        }
    }
}

const AREA_FORM: &str =
    "give left, top, right and bottom as shares of the picture, like 0.1, 0, 0.9, 1";

/// Why some numbers are no [`Area`].
#[derive(Debug, thiserror::Error)]
pub enum AreaError {
    #[error("that is no area within the picture; {AREA_FORM}")]
    Outside,
    #[error("that is not four numbers; {AREA_FORM}")]
    NotFourNumbers,
}

impl TryFrom<(f32, f32, f32, f32)> for Area {
    type Error = AreaError;

    fn try_from((left, top, right, bottom): (f32, f32, f32, f32)) -> Result<Self, AreaError> {
        let (min, max) = (vec2(left, top), vec2(right, bottom));
        let is_inside = min.cmpge(Vec2::ZERO).all() && max.cmple(Vec2::ONE).all();
        if is_inside && (max - min).min_element() >= MIN_SIDE {
            Ok(Self { min, max })
        } else {
            Err(AreaError::Outside)
        }
    }
}

impl FromStr for Area {
    type Err = AreaError;

    fn from_str(text: &str) -> Result<Self, AreaError> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        match words
            .map(str::parse)
            .collect::<Result<Vec<f32>, _>>()
            .as_deref()
        {
            Ok(&[left, top, right, bottom]) => (left, top, right, bottom).try_into(),
            _ => Err(AreaError::NotFourNumbers),
        }
    }
}
