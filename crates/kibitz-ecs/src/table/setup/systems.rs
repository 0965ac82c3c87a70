//! Between a table's set-up, its source and its tracker.

use std::collections::HashMap;

use bevy::prelude::*;

use super::{ChangeSetup, Inspected, Setup};
use crate::feed::{LateCamera, OpenSource, Origin, lock, start_sources};
use crate::settings::{Profile, Profiles, Settings};
use crate::table::keys::connect_keys;
use crate::table::task::pass_board_numbers;
use crate::table::{
    CommandRefused, GameState, KibitzSet, Refusal, Remote, SeenBy, TableCommand, VisionTask,
};
use kibitz_capture::Address;

pub(in crate::table) fn plugin(app: &mut App) {
    let load = load_setups.after(connect_keys).before(start_sources);
    let change = (
        load_late_camera_setups,
        forget_entered_starts,
        change_setups,
        pass_player_tags,
        show_inspections,
        note_which_side_is_darker,
    )
        .chain();
    app.init_resource::<Profiles>()
        .add_message::<ChangeSetup>()
        .add_systems(Update, load.in_set(KibitzSet::Input))
        .add_systems(
            Update,
            change
                .before(pass_board_numbers)
                .in_set(KibitzSet::Perceive),
        );
}

/// Gives a table the profile of its new source, before that source's first frame.
fn load_setups(
    mut requests: MessageReader<OpenSource>,
    mut tables: Query<(&SeenBy, &VisionTask, &mut Setup)>,
    profiles: Res<Profiles>,
    settings: Res<Settings>,
) {
    for OpenSource { source, origin } in requests.read() {
        for (_, task, mut setup) in tables.iter_mut().filter(|table| table.0.0 == *source) {
            let loaded = match origin {
                Origin::Typed(text) => Setup::remembered(&profiles, &Address::new(text)),
                Origin::Demo => Setup::of_demo(),
            };
            // The same camera, opened again, keeps the command-line flags.
            if loaded.camera.is_none() || loaded.camera != setup.camera {
                let control = setup.profile.time_control.take();
                *setup = loaded;
                setup.profile.time_control = setup.profile.time_control.take().or(control);
            }
            let options = Box::new(setup.tracker_options(&settings));
            task.send(TableCommand::SetNextOptions(options));
        }
    }
}

fn load_late_camera_setups(
    cameras: Query<&LateCamera, Changed<LateCamera>>,
    mut tables: Query<(&SeenBy, &VisionTask, &mut Setup)>,
    (profiles, settings): (Res<Profiles>, Res<Settings>),
) {
    for (source, task, mut setup) in &mut tables {
        if let Ok(LateCamera(camera)) = cameras.get(source.0)
            && setup.camera.as_ref() != Some(camera)
        {
            let control = setup.profile.time_control.clone();
            setup.load_late_camera(camera, &profiles);
            setup.send_to(task, control, &settings);
        }
    }
}

fn forget_entered_starts(
    mut tables: Query<(&VisionTask, &GameState, &mut Setup), Changed<GameState>>,
    settings: Res<Settings>,
) {
    for (task, state, mut setup) in &mut tables {
        if setup.is_entered_start_used(state) {
            setup.forget_entered_start();
            setup.send_to(task, setup.profile.time_control.clone(), &settings);
        }
    }
}

fn change_setups(
    mut requests: MessageReader<ChangeSetup>,
    mut tables: Query<(&VisionTask, &GameState, &mut Setup)>,
    profiles: Res<Profiles>,
    settings: Res<Settings>,
    remote: Query<(), With<Remote>>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for ChangeSetup { table, profile } in requests.read().filter(|r| !remote.contains(r.table)) {
        let Ok((task, state, mut setup)) = tables.get_mut(*table) else {
            refusals.write(CommandRefused::new(*table, Refusal::NoCamera.to_string()));
            continue;
        };
        let control = setup.profile.time_control.clone();
        setup.change(profile.clone(), state, &profiles);
        setup.send_to(task, control, &settings);
    }
}

/// Passes on the tags that have changed. It runs after a new source has begun, so that the last
/// source's game keeps its own.
fn pass_player_tags(
    tables: Query<(Entity, &VisionTask, &Setup), Changed<Setup>>,
    mut gone: RemovedComponents<Setup>,
    mut passed: Local<HashMap<Entity, Vec<(String, String)>>>,
) {
    for table in gone.read() {
        passed.remove(&table);
    }
    for (table, task, setup) in &tables {
        let before = passed.insert(table, setup.profile.tags());
        let before = before.unwrap_or_else(|| Profile::default().tags());
        let mut tags = setup.profile.tags();
        tags.retain(|tag| !before.contains(tag));
        if !tags.is_empty() {
            task.send(TableCommand::SetTags(None, tags));
        }
    }
}

fn show_inspections(mut tables: Query<(&VisionTask, &mut Inspected)>) {
    for (task, mut inspected) in &mut tables {
        if let Some(new) = lock(&task.shared.inspection).take() {
            *inspected = new;
        }
    }
}

/// Moves that are read with the corners as a person turned them show which pieces are White's.
fn note_which_side_is_darker(
    mut tables: Query<(&Inspected, &GameState, &mut Setup), Changed<Inspected>>,
    profiles: Res<Profiles>,
) {
    for (Inspected(inspection), state, mut setup) in &mut tables {
        if let Some(seen) = inspection
            && (setup.has_own_corners && setup.saved.corners == setup.profile.corners)
            && (setup.profile.corners.is_some() && !state.game.plies.is_empty())
            && seen.white_is_darker != setup.profile.white_is_darker
        {
            let mut profile = setup.profile.clone();
            profile.white_is_darker = seen.white_is_darker;
            setup.change(profile, state, &profiles);
        }
    }
}
