//! The public screen of `--exhibition`. What it shows when is decided in
//! [`table::exhibit`](kibitz_ecs::table::exhibit); this runs that logic, and draws.

mod camera;
mod caption;
mod cards;
mod guide;
mod keys;
mod moves;
mod plan;
mod qr;
mod replays;
mod screen;
mod seats;
mod show;
mod steps;

use bevy::prelude::*;

use kibitz_board::BoardSet;
use kibitz_ecs::feed::KibitzSet;
use kibitz_ecs::settings::{Boards, Settings};
use kibitz_shell::{Kiosk, KioskPass};

/// How the operator wants several boards shown.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(super) struct Wishes {
    pub boards: Boards,
    /// The table that stays large, whatever happens at the others.
    pub pinned: Option<Entity>,
}

pub(super) fn plugin(app: &mut App) {
    if !app.world().contains_resource::<Kiosk>() {
        return;
    }
    let boards = app.world().resource::<Settings>().exhibition.boards;
    let running = (
        seats::take_seats,
        seats::close_forsaken_games,
        replays::read_saved_games,
        show::run_the_show,
        camera::direct_the_camera,
    );
    app.insert_resource(Wishes {
        boards,
        pinned: None,
    })
    .init_resource::<replays::Replays>()
    .init_resource::<show::Show>()
    .add_systems(Startup, camera::set_the_stage)
    .add_systems(
        Update,
        running
            .chain()
            .in_set(KibitzSet::Present)
            .before(BoardSet::Choose),
    )
    .add_systems(KioskPass, (keys::pass_clock_keys, screen::draw_the_screen));
}
