//! The systems of the `cameras` feature, and their order.

use bevy::prelude::*;

use super::app_actions::{RunningActions, run_app_actions};
use super::command::pass_commands;
use super::cursor_pictures::ask_for_pictures;
use super::journal_writer::start_journal_writer;
use super::keys::{connect_keys, pass_keys};
use super::notes::load_notes;
use super::outputs::show_saving_faults;
use super::task::{pass_board_numbers, show_views, start_tracking, take_updates};
use super::{
    Annotate, ClockEvent, CommandRefused, DoubtRaised, GameCommand, GameEnded, GameRetired,
    KeyPressed, KibitzSet, LineRevised, MovePlayed, OpenSavedGame, RunAppAction, SavingStatus,
    SetTags, SetUpRequested,
};
use crate::feed::{PluginSet, start_sources, start_worker_threads};

pub(super) fn plugin(app: &mut App) {
    start_worker_threads(usize::MAX);
    let input = (start_tracking, connect_keys).chain().before(start_sources);
    let perceive = (
        pass_board_numbers,
        load_notes,
        pass_commands,
        pass_keys,
        show_views,
    );
    let record = (take_updates, show_saving_faults, run_app_actions);
    app.init_resource::<RunningActions>()
        .init_resource::<SavingStatus>()
        .add_plugins((super::setup::plugin, super::cleanup::plugin))
        .add_plugins((super::advice::plugin, super::opponent::plugin))
        .add_plugins((super::play::plugin, super::speech::plugin))
        .add_message::<Annotate>()
        .add_message::<RunAppAction>()
        .add_message::<ClockEvent>()
        .add_message::<KeyPressed>()
        .add_message::<SetUpRequested>()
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
                input.in_set(KibitzSet::Input),
                perceive.chain().in_set(KibitzSet::Perceive),
                record.chain().in_set(KibitzSet::Record),
                ask_for_pictures.in_set(PluginSet::Outputs),
            ),
        );
}
