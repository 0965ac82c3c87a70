//! The public screen of `--exhibition`. [`kibitz_ecs::table::exhibit`] decides what is shown when;
//! this module runs that logic and draws the result.

mod added_acts;
mod caption;
mod cards;
mod direction;
mod guide;
mod header;
mod inset;
mod keys;
mod layout;
mod lists;
mod moves;
mod opponent;
mod public_table;
mod qr_code;
mod replays;
mod screen;
mod state;
mod steps;

use bevy::prelude::*;

pub use added_acts::AddAct;

use kibitz_ecs::feed::PluginSet;
use kibitz_ecs::settings::{Boards, Settings};
use kibitz_shell::{Kiosk, KioskControls, KioskPass};

/// How the operator wants several boards shown.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(super) struct PublicLayout {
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
        public_table::update_public_tables,
        public_table::close_abandoned_games,
        opponent::offer_opponent,
        replays::read_saved_games,
        state::update_exhibition,
        direction::show_reply,
        direction::play_reel,
        direction::stage_moments,
    );
    app.insert_resource(PublicLayout {
        boards,
        pinned: None,
    })
    .init_resource::<added_acts::AddedActs>()
    .init_resource::<replays::ReplayLibrary>()
    .init_resource::<state::ExhibitionState>()
    .add_systems(Startup, direction::spawn_exhibition_table)
    .add_systems(Update, running.chain().in_set(PluginSet::Exhibition))
    .add_systems(
        KioskPass,
        (
            keys::pass_clock_keys,
            screen::draw_screen.pipe(added_acts::draw_added_act),
        )
            .chain()
            .after(KioskControls),
    );
}
