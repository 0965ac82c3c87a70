//! The convolutional network that scores a position, and its file.

mod forward;
#[cfg(feature = "fuzz")]
pub mod fuzz;
pub(super) mod planes;
pub(super) mod shape;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

#[cfg(feature = "train")]
pub(super) use forward::LOGIT_CENTIPAWNS;
pub(super) use forward::NetworkRunner;
use shape::Shape;

use super::files::{self, FileError, FileFormat};

const SHIPPED: &[u8] = include_bytes!("../../../../assets/network/kibitz.weights");
const FORMAT: FileFormat = FileFormat {
    magic: b"KIBITZNN",
    version: 1,
};
/// The first layer counts in steps of this size, so its 16-bit sums reach ±32.
pub(super) const STEP: f32 = 1.0 / 1024.0;
/// A processor reads memory in lines of so many bytes.
const CACHE_LINE: usize = 64;

/// The weights of the built-in engine's network.
pub struct Network {
    header: Header,
    /// The first convolution's table, in [`STEP`]s.
    first: Aligned<i16>,
    /// The direct path, then the weights and biases of each of the shape's matrices.
    rest: Aligned<f32>,
}

/// The text at the head of the file, as RON.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub shape: Shape,
    /// The recipe that made the weights, and what they learnt from.
    pub recipe: String,
    pub data: String,
}

/// Why weights were refused: one line with the file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{file}: the weights file {fault}; give one from `kibitz train`, or use the built-in weights"
)]
pub struct WeightsError {
    file: String,
    fault: FileError,
}

impl Network {
    /// The weights that are built in.
    pub fn shipped() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::parse(SHIPPED).expect("a test reads them")));
        NETWORK.clone()
    }

    /// Reads and checks a file that `kibitz train` made.
    pub fn open(path: &Path) -> Result<Self, WeightsError> {
        let file = path.display().to_string();
        (files::read(path).and_then(|bytes| Self::parse(&bytes)))
            .map_err(|fault| WeightsError { file, fault })
    }

    fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let (text, payload) = FORMAT.decode(bytes)?;
        let header: Header = ron::from_str(text).map_err(FileError::damaged)?;
        header.shape.check().map_err(FileError::damaged)?;
        let (shorts, floats) = header.shape.counts();
        if payload.len() != 2 * shorts + 4 * floats {
            return Err(FileError::damaged("the weights do not fit the layers"));
        }
        let (first, rest) = payload.split_at(2 * shorts);
        let first = first.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        let rest = rest.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        if !rest.clone().all(f32::is_finite) {
            return Err(FileError::damaged("a weight is no number"));
        }
        Ok(Self::new(header, first, rest))
    }

    pub(super) fn new(
        header: Header,
        first: impl ExactSizeIterator<Item = i16>,
        rest: impl ExactSizeIterator<Item = f32>,
    ) -> Self {
        Self {
            header,
            first: Aligned::new(first),
            rest: Aligned::new(rest),
        }
    }

    #[cfg(feature = "train")]
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let first = self.first.get().iter().flat_map(|w| w.to_le_bytes());
        let rest = self.rest.get().iter().flat_map(|w| w.to_le_bytes());
        let text = ron::to_string(&self.header).unwrap_or_default();
        FORMAT.encode(&text, &first.chain(rest).collect::<Vec<u8>>())
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)
    }
}

/// Values that begin on a cache line, so that a row of them is fetched in as few as can be.
struct Aligned<T> {
    values: Vec<T>,
    padding: usize,
}

impl<T: Copy + Default> Aligned<T> {
    fn new(source: impl ExactSizeIterator<Item = T>) -> Self {
        let mut values: Vec<T> = Vec::with_capacity(source.len() + CACHE_LINE);
        let padding = values.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        values.resize(padding, T::default());
        values.extend(source);
        Self { values, padding }
    }

    fn get(&self) -> &[T] {
        &self.values[self.padding..]
    }
}
