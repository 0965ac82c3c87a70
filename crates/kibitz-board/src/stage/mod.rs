//! The stage: a camera that draws into a picture, lamps, and a place for the board.

mod camera_rig;
mod entities;
mod file;
mod redraw;
mod surroundings;

use std::path::PathBuf;

use bevy::prelude::*;

pub(super) use camera_rig::CameraRig;
pub use entities::BoardPicture;
pub(super) use file::{ELEVATIONS, Stage};

use super::{BoardSet, StageName, Viewing, painter, picking};
use kibitz_ecs::feed::{FileWatch, Waker};
use kibitz_ecs::settings::{FileRefused, Theme, config_folder};

/// Sets the board on the stage that [`ChangeView::Stage`](super::ChangeView::Stage) names, and
/// draws it into the [`BoardPicture`] whenever something has changed.
///
/// A stage is read again when its file is saved. A broken file leaves the last good stage up and
/// sends [`FileRefused`].
pub struct StagePlugin {
    folder: Option<PathBuf>,
}

impl StagePlugin {
    /// Looks for `scenes/` in this folder, and not in the user's config folder.
    pub fn reading(folder: impl Into<PathBuf>) -> Self {
        let folder = Some(folder.into());
        Self { folder }
    }
}

impl Default for StagePlugin {
    fn default() -> Self {
        let folder = config_folder();
        Self { folder }
    }
}

#[derive(Resource)]
struct StageFiles {
    folder: Option<PathBuf>,
    watch: FileWatch,
}

impl Plugin for StagePlugin {
    fn build(&self, app: &mut App) {
        let names = [StageName::Review, StageName::Exhibition];
        let folder = self.folder.clone();
        let files = folder
            .as_ref()
            .map(|folder| names.map(|name| name.files(folder)).concat());
        let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
        let watch = FileWatch::start(files.unwrap_or_default(), waker);
        app.insert_resource(StageFiles { folder, watch })
            .insert_resource(Stage::built_in(StageName::default()))
            .init_resource::<BoardPicture>()
            .add_plugins(redraw::plugin)
            .add_systems(Startup, (entities::spawn_camera, painter::share_picture))
            .add_systems(
                Update,
                (
                    load_stage,
                    entities::arrange_stage
                        .run_if(resource_changed::<Stage>.or_eager(resource_changed::<Theme>)),
                    entities::move_camera,
                    picking::carry_held_piece,
                )
                    .chain()
                    .in_set(BoardSet::Stage),
            );
    }
}

fn load_stage(
    (viewing, files): (Res<Viewing>, Res<StageFiles>),
    mut stage: ResMut<Stage>,
    mut refusals: MessageWriter<FileRefused>,
    mut loaded: Local<Option<StageName>>,
) {
    let is_another = loaded.replace(viewing.stage) != Some(viewing.stage);
    if !files.watch.was_saved() && !is_another {
        return;
    }
    match Stage::load(viewing.stage, files.folder.as_deref()) {
        Ok(new) => _ = stage.set_if_neq(new),
        Err(error) => {
            refusals.write(FileRefused::logged(error.to_string()));
            if is_another {
                stage.set_if_neq(Stage::built_in(viewing.stage));
            }
        }
    }
}

fn colour((red, green, blue): (u8, u8, u8)) -> Color {
    Color::srgb_u8(red, green, blue)
}
