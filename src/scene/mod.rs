//! The 3D board. It only reads a table, and draws into a picture that a panel shows.

mod difference;
mod marks;
mod pieces;
mod redraw;
mod set;
mod shown;
mod stage;
mod staging;
mod view;

use bevy::prelude::*;
use shakmaty::Square;

pub(crate) use quality::Quality;
pub(crate) use shown::{Place, Sketch};
pub(crate) use view::{BoardPicture, ChangeView, Picker};

use crate::feed::KibitzSet;
use crate::settings::config_folder;
use crate::shell::quality;

/// What is wrong with the user's stage file, when the built-in stage stands in for it.
#[derive(Resource)]
pub(crate) struct StageComplaint(pub String);

/// The board, its pieces and its stage.
pub(crate) struct ScenePlugin;

impl Plugin for ScenePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(redraw::plugin)
            .add_message::<ChangeView>()
            .add_message::<Sketch>()
            .init_resource::<shown::Shown>()
            .add_systems(Startup, set_the_stage)
            .add_systems(
                Update,
                (
                    view::move_camera,
                    shown::choose_what_to_show,
                    marks::lay_marks.run_if(resource_changed::<shown::Shown>),
                    pieces::start_glides.run_if(resource_changed::<shown::Shown>),
                    pieces::advance_glides,
                    pieces::dress_figures,
                    pieces::pose_figures,
                    redraw::draw_while_changing,
                )
                    .chain()
                    .in_set(KibitzSet::Present),
            );
    }

    /// Only now is it known what kind of device draws.
    fn finish(&self, app: &mut App) {
        app.init_resource::<Quality>();
    }
}

fn set_the_stage(world: &mut World) {
    let (stage, complaint) = stage::Stage::load(config_folder().as_deref());
    if let Some(complaint) = complaint {
        tracing::warn!("{complaint}");
        world.insert_resource(StageComplaint(complaint));
    }
    world.init_resource::<set::ChessSet>();
    world.init_resource::<marks::MarkLooks>();
    staging::spawn_stage(world, &stage);
}

/// The centre of a square, seen from the board's anchor: files run along +x and ranks along -z.
fn centre(square: Square) -> Vec3 {
    vec3(
        f32::from(u8::from(square.file())) - 3.5,
        0.0,
        3.5 - f32::from(u8::from(square.rank())),
    )
}
