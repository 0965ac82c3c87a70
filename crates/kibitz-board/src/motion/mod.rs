//! The pieces as entities, and their animation towards the shown placement.

mod animation;
mod clock;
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
pub(super) use clock::{BoardClock, extra_seconds};
pub(super) use facts::ShownLine;
pub use facts::{MoveFacts, MoveKind};
pub(super) use figures::Carried;
pub use figures::{Figure, PieceCaptured, PieceLanded};
pub(super) use ghost::GhostPose;
pub use ghost::{Ghost, ShowGhost};
pub(super) use spot::BESIDE;
pub(super) use start::place_at_once;

use super::requests::{AfterRequests, BeforeRequests};
use super::{
    BoardSet, EndingShown, KingChecked, KingMated, ShownTable, aim, announcements, requests,
    script, show, shown,
};
use kibitz_ecs::feed::{KibitzSet, ThemePlugin};
use kibitz_ecs::settings::Theme;

/// Keeps a [`Figure`] for each piece of the position shown, moves them, and plays scripts. It needs no
/// renderer.
#[derive(Default)]
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    fn build(&self, app: &mut App) {
        use BoardSet::*;
        if !app.is_plugin_added::<ThemePlugin>() {
            app.add_plugins(ThemePlugin);
        }
        let steps = (Choose, Stage, Move, Dress).chain();
        app.world_mut().spawn(shown::MainBoard);
        app.add_plugins((requests::plugin, script::plugin, show::plugin))
            .add_observer(shown::name_further_board)
            .add_message::<KingChecked>()
            .add_message::<KingMated>()
            .add_message::<EndingShown>()
            .add_message::<PieceCaptured>()
            .add_message::<PieceLanded>()
            .init_resource::<Animations>()
            .init_resource::<Carried>()
            .init_resource::<GhostPose>()
            .init_resource::<ShownTable>()
            .init_resource::<aim::ScriptedAim>()
            .init_resource::<aim::CameraAim>()
            .configure_sets(Update, steps.in_set(KibitzSet::Present))
            .add_systems(
                Update,
                (
                    (
                        animation::choose_animation.run_if(resource_changed::<Theme>),
                        clock::advance_clocks,
                    )
                        .chain()
                        .in_set(BeforeRequests::Clocks),
                    (shown::update_shown, aim::aim_camera).in_set(AfterRequests),
                    (
                        start::start_tweens,
                        start::carry_figures,
                        figures::advance_tweens,
                        ghost::move_ghost,
                        shown::delay_check_marks,
                        announcements::announce,
                    )
                        .chain()
                        .in_set(Move),
                ),
            );
    }
}
