//! One run of a script on a table. What it shows depends on its time alone, and not on the frames
//! before, so a seek, a film and a screen give the same picture.

use bevy::prelude::*;
use shakmaty::uci::UciMove;

use super::Timeline;
use super::state::{PlyChange, ScriptState};
use super::timeline::Cue;
use crate::aim::{ScriptedAim, ShotPose};
use crate::motion::{BoardClock, place_at_once};
use crate::shown::MainBoard;
use crate::{ChangeView, DrawOnBoard, Viewing};
use kibitz_ecs::table::{GameState, ReplayCursor};

/// A cue this near to a frame's time, in seconds, is not left for the next by a rounding error.
const TOLERANCE: f64 = 0.001;
const LAYER: &str = "script";

pub(super) struct Playback {
    pub timeline: Timeline,
    pub seconds: f64,
    pub state: ScriptState,
    table: Entity,
    /// The number and the moves of the table's current game, and of the game that is played.
    current_game: (usize, Vec<UciMove>),
    game: usize,
    /// The cursor as it was last set or found.
    cursor: ReplayCursor,
    /// What is put back at the end.
    cursor_before: ReplayCursor,
    was_flipped: bool,
    /// The progress that each custom step was last given.
    progress: Vec<Option<f32>>,
}

fn number_and_moves(state: &GameState) -> (usize, Vec<UciMove>) {
    (
        state.number(),
        state.game.plies.iter().map(|ply| ply.uci).collect(),
    )
}

impl Playback {
    pub fn begin(timeline: Timeline, table: Entity, world: &mut World) -> Option<Self> {
        let (state, cursor) = (
            world.get::<GameState>(table)?,
            world.get::<ReplayCursor>(table)?,
        );
        let mut playback = Self {
            seconds: 0.0,
            state: ScriptState::default(),
            table,
            current_game: number_and_moves(state),
            game: cursor.place(state).number,
            cursor: cursor.clone(),
            cursor_before: cursor.clone(),
            was_flipped: world.resource::<Viewing>().flipped,
            progress: vec![None; timeline.custom_steps.len()],
            timeline,
        };
        playback.rewind(world);
        playback.advance_to(0.0, world);
        Some(playback)
    }

    /// Whether a move has been made on its table, or someone else has chosen a position.
    pub fn is_interrupted(&self, shown_table: Option<Entity>, world: &World) -> bool {
        let game = world.get::<GameState>(self.table).map(number_and_moves);
        shown_table != Some(self.table)
            || game.as_ref() != Some(&self.current_game)
            || world.get(self.table) != Some(&self.cursor)
    }

    pub fn is_over(&self) -> bool {
        self.seconds + TOLERANCE >= self.timeline.seconds
    }

    pub fn has_played_by(&self, seconds: f64) -> bool {
        self.state.cues == self.timeline.cues.len() && seconds + TOLERANCE >= self.timeline.seconds
    }

    /// The seconds until it changes the picture, which are zero while it does so all the time.
    pub fn next_change_in(&self) -> f64 {
        let cue = self.timeline.cues.get(self.state.cues).map(|it| it.0);
        let spans = self.timeline.custom_steps.iter().map(|it| it.0);
        let spans = spans.chain(self.state.camera.map(|it| it.2));
        let starts = spans
            .filter(|it| it.end() > self.seconds)
            .map(|it| it.start);
        let end = (!self.is_over()).then_some(self.timeline.seconds);
        let next = starts.chain(cue).chain(end).fold(f64::INFINITY, f64::min);
        (next - self.seconds).max(0.0)
    }

    pub fn advance_to(&mut self, seconds: f64, world: &mut World) {
        let (shown, resting_shot) = (self.state.ply, world.resource::<ScriptedAim>().current);
        let sounds = self.follow_cues(seconds, resting_shot);
        world.write_message_batch(sounds);
        if let Some(change) = self.state.ply.filter(|now| Some(*now) != shown) {
            self.show_move(change, world);
        }
        self.show_rest(world);
    }

    pub fn seek(&mut self, seconds: f64, world: &mut World) {
        self.rewind(world);
        self.follow_cues(seconds, world.resource::<Viewing>().shot.into());
        if let Some(change) = self.state.ply {
            self.show_move(change, world);
        }
        self.show_rest(world);
    }

    /// Ends the custom steps that are under way, and puts the view back.
    pub fn end(self, world: &mut World) {
        for ((_, action), progress) in self.timeline.custom_steps.iter().zip(self.progress) {
            if progress.is_some_and(|progress| progress != 1.0) {
                action(world, 1.0);
            }
        }
        let cursor = world.get_mut::<ReplayCursor>(self.table);
        if let Some(mut cursor) = cursor.filter(|it| **it == self.cursor) {
            cursor.set_if_neq(self.cursor_before);
        }
        if self.state.flip.0 {
            world.write_message(ChangeView::Face(shakmaty::Color::from_black(
                self.was_flipped,
            )));
        }
        world.write_message(DrawOnBoard {
            layer: LAYER,
            ..default()
        });
        let mut aim = world.resource_mut::<ScriptedAim>();
        (aim.shot, aim.flipped_for) = (None, None);
    }

    fn rewind(&mut self, world: &mut World) {
        let steps = self.timeline.custom_steps.iter().zip(&mut self.progress);
        for ((_, action), progress) in steps.rev() {
            if progress.take().is_some() {
                action(world, 0.0);
            }
        }
        let last_flip = self.state.flip;
        self.state = ScriptState::at_start(self.timeline.first_ply);
        if last_flip.0 {
            world.write_message(ChangeView::Face(shakmaty::Color::from_black(
                self.was_flipped,
            )));
        }
        if let Some(ply) = self.timeline.first_ply {
            self.set_cursor(ply, world);
            place_at_once(world);
        }
    }

    /// Returns the sounds that were passed.
    fn follow_cues(
        &mut self,
        seconds: f64,
        resting_shot: ShotPose,
    ) -> Vec<crate::sounds::PlaySound> {
        self.seconds = seconds;
        let cues = self.timeline.cues[self.state.cues..].iter();
        let mut sounds = Vec::new();
        for (at, cue) in cues.take_while(|(at, _)| *at <= seconds + TOLERANCE) {
            self.state.follow(*at, cue, resting_shot);
            if let Cue::Sound(sound) = cue {
                sounds.push(sound.clone());
            }
        }
        sounds
    }

    fn set_cursor(&mut self, ply: usize, world: &mut World) {
        self.cursor = ReplayCursor::at(self.game, ply);
        if let Some(mut cursor) = world.get_mut::<ReplayCursor>(self.table) {
            cursor.set_if_neq(self.cursor.clone());
        }
    }

    /// Starts a move as if that had been done at its cue's own time.
    fn show_move(&mut self, change: PlyChange, world: &mut World) {
        if self.cursor.ply != Some(change.from) {
            self.set_cursor(change.from, world);
            place_at_once(world);
        }
        // The move undoes what earlier steps have done to the pieces. Later steps run after it.
        self.run_custom_steps(change.at, world);
        self.set_cursor(change.to, world);
        let mut clocks = world.query_filtered::<&mut BoardClock, With<MainBoard>>();
        for mut clock in clocks.iter_mut(world) {
            clock.schedule_move((self.seconds - change.at).max(0.0), change.slowness);
        }
    }

    fn show_rest(&self, world: &mut World) {
        world.write_message(DrawOnBoard {
            layer: LAYER,
            arrows: self.state.arrows.clone(),
            marks: self.state.marks.clone(),
        });
        let (is_turned, at) = self.state.flip;
        if is_turned || at > 0.0 {
            let side = shakmaty::Color::from_black(self.was_flipped != is_turned);
            world.write_message(ChangeView::Face(side));
        }
        let mut aim = world.resource_mut::<ScriptedAim>();
        aim.shot = self.state.shot_at(self.seconds);
        // A flip at the very start is how the script opens.
        aim.flipped_for = Some(if at > 0.0 {
            (self.seconds - at) as f32
        } else {
            f32::INFINITY
        });
    }

    /// Runs the custom steps that have begun, and end by this second.
    pub fn run_custom_steps(&mut self, ending_by: f64, world: &mut World) {
        for ((span, action), last) in self.timeline.custom_steps.iter().zip(&mut self.progress) {
            let progress = span.progress(self.seconds);
            let is_due =
                span.start <= self.seconds + TOLERANCE && span.end() <= ending_by + TOLERANCE;
            if is_due && last.replace(progress) != Some(progress) {
                action(world, progress);
            }
        }
    }
}
