//! Detects tangram pieces in a picture, and classifies the figure that they make.
//!
//! Lengths on the table are in units: sides of the square piece. x runs right and y down.

mod detection;
mod field;
mod figure;
mod matching;
mod piece;
mod polygon;
mod teach;
mod transform;
mod watcher;

pub use detection::{Detection, see};
pub use field::{Field, Side};
pub use figure::{BUILT_IN, Figure, FigureError, FigureFile};
pub use kibitz_ecs::settings::Area;
pub use matching::{Method, Odds, Progress};
pub use piece::{PIECES, Piece, Shape};
pub use polygon::Polygon;
pub use watcher::{Reading, Watcher};
