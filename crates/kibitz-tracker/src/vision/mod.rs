//! Finds the board, and scores placements of pieces against pictures. Knows no rules of chess.

mod colour;
mod corners;
mod finding;
mod geometry;
mod grid;
mod lanes;
mod masks;
mod overview;
mod probes;
mod reading;
pub mod recognition;
mod scanner;
mod taps;
mod warp;

pub(crate) use colour::Palette;
pub use colour::{ColourRange, Colours, MaskMode, NotColoured};
pub use corners::{Corners, CornersError};
pub use finding::Finder;
pub(crate) use finding::{find_board_near, find_boards};
pub use geometry::{BoardPoint, ImagePoint};
pub use grid::Grid;
pub use masks::Masks;
pub use overview::{Expected, Overview, reading_order};
pub(crate) use probes::Probes;
pub use reading::Blobs;
pub(crate) use reading::{
    Calibration, Comparison, Evidence, FrameResult, Framing, ImageScorer, Observer, Turns,
};
pub(crate) use warp::is_a1_light;
pub use warp::warp;
pub use warp::warp_board;
