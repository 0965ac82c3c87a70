//! Turns a moment of a script into pixels.

mod arm;
mod camera;
mod canvas;
mod ground;
mod sensor;
mod shapes;
mod sprite;
mod studio;

pub(super) use camera::PinholeCamera;
pub(super) use studio::SceneRenderer;
