//! A table's set-up: what is in use, changing it, and remembering it for the camera.

mod systems;

use std::sync::Arc;

use bevy::prelude::*;

pub(super) use self::systems::plugin;

use super::{GameState, TableCommand, VisionTask};
use crate::settings::{Profile, Profiles, Settings};
use kibitz_capture::Address;
use kibitz_game::{Start, TimeControl};
use kibitz_tracker::tracking::{ClockInput, Inspection, Status, TrackerOptions};

/// How a table's board is set up. Change it with [`ChangeSetup`].
#[derive(Component, Debug, Clone, Default)]
pub struct Setup {
    profile: Profile,
    /// The same without the command-line flags, which hold for this run only.
    saved: Profile,
    camera: Option<String>,
    /// Whether the corners were given in this run.
    has_own_corners: bool,
    /// What is wrong with the profile's file.
    trouble: Option<String>,
    entered: Option<EnteredStart>,
}

/// Notes that the starting position was entered, and so holds for one game.
#[derive(Debug, Clone)]
struct EnteredStart {
    /// The number of the first game that can begin from it.
    game: usize,
    /// What games start from after that one: the position of a flag, or else the usual one.
    afterwards: Start,
}

/// Asks for another set-up. A game in progress goes on, and the camera's profile is saved.
/// Another starting position is not saved, and holds for one game.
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
        Self::of_camera(profiles, source.camera_key())
    }

    fn of_camera(profiles: &Profiles, camera: Option<String>) -> Self {
        let mut setup = Self {
            camera,
            ..default()
        };
        match setup.camera.as_ref().map(|camera| profiles.load(camera)) {
            Some(Ok(profile)) => (setup.saved, setup.profile) = (profile.clone(), profile),
            Some(Err(error)) => setup.set_trouble(error.to_string()),
            None => {}
        }
        setup
    }

    /// The demo's, whose picture no setting mirrors.
    #[doc(hidden)]
    pub fn of_demo() -> Self {
        Self::default().overruled(|profile| profile.mirrored = Some(false))
    }

    /// A remote table's, which its recorder remembers.
    #[doc(hidden)]
    pub fn remote(profile: Profile) -> Self {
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
    #[doc(hidden)]
    pub fn given_corners(&self) -> Option<kibitz_tracker::vision::Corners> {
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

    fn change(&mut self, profile: Profile, state: &GameState, profiles: &Profiles) {
        self.has_own_corners |= profile.corners != self.profile.corners;
        if profile.start != self.profile.start {
            self.enter_start(&profile.start, state);
        }
        self.saved.adopt_changes(&self.profile, &profile);
        self.profile = profile;
        match self
            .camera
            .as_ref()
            .map(|camera| profiles.save(camera, &self.saved))
        {
            Some(Err(error)) => self.set_trouble(error.to_string()),
            _ => self.trouble = None,
        }
    }

    /// Changes the starting position for one game. One that the profile's file had is forgotten.
    fn enter_start(&mut self, start: &Start, state: &GameState) {
        let afterwards = match self.entered.take() {
            Some(earlier) => earlier.afterwards,
            None if self.profile.start != self.saved.start => self.profile.start.clone(),
            None => Start::default(),
        };
        let game = state.number() + usize::from(!state.game.plies.is_empty());
        self.entered = (!start.is_usual()).then_some(EnteredStart { game, afterwards });
        (self.profile.start, self.saved.start) = (start.clone(), Start::default());
    }

    /// Whether a position was entered, and a game has been played to its end since.
    fn is_entered_start_used(&self, state: &GameState) -> bool {
        self.entered.as_ref().is_some_and(|entered| {
            state.numbered_games().any(|(number, _, game)| {
                let is_closed = number < state.number() || state.status == Status::AwaitingPieces;
                number >= entered.game
                    && !game.plies.is_empty()
                    && (is_closed || game.ending.is_some())
            })
        })
    }

    fn forget_entered_start(&mut self) {
        if let Some(entered) = self.entered.take() {
            self.profile.start = entered.afterwards;
        }
    }

    /// Loads the profile of a camera that was plugged in late. Command-line flags still override it.
    fn load_late_camera(&mut self, camera: &str, profiles: &Profiles) {
        let mut loaded = Self::of_camera(profiles, Some(camera.to_owned()));
        loaded.profile.adopt_changes(&self.saved, &self.profile);
        loaded.has_own_corners = self.has_own_corners;
        loaded.entered = self.entered.take();
        *self = loaded;
    }

    /// Sends this set-up to a table's worker. `before` is the previous time control.
    fn send_to(&self, task: &VisionTask, before: Option<TimeControl>, settings: &Settings) {
        let control = self.profile.time_control.clone();
        if control != before {
            task.send(TableCommand::Clock(ClockInput::SetControl(control)));
        }
        task.send(TableCommand::SetOptions(Box::new(
            self.tracker_options(settings),
        )));
    }

    fn set_trouble(&mut self, trouble: String) {
        if self.trouble.as_ref() != Some(&trouble) {
            tracing::warn!("{trouble}");
        }
        self.trouble = Some(trouble);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_camera_gets_its_profile_under_what_flags_have_said() {
        let folder = tempfile::tempdir().unwrap();
        let profiles = Profiles::in_folder(folder.path());
        let kept = Profile {
            event: "Club".to_owned(),
            mirrored: Some(true),
            ..default()
        };
        profiles.save("late", &kept).unwrap();
        let mut setup = Setup::default().overruled(|profile| profile.mirrored = Some(false));
        setup.load_late_camera("late", &profiles);
        assert_eq!(
            (&*setup.profile.event, setup.profile.mirrored),
            ("Club", Some(false))
        );
        assert_eq!((setup.camera(), &setup.saved), (Some("late"), &kept));
    }
}
