//! The chess set: the meshes and materials of the board, the pieces and the marks.

mod anchor;
mod badge;
mod board;
mod coordinates;
mod ghost;
mod grain;
mod marks;
mod mesh_builder;
pub(super) mod models;
mod pieces;
mod sdf;
mod shadows;
mod staunton;
mod texture;
mod unlit;

use bevy::prelude::*;

pub use anchor::{BoardAnchor, ShowsTable};
pub(super) use grain::noise;
pub(super) use staunton::dimensions;
pub(super) use texture::painted;
pub(super) use unlit::{Layer, UnlitMaterial};

use super::{BoardSet, Quality};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::Theme;

/// Gives each [`BoardAnchor`] a board and each [`Figure`](super::Figure) a body, as the
/// [`Theme`] has them.
#[derive(Default)]
pub struct ChessSetPlugin;

impl Plugin for ChessSetPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            (
                board::update_board_materials,
                pieces::update_piece_materials,
                pieces::update_piece_shapes,
            )
                .chain()
                .run_if(resource_changed::<Theme>),
            board::build_board,
            coordinates::spawn_coordinates,
            marks::spawn_marks,
            badge::face_camera,
            board::use_full_texture,
            shadows::follow_lamp,
            pieces::spawn_figure_meshes,
            pieces::pose_figures,
            pieces::tint_figures,
            ghost::pose_ghost,
        );
        app.add_plugins(unlit::plugin)
            .init_resource::<Waker>()
            .add_systems(PreStartup, init_set_assets)
            .add_systems(Update, systems.chain().in_set(BoardSet::Dress));
    }

    /// The graphics adapter is not known before this.
    fn finish(&self, app: &mut App) {
        app.init_resource::<Quality>();
    }
}

fn init_set_assets(world: &mut World) {
    world.init_resource::<board::BoardMaterials>();
    world.init_resource::<coordinates::CoordinateMaterial>();
    world.init_resource::<marks::MarkMaterials>();
    world.init_resource::<pieces::PieceSet>();
    world.init_resource::<shadows::PieceShadows>();
}
