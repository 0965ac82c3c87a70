//! The systems of tables that have a camera, and their order.

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, TaskPoolBuilder, available_parallelism};

use super::app_actions::{RunAppAction, RunningActions, run_app_actions};
use super::journal_writer::SavingStatus;
use super::keys::{connect_keys, pass_keys};
use super::notes::{annotate_games, recall_notes};
use super::outputs::{open_saved_games, pass_tags, show_saving_faults};
use super::systems::{
    pass_commands, show_records, show_views, start_journal_writer, start_tracking,
};
use super::{
    Annotate, ClockEvent, CommandRefused, DoubtRaised, GameCommand, GameEnded, GameRetired,
    KeyPressed, KibitzSet, LineRevised, MovePlayed, OpenSavedGame, SetTags, SetUpRequested,
};
use crate::feed::{PluginSet, start_sources};

/// Gives tracking a thread for each table, up to one for each core, unless it has its threads already.
/// Bevy's own share for this pool is a quarter of the cores. More threads than tables would take
/// turns, each with memory of its own.
pub fn start_tracking_threads(tables: usize) {
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new()
            .num_threads(available_parallelism().min(tables).max(1))
            .thread_name("tracking".to_owned())
            .build()
    });
}

pub(super) fn plugin(app: &mut App) {
    start_tracking_threads(usize::MAX);
    app.add_systems(
        Update,
        super::cursor_pictures::ask_for_pictures.in_set(PluginSet::Outputs),
    );
    app.init_resource::<RunningActions>()
        .init_resource::<SavingStatus>()
        .add_message::<Annotate>()
        .add_message::<RunAppAction>()
        .add_message::<ClockEvent>()
        .add_message::<KeyPressed>()
        .add_message::<SetUpRequested>()
        .add_plugins((super::setup::plugin, super::cleanup::plugin))
        .add_plugins((super::advice::plugin, super::opponent::plugin))
        .add_message::<GameCommand>()
        .add_message::<OpenSavedGame>()
        .add_message::<SetTags>()
        .add_message::<CommandRefused>()
        .add_message::<MovePlayed>()
        .add_message::<LineRevised>()
        .add_message::<DoubtRaised>()
        .add_message::<GameEnded>()
        .add_message::<GameRetired>()
        .add_systems(PostStartup, start_journal_writer)
        .add_systems(
            Update,
            (
                (start_tracking, connect_keys)
                    .chain()
                    .before(start_sources)
                    .in_set(KibitzSet::Input),
                (
                    open_saved_games,
                    super::task::pass_numbers,
                    pass_tags,
                    recall_notes,
                    annotate_games,
                    pass_commands,
                    pass_keys,
                    show_views,
                )
                    .chain()
                    .in_set(KibitzSet::Perceive),
                (show_records, show_saving_faults, run_app_actions)
                    .chain()
                    .in_set(KibitzSet::Record),
            ),
        );
}
