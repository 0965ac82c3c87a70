//! A table's set-up: what is in use, changing it, and remembering it for the camera.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::desk::Order;
use super::keys::connect_keys;
use super::saving::open_saved_games;
use super::{CommandRefused, GameState, KibitzSet, SeenBy, VisionTask};
use crate::capture::Address;
use crate::feed::{OpenSource, Origin, lock, start_sources};
use crate::settings::{Profile, Profiles, Settings};
use crate::tracking::{ClockInput, Inspection, TrackerOptions};

/// How a table's board is set up. Change it with [`ChangeSetup`].
#[derive(Component, Debug, Clone, Default)]
pub struct Setup {
    profile: Profile,
    /// The same without what flags have said, which holds for this run only.
    saved: Profile,
    camera: Option<String>,
    /// Whether the corners were given in this run.
    has_own_corners: bool,
    /// What is wrong with the profile's file.
    trouble: Option<String>,
}

/// Asks for another set-up. A game in progress goes on, and the camera's profile is saved.
#[derive(Message, Debug, Clone, PartialEq)]
pub struct ChangeSetup {
    /// The table.
    pub table: Entity,
    /// All of the new set-up.
    pub profile: Profile,
}

/// What the tracker saw of the last move. It is worked out only for a table that has this
/// by the update in which its tracking starts.
#[derive(Component, Debug, Clone, Default)]
pub struct Inspected(pub Option<Arc<Inspection>>);

impl Setup {
    /// The set-up that is remembered for a source. A broken profile is a `tracing` warning.
    #[doc(hidden)]
    pub fn remembered(profiles: &Profiles, source: &Address) -> Self {
        let mut setup = Self {
            camera: source.camera_key(),
            ..default()
        };
        match setup.camera.as_ref().map(|camera| profiles.load(camera)) {
            Some(Ok(profile)) => (setup.saved, setup.profile) = (profile.clone(), profile),
            Some(Err(error)) => setup.complain(error.to_string()),
            None => {}
        }
        setup
    }

    /// The demo's, whose picture no setting mirrors.
    pub(crate) fn of_demo() -> Self {
        Self::default().overruled(|profile| profile.mirrored = Some(false))
    }

    /// A remote table's, which its recorder remembers.
    pub(crate) fn elsewhere(profile: Profile) -> Self {
        Self {
            profile,
            ..default()
        }
    }

    /// This set-up with changes that are not to be remembered, as flags make them. `change` is
    /// shown no corners, and any that it gives are obeyed.
    #[doc(hidden)]
    pub fn overruled(mut self, change: impl FnOnce(&mut Profile)) -> Self {
        let remembered = self.profile.corners.take();
        change(&mut self.profile);
        self.has_own_corners |= self.profile.corners.is_some();
        self.profile.corners = self.profile.corners.or(remembered);
        self
    }

    /// What is in use.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The corners, if they were given in this run and so are obeyed.
    #[cfg(feature = "display")]
    pub(crate) fn given_corners(&self) -> Option<crate::vision::Corners> {
        self.profile.corners.filter(|_| self.has_own_corners)
    }

    /// The key of the camera for which it is remembered. A recording has none.
    pub fn camera(&self) -> Option<&str> {
        self.camera.as_deref()
    }

    /// Why the camera's profile could not be read or saved, in one line.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// How the board is to be tracked.
    #[doc(hidden)]
    pub fn tracker_options(&self, settings: &Settings) -> TrackerOptions {
        self.profile.tracker_options(settings, self.has_own_corners)
    }

    fn change(&mut self, profile: Profile, profiles: &Profiles) {
        self.has_own_corners |= profile.corners != self.profile.corners;
        self.saved.adopt_changes(&self.profile, &profile);
        self.profile = profile;
        match (self.camera.as_ref()).map(|camera| profiles.save(camera, &self.saved)) {
            Some(Err(error)) => self.complain(error.to_string()),
            _ => self.trouble = None,
        }
    }

    fn complain(&mut self, trouble: String) {
        if self.trouble.as_ref() != Some(&trouble) {
            tracing::warn!("{trouble}");
        }
        self.trouble = Some(trouble);
    }
}

pub(super) fn plugin(app: &mut App) {
    let recall = recall_setups.after(connect_keys).before(start_sources);
    let change = (
        change_setups,
        name_players,
        show_inspections,
        note_which_side_is_darker,
    )
        .chain();
    app.init_resource::<Profiles>()
        .add_message::<ChangeSetup>()
        .add_systems(Update, recall.in_set(KibitzSet::Input))
        .add_systems(
            Update,
            change.before(open_saved_games).in_set(KibitzSet::Perceive),
        );
}

/// Gives a table the profile of its new source, before that source's first frame.
fn recall_setups(
    mut requests: MessageReader<OpenSource>,
    mut tables: Query<(&SeenBy, &VisionTask, &mut Setup)>,
    profiles: Res<Profiles>,
    settings: Res<Settings>,
) {
    for OpenSource { source, origin } in requests.read() {
        for (_, task, mut setup) in tables.iter_mut().filter(|table| table.0.0 == *source) {
            let recalled = match origin {
                Origin::Typed(text) => Setup::remembered(&profiles, &Address::new(text)),
                Origin::Demo => Setup::of_demo(),
            };
            // The same camera, opened again, keeps what flags have said.
            if recalled.camera.is_none() || recalled.camera != setup.camera {
                let control = setup.profile.time_control.take();
                *setup = recalled;
                setup.profile.time_control = setup.profile.time_control.take().or(control);
            }
            if let Some(inbox) = &task.inbox {
                inbox.order(Order::Prepare(Box::new(setup.tracker_options(&settings))));
            }
        }
    }
}

fn change_setups(
    mut requests: MessageReader<ChangeSetup>,
    mut tables: Query<(&VisionTask, &mut Setup)>,
    profiles: Res<Profiles>,
    settings: Res<Settings>,
    remote: Query<(), With<super::Remote>>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for ChangeSetup { table, profile } in requests.read().filter(|r| !remote.contains(r.table)) {
        let Ok((task, mut setup)) = tables.get_mut(*table) else {
            let reason = "this board has no camera; choose one that is being tracked".to_owned();
            let table = *table;
            refusals.write(CommandRefused { table, reason });
            continue;
        };
        let has_new_control = profile.time_control != setup.profile.time_control;
        setup.change(profile.clone(), &profiles);
        if let Some(inbox) = &task.inbox {
            if has_new_control {
                let control = profile.time_control.clone();
                inbox.order(Order::Clock(ClockInput::SetControl(control)));
            }
            inbox.order(Order::Adjust(Box::new(setup.tracker_options(&settings))));
        }
    }
}

/// Passes on the tags that have changed. It runs after a new source has begun, so that the last
/// source's game keeps its own.
fn name_players(
    tables: Query<(Entity, &VisionTask, &Setup), Changed<Setup>>,
    mut passed: Local<HashMap<Entity, Vec<(String, String)>>>,
) {
    for (table, task, setup) in &tables {
        let before = passed.insert(table, setup.profile.tags());
        let before = before.unwrap_or_else(|| Profile::default().tags());
        let mut tags = setup.profile.tags();
        tags.retain(|tag| !before.contains(tag));
        if let Some(inbox) = task.inbox.as_ref().filter(|_| !tags.is_empty()) {
            inbox.order(Order::SetTags(None, tags));
        }
    }
}

fn show_inspections(mut tables: Query<(&VisionTask, &mut Inspected)>) {
    for (task, mut inspected) in &mut tables {
        let news = (task.inbox.as_ref()).and_then(|inbox| lock(&inbox.inspection).take());
        if let Some(news) = news {
            *inspected = news;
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
            setup.change(profile, &profiles);
        }
    }
}
