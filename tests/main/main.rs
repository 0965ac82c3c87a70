//! The one integration-test binary, with a module for each behaviour.

mod bad_input;
mod commands;
mod ecs;
mod layering;
mod passwords;
mod photos;
mod settings;
mod streams;
mod support;
mod videos;
#[cfg(feature = "display")]
mod window;
