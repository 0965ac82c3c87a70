//! A simulated tangram table, for the demo, the tests and the benchmark. It has its own shapes,
//! figure reader and camera, so that it does not share the vision code's mistakes.
//!
//! Lengths are in sides of the square piece, from the middle of the table. y runs towards the
//! viewer.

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
pub use look::TableLook;
pub use players::Players;
pub use studio::TableRenderer;
#[cfg(feature = "trials")]
pub use trial::{Condition, TableTrial};

/// A random value between two others.
fn between(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A step of this length in a random direction.
fn random_step(rng: &mut fastrand::Rng, length: f32) -> glam::Vec2 {
    glam::Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * length
}
