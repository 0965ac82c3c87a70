//! The pieces as entities, and their animation towards the shown placement.

mod animation;
mod difference;
mod facts;
mod figures;
mod ghost;
mod spot;
mod start;
mod tween;

use bevy::prelude::*;

pub(super) use animation::Animations;
pub use animation::{AddMoveAnimation, Journey, MoveAnimation};
pub(super) use facts::ShownLine;
pub use facts::{MoveFacts, MoveKind};
pub(super) use figures::Carried;
pub use figures::{Figure, PieceCaptured, PieceLanded};
pub(super) use ghost::GhostPose;
pub use ghost::{Ghost, ShowGhost};
pub(super) use spot::BESIDE;

use super::requests::AfterRequests;
use super::{BoardSet, ShownTable, aim, requests, shown};
use kibitz_ecs::feed::{KibitzSet, ThemePlugin};
use kibitz_ecs::settings::Theme;

/// Keeps a [`Figure`] for each piece of the position shown, and moves them. It needs no renderer.
#[derive(Default)]
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    fn build(&self, app: &mut App) {
        use BoardSet::*;
        if !app.is_plugin_added::<ThemePlugin>() {
            app.add_plugins(ThemePlugin);
        }
        let steps = (Choose, Stage, Move, Dress).chain();
        app.add_plugins(requests::plugin)
            .add_message::<PieceCaptured>()
            .add_message::<PieceLanded>()
            .init_resource::<Animations>()
            .init_resource::<Carried>()
            .init_resource::<GhostPose>()
            .init_resource::<ShownTable>()
            .init_resource::<shown::Shown>()
            .init_resource::<shown::MarkedDiagram>()
            .init_resource::<aim::CameraAim>()
            .configure_sets(Update, steps.in_set(KibitzSet::Present))
            .configure_sets(Update, AfterRequests.in_set(Choose))
            .add_systems(
                Update,
                (
                    (shown::update_shown, aim::aim_camera).in_set(AfterRequests),
                    (
                        animation::choose_animation.run_if(resource_changed::<Theme>),
                        start::start_tweens,
                        start::carry_figures,
                        figures::advance_tweens,
                        ghost::move_ghost,
                        shown::delay_check_marks,
                    )
                        .chain()
                        .in_set(Move),
                ),
            );
    }
}
