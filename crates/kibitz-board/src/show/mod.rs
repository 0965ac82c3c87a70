//! Kibitz's own show: the moments of a game, and its reel. It is made of scripts and custom steps.

mod effects;
mod reel;
mod treatment;

pub(crate) use effects::plugin;
pub use treatment::Treatment;
