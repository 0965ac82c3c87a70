//! How much drawing this computer can afford.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// Fine meshes, multisampling, and pieces that shade each other.
    Full,
    /// The processor draws a film: it has time for multisampling, but many frames to draw.
    Fair,
    /// The processor draws a window, and the tracker needs it more.
    Plain,
}

impl FromWorld for Quality {
    fn from_world(world: &mut World) -> Self {
        // Bevy does not export the type of a device, so it is told by its name.
        match world.get_resource::<RenderAdapterInfo>() {
            Some(adapter) if format!("{:?}", adapter.device_type) != "Cpu" => Self::Full,
            _ => Self::Plain,
        }
    }
}
