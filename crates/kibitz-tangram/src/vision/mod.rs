//! Seeing tangram pieces in a picture, and telling which figure they make.
//!
//! Lengths on the table are in units: sides of the square piece. x runs right and y down.

mod field;
mod figure;
mod matching;
mod motion;
mod piece;
mod polygon;
mod seeing;
mod teach;
mod watcher;

pub use field::{Field, Side};
pub use figure::{BUILT_IN, Figure, FigureError, FigureFile};
pub use kibitz_ecs::settings::Area;
pub use matching::{Method, Odds, Progress};
pub use piece::{PIECES, Piece, Shape};
pub use polygon::Polygon;
pub use seeing::{Sight, see};
pub use watcher::{Reading, Watcher};
