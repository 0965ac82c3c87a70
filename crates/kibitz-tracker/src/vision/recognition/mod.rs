//! Says what stands on each square, also of a set that was never seen before.

mod crop;
mod known_set;
mod network;
mod reader;
mod sides;
mod viewpoint;

pub use crop::{CROP_HEIGHT, CROP_WIDTH, SightLine, crops};
pub(crate) use known_set::Examples;
pub use known_set::KnownSet;
pub(crate) use reader::{Recognition, kinds, recognise};
