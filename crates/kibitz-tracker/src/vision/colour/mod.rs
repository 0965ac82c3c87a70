//! Colour mode's ranges, for sets painted in two strong colours.

mod range;
mod separate;

use serde::{Deserialize, Serialize};

pub use range::ColourRange;
pub(crate) use range::Hsv;
pub use separate::NotColoured;
pub(crate) use separate::separate;

/// What the piece masks come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MaskMode {
    /// The look of any set, learnt from the starting position and from each move.
    #[default]
    Learnt,
    /// A range of hue, saturation and value for each side.
    Colour,
}

impl std::str::FromStr for MaskMode {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "learnt" | "learned" => Ok(Self::Learnt),
            "colour" | "color" => Ok(Self::Colour),
            _ => Err("there are two kinds of mask; write learnt or colour"),
        }
    }
}

/// Colour mode's settings. A side without a range takes it from the starting position.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Colours {
    /// The paint of White's pieces.
    pub white: Option<ColourRange>,
    /// The paint of Black's pieces.
    pub black: Option<ColourRange>,
    /// A blob with less area, in hundredths of a square, is no piece.
    pub least_blob: u8,
}

impl Default for Colours {
    fn default() -> Self {
        Self {
            white: None,
            black: None,
            // A fifth of a pawn's area from above, so that a mostly hidden pawn still counts.
            least_blob: 4,
        }
    }
}

/// Colour mode's settings with both ranges known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Palette {
    /// White's and Black's.
    pub ranges: [ColourRange; 2],
    /// In squares.
    pub least_blob: f32,
}

impl Colours {
    /// Fills in the missing ranges from those that were `found` in a picture.
    pub(crate) fn or(
        &self,
        found: Result<[ColourRange; 2], NotColoured>,
    ) -> Result<Palette, NotColoured> {
        let range = |given: Option<_>, side: usize| given.map_or(found.map(|all| all[side]), Ok);
        Ok(Palette {
            ranges: [range(self.white, 0)?, range(self.black, 1)?],
            least_blob: f32::from(self.least_blob) / 100.0,
        })
    }
}
