//! A made-up tangram table, for the demo, the tests and the benchmark. It has its own shapes, its own
//! reader of figure files and its own camera, so that it can tell when the vision's are wrong.
//!
//! Lengths are in sides of the square piece, from the middle of the table. y runs towards the viewer.

mod canvas;
mod hand;
mod layout;
mod look;
mod players;
mod studio;
mod tile;
#[cfg(feature = "trials")]
mod trial;

pub use hand::Hand;
pub use layout::Layout;
pub use look::Look;
pub use players::Players;
pub use studio::Studio;
#[cfg(feature = "trials")]
pub use trial::{Condition, Trial};

/// A value between two others.
fn between(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A step of this length in any direction.
fn any_way(rng: &mut fastrand::Rng, length: f32) -> glam::Vec2 {
    glam::Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * length
}
