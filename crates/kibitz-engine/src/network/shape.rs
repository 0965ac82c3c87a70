//! The layers of a network.

use serde::{Deserialize, Serialize};

use super::planes::{HOMES, PLANES, ROWS};
pub(crate) use super::vector::LANES;

/// The kernel that covers the board from any square.
pub(crate) const WHOLE_BOARD: usize = 15;
const MAX_WIDTH: usize = 512;
const MAX_LAYERS: usize = 8;
/// The score, the five verdicts, and padding up to a whole register.
pub(crate) const OUTPUTS: usize = LANES;

/// One convolution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Convolution {
    /// The side of its kernel, in squares.
    pub size: usize,
    /// Its channels.
    pub width: usize,
}

/// What a network is trained to give. The other of the two is derived.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Output {
    Score,
    Verdict,
    Both,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub convolutions: Vec<Convolution>,
    /// The widths of the hidden dense layers.
    pub dense: Vec<usize>,
    pub output: Output,
}

/// Why no network of a [`Shape`] can be built.
#[derive(Debug, thiserror::Error)]
pub enum ShapeError {
    #[error("a network has 1 to {MAX_LAYERS} convolutions and up to {MAX_LAYERS} dense layers")]
    Layers,
    #[error("a kernel's size is odd and at most {WHOLE_BOARD}, and {0} is not")]
    Kernel(usize),
    #[error("a width is a multiple of {LANES} up to {MAX_WIDTH}, and {0} is not")]
    Width(usize),
}

impl Shape {
    pub fn check(&self) -> Result<(), ShapeError> {
        if !(1..=MAX_LAYERS).contains(&self.convolutions.len()) || self.dense.len() > MAX_LAYERS {
            return Err(ShapeError::Layers);
        }
        let mut sizes = self.convolutions.iter().map(|layer| layer.size);
        if let Some(size) = sizes.find(|size| size % 2 == 0 || *size > WHOLE_BOARD) {
            return Err(ShapeError::Kernel(size));
        }
        let widths = self.convolutions.iter().map(|layer| &layer.width);
        match widths
            .chain(&self.dense)
            .find(|w| *w % LANES != 0 || !(1..=MAX_WIDTH).contains(*w))
        {
            Some(width) => Err(ShapeError::Width(*width)),
            None => Ok(()),
        }
    }

    /// The inputs and outputs of each layer after the first: convolutions, then dense layers.
    pub fn matrices(&self) -> Vec<(usize, usize)> {
        let later = self.convolutions.windows(2);
        let mut matrices: Vec<_> = later
            .map(|pair| (pair[1].size.pow(2) * pair[0].width, pair[1].width))
            .collect();
        let mut inputs = PLANES * self.convolutions.last().map_or(0, |layer| layer.width);
        for &outputs in self.dense.iter().chain(&[OUTPUTS]) {
            matrices.push((inputs, outputs));
            inputs = outputs;
        }
        matrices
    }

    /// How many weights the first layer has, and how many the direct path and the rest.
    pub fn counts(&self) -> (usize, usize) {
        let with_biases = |(inputs, outputs)| (inputs + 1) * outputs;
        let rest: usize = self.matrices().into_iter().map(with_biases).sum();
        (ROWS * self.convolutions[0].width, PLANES * HOMES + rest)
    }
}
