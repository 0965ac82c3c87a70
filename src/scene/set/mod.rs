//! The chess set: the meshes and materials of the board, the pieces and the marks.

mod board;
mod carvings;
mod coordinates;
mod grain;
mod marks;
mod pieces;
mod shade;
mod staunton;
mod surface;
mod texture;

use bevy::prelude::*;

pub(super) use grain::noise;
pub(super) use staunton::dimensions;
pub(super) use texture::painted;

use super::{BoardSet, Quality};
use crate::settings::Theme;

/// Where the 3D board stands. The board, its pieces and its marks become this entity's children,
/// so its `Transform` places and scales them all. There is one in an app.
#[derive(Component, Debug, Clone, Copy, Default)]
#[require(Transform, Visibility)]
pub struct BoardAnchor;

/// Gives the [`BoardAnchor`] a board and each [`Figure`](super::Figure) a body, as the
/// [`Theme`] has them.
#[derive(Default)]
pub struct ChessSetPlugin;

impl Plugin for ChessSetPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            (board::finish_board, pieces::finish_pieces).run_if(resource_changed::<Theme>),
            (
                board::build_board,
                coordinates::letter_board,
                marks::lay_marks,
            ),
            shade::follow_lamp,
            pieces::dress_figures,
            pieces::pose_figures,
        );
        app.add_systems(PreStartup, make_set)
            .add_systems(Update, systems.chain().in_set(BoardSet::Dress));
    }

    /// Only now is it known what kind of device draws.
    fn finish(&self, app: &mut App) {
        app.init_resource::<Quality>();
    }
}

fn make_set(world: &mut World) {
    world.init_resource::<board::BoardFinish>();
    world.init_resource::<coordinates::Letters>();
    world.init_resource::<marks::MarkInk>();
    world.init_resource::<pieces::PieceSet>();
    world.init_resource::<shade::Shades>();
}

/// A see-through colour that takes no light. Of two that overlap, the higher layer is on top.
fn wash(texture: Option<Handle<Image>>, layer: u8) -> StandardMaterial {
    /// More than the board's depth at any likely scale, since Bevy sorts by depth plus bias.
    const LAYER_DEPTH: f32 = 50.0;
    StandardMaterial {
        base_color_texture: texture,
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        cull_mode: None,
        depth_bias: LAYER_DEPTH * (f32::from(layer) - 3.0),
        ..default()
    }
}
