//! Scores placements of pieces against the pictures of a board that has been found.
//!
//! Scores are log odds, scaled so that a clearly visible pawn scores about 20.

mod align;
mod appearance;
mod arms;
mod calibration;
mod cell;
mod change;
mod colour_planes;
mod comparison;
mod denoise;
mod evidence;
mod glare;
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
mod pose_fit;
mod relocate;
mod sample;
mod scorer;
mod silhouettes;
mod stored;
mod view;

pub(crate) use calibration::{Calibration, Turns};
pub(crate) use comparison::Comparison;
pub(crate) use evidence::Evidence;
pub(crate) use observer::{FrameResult, Observer};
pub use paint::Blobs;
pub(super) use pose::camera_position;
pub(crate) use scorer::ImageScorer;
pub(crate) use stored::Framing;
