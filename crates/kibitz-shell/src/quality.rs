//! How much drawing this computer can afford.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// Fine meshes, multisampling, and pieces that shade each other.
    Full,
    /// A film without a GPU: there is time for multisampling, but there are many frames to draw.
    Fair,
    /// A window without a GPU: the tracker needs most of the processor.
    Plain,
}

impl FromWorld for Quality {
    fn from_world(world: &mut World) -> Self {
        // Bevy does not export `DeviceType`, so compare its debug name.
        match world.get_resource::<RenderAdapterInfo>() {
            Some(adapter) if format!("{:?}", adapter.device_type) != "Cpu" => Self::Full,
            _ => Self::Plain,
        }
    }
}
