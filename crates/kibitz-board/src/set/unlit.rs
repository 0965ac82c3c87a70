//! An unlit material for shadows, marks, letters and the cloth. These cover most of the picture,
//! and Bevy's own material makes a software renderer slow even when it is unlit.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{
    AsBindGroup, CompareFunction, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{Shader, ShaderRef};

const SHADER: Handle<Shader> = uuid_handle!("6b1d7c52-93e4-4f0a-8a57-2c4e0d9b61f3");
/// More than the board's depth at any likely scale, since Bevy sorts by depth plus bias.
const LAYER_DEPTH: f32 = 50.0;

/// Where two layers overlap, the later one is on top.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    /// Opaque.
    Ground,
    Marks,
    Shadows,
    /// Over the pieces too, so that none hides an arrow's head.
    Arrows,
}

#[derive(Asset, TypePath, AsBindGroup, Debug, Clone)]
#[bind_group_data(UnlitKey)]
pub(crate) struct UnlitMaterial {
    #[uniform(0)]
    pub tint: LinearRgba,
    #[texture(1)]
    #[sampler(2)]
    picture: Option<Handle<Image>>,
    layer: Layer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct UnlitKey {
    ignores_depth: bool,
}

impl From<&UnlitMaterial> for UnlitKey {
    fn from(material: &UnlitMaterial) -> Self {
        let ignores_depth = material.layer == Layer::Arrows;
        Self { ignores_depth }
    }
}

impl UnlitMaterial {
    pub fn new(picture: Option<Handle<Image>>, layer: Layer) -> Self {
        let tint = LinearRgba::WHITE;
        Self {
            tint,
            picture,
            layer,
        }
    }
}

impl Material for UnlitMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.layer {
            Layer::Ground => AlphaMode::Opaque,
            _ => AlphaMode::Blend,
        }
    }

    /// Negative, so that an app's own transparent objects are drawn later.
    fn depth_bias(&self) -> f32 {
        LAYER_DEPTH * (f32::from(self.layer as u8) - 4.0)
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(depth) = descriptor
            .depth_stencil
            .as_mut()
            .filter(|_| key.bind_group_data.ignores_depth)
        {
            depth.depth_compare = CompareFunction::Always.into();
        }
        Ok(())
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        app.init_resource::<Assets<UnlitMaterial>>();
        return;
    }
    load_internal_asset!(app, SHADER, "unlit.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<UnlitMaterial>::default());
}
