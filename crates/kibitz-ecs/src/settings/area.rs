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

impl TryFrom<(f32, f32, f32, f32)> for Area {
    type Error = String;

    fn try_from((left, top, right, bottom): (f32, f32, f32, f32)) -> Result<Self, String> {
        let (min, max) = (vec2(left, top), vec2(right, bottom));
        let is_inside = min.cmpge(Vec2::ZERO).all() && max.cmple(Vec2::ONE).all();
        if is_inside && (max - min).min_element() >= MIN_SIDE {
            Ok(Self { min, max })
        } else {
            Err(format!("that is no area within the picture; {AREA_FORM}"))
        }
    }
}

impl FromStr for Area {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        match words
            .map(str::parse)
            .collect::<Result<Vec<f32>, _>>()
            .as_deref()
        {
            Ok(&[left, top, right, bottom]) => (left, top, right, bottom).try_into(),
            _ => Err(format!("that is not four numbers; {AREA_FORM}")),
        }
    }
}
