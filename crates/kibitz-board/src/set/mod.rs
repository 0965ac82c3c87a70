//! The chess set: the meshes and materials of the board, the pieces and the marks.

mod badge;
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
mod wash;

use bevy::prelude::*;

pub(super) use grain::noise;
pub(super) use staunton::dimensions;
pub(super) use texture::painted;
pub(super) use wash::{Layer, Wash};

use super::{BoardSet, Quality};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::Theme;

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
            badge::face_the_viewer,
            board::sharpen_board,
            shade::follow_lamp,
            pieces::dress_figures,
            pieces::pose_figures,
        );
        app.add_plugins(wash::plugin)
            .init_resource::<Waker>()
            .add_systems(PreStartup, make_set)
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
