//! Starts, pauses, seeks and stops the script on the board.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::playback::Playback;
use super::{Script, ScriptError, Timeline};
use crate::shown::main_table;
use kibitz_ecs::feed::{FileWatch, Waker};
use kibitz_ecs::settings::FileRefused;
use kibitz_ecs::table::{GameState, ReplayCursor};
use kibitz_shell::Alarm;

/// Plays a [`Script`] on the shown table.
///
/// A move on that table interrupts it, and so does anyone who shows another position. At the end the
/// view goes back to what it was. A script that does not fit the game is not played, and is logged.
#[derive(Resource, Default)]
pub struct ScriptPlayer {
    playback: Option<Playback>,
    /// What is to begin with the next update, in place of the playback.
    next: Option<Script>,
    is_stopping: bool,
    seek: Option<f32>,
    is_paused: bool,
    /// Whether a script stays at its end.
    holds: bool,
    file: Option<(PathBuf, Option<FileWatch>)>,
}

impl ScriptPlayer {
    /// Plays a script from its start, in place of any other.
    pub fn play(&mut self, script: Script) {
        self.stop();
        self.next = Some(script);
    }

    /// Plays a RON file, stays at its end, and plays it again each time that it is saved.
    pub fn play_file(&mut self, file: impl Into<PathBuf>) {
        self.stop();
        (self.file, self.holds) = (Some((file.into(), None)), true);
    }

    /// Interrupts the script.
    pub fn stop(&mut self) {
        *self = Self {
            playback: self.playback.take(),
            is_stopping: true,
            ..default()
        };
    }

    /// Holds the script and its pieces where they are, or lets them go on.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Goes to so many seconds from the script's start.
    pub fn seek(&mut self, seconds: f32) {
        self.seek = Some(seconds);
    }

    /// Whether a script is on, paused or not.
    pub fn is_playing(&self) -> bool {
        self.next.is_some() || (self.playback.is_some() && !self.is_stopping)
    }

    /// The seconds that have been played, and those of the whole script.
    pub fn progress(&self) -> Option<(f32, f32)> {
        let playback = self.playback.as_ref()?;
        Some((playback.seconds as f32, playback.timeline.seconds as f32))
    }

    /// The caption that is to be shown, or nothing.
    pub fn caption(&self) -> &str {
        self.playback.as_ref().map_or("", |it| &it.state.caption)
    }

    /// Plays a film's script, which stays at its end.
    pub(crate) fn play_and_hold(&mut self, script: Script) {
        self.play(script);
        self.holds = true;
    }

    /// Whether the script has no step left, and ends within so many seconds from its start.
    pub(crate) fn has_played_by(&self, seconds: f64) -> bool {
        self.playback
            .as_ref()
            .is_none_or(|it| it.has_played_by(seconds))
    }

    pub(crate) fn holds_time_still(&self) -> bool {
        self.is_paused && self.playback.is_some()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.playback.is_some() || self.next.is_some() || self.file.is_some()
    }

    /// A broken file leaves the last good script playing.
    fn read_file(&mut self, world: &mut World) {
        let Some((file, watch)) = &mut self.file else {
            return;
        };
        if watch.as_ref().is_none_or(FileWatch::was_saved) {
            let waker = world.get_resource_or_init::<Waker>();
            watch.get_or_insert_with(|| FileWatch::start(vec![file.clone()], waker.clone()));
            match Script::load(file) {
                Ok(script) => (self.next, self.is_paused) = (Some(script), false),
                Err(error) => _ = world.write_message(FileRefused::logged(error.to_string())),
            }
        }
    }

    fn begin_next(&mut self, table: Entity, world: &mut World) -> Option<()> {
        let (state, cursor) = (
            world.get::<GameState>(table)?,
            world.get::<ReplayCursor>(table)?,
        );
        let place = cursor.place(state);
        let timeline = Timeline::new(self.next.as_ref()?, &place, world);
        // A file may be read sooner than the game that it is for.
        if self.file.is_some() && place.end() == 0 && matches!(timeline, Err(ScriptError::Step(..)))
        {
            return None;
        }
        self.next = None;
        match timeline {
            Ok(timeline) => self.playback = Playback::begin(timeline, table, world),
            Err(error) => _ = world.write_message(FileRefused::logged(error.to_string())),
        }
        Some(())
    }

    fn update(&mut self, world: &mut World) {
        self.read_file(world);
        let table = world.run_system_cached(main_table).ok().flatten();
        let is_replaced = std::mem::take(&mut self.is_stopping) || self.next.is_some();
        let has_ended = |it: &mut Playback| {
            is_replaced
                || it.is_interrupted(table, world)
                || (it.is_over() && !self.holds && !self.is_paused && self.seek.is_none())
        };
        if let Some(ended) = self.playback.take_if(has_ended) {
            ended.end(world);
            world.write_message(RequestRedraw);
        }
        match &mut self.playback {
            Some(playback) if !self.is_paused => {
                let step = world.resource::<Time<Real>>().delta_secs_f64();
                playback.advance_to(playback.seconds + step, world);
            }
            Some(_) => {}
            None => _ = table.and_then(|table| self.begin_next(table, world)),
        }
        let Some(playback) = &mut self.playback else {
            return;
        };
        if let Some(seconds) = self.seek.take() {
            playback.seek(
                f64::from(seconds.max(0.0)).min(playback.timeline.seconds),
                world,
            );
        }
        let wait = if playback.is_over() && !self.holds {
            0.0
        } else {
            playback.next_change_in()
        };
        match (
            Duration::try_from_secs_f64(wait),
            world.get_resource::<Alarm>(),
        ) {
            _ if self.is_paused => {}
            (Ok(wait), Some(alarm)) if !wait.is_zero() => alarm.within(wait),
            (Ok(_), _) => _ = world.write_message(RequestRedraw),
            (Err(_), _) => {}
        }
    }
}

pub(super) fn play_script(world: &mut World) {
    with_player(world, ScriptPlayer::update);
}

pub(super) fn run_custom_steps(world: &mut World) {
    with_player(world, |player, world| {
        if let Some(playback) = &mut player.playback {
            playback.run_custom_steps(f64::INFINITY, world);
        }
    });
}

fn with_player(world: &mut World, work: fn(&mut ScriptPlayer, &mut World)) {
    // A custom step may use the resource, so one stays in the world. What it is asked wins.
    let mut player = std::mem::take(&mut *world.resource_mut::<ScriptPlayer>());
    work(&mut player, world);
    let mut asked = world.resource_mut::<ScriptPlayer>();
    if asked.is_stopping {
        asked.playback = player.playback;
    } else {
        (player.seek, player.is_paused) = (
            asked.seek.or(player.seek),
            asked.is_paused || player.is_paused,
        );
        *asked = player;
    }
}
