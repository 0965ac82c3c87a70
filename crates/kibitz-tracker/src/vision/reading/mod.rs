//! Judging placements of pieces against the pictures of a board that has been found.
//!
//! Scores are logarithms of odds, scaled so that a pawn in plain sight is worth about 20.

mod align;
mod appearance;
mod arms;
mod cell;
mod change;
mod comparison;
mod evidence;
mod fitting;
mod glare;
mod grain;
mod hands;
mod histogram;
mod keyframes;
mod light;
mod median;
mod nodes;
mod observer;
mod outline;
mod paint;
mod plane;
mod pose;
mod relocate;
mod sampling;
mod scorer;
mod shape;
mod silhouettes;
mod stored;
mod survey;
mod tones;
mod view;

pub(crate) use comparison::Comparison;
pub(crate) use evidence::Evidence;
pub(crate) use observer::{Glance, Observer};
pub use paint::Blobs;
pub(crate) use scorer::ImageScorer;
pub(crate) use shape::{Shape, Specimen};
pub(crate) use stored::Framing;
pub(crate) use survey::{Survey, Turns};
