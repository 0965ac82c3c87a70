//! The race by itself, and the exhibit as an app.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use kibitz_ecs::feed::{Origin, Supply};
use kibitz_ecs::settings::TangramSettings;
use kibitz_tangram::plugin::{
    Figures, OnShow, Phase, Play, Puzzle, PuzzlePlugin, Race, RaceWon, ReturnsToDemo, demo_table,
};
use kibitz_tangram::vision::{Piece, Reading};

use crate::support::{apart, both_sides, layout, scatter, studio, video_frame};
use kibitz_testing::wait_until;

/// A race of two teams, and its clock.
struct Round(Race, Figures, f64);

impl Round {
    fn new() -> Self {
        let figures = Figures::default();
        let mut round = Self(
            Race::new(&figures, TangramSettings::default(), 5),
            figures,
            0.0,
        );
        round.with_in_place([0, 0], 0.25);
        round
    }

    /// Lets some seconds pass with so many of each team's pieces in place, and the rest far apart.
    fn with_in_place(&mut self, counts: [usize; 2], seconds: f64) -> Phase {
        let readings = counts.map(|count| {
            let lay = |(at, piece): (usize, &Piece)| Piece {
                centre: piece.centre + Vec2::X * if at < count { 0.0 } else { 20.0 * at as f32 },
                ..*piece
            };
            let mut reading = Reading::default();
            reading.sight.pieces = self.1[self.0.target()]
                .pieces()
                .iter()
                .enumerate()
                .map(lay)
                .collect();
            reading
        });
        for _ in 0..(seconds * 4.0) as usize {
            self.2 += 0.25;
            self.0.follow(&readings, self.2, false);
        }
        self.0.phase()
    }

    fn each<T>(&self, ask: impl Fn(&kibitz_tangram::plugin::Standing) -> T) -> Vec<T> {
        self.0.standings().iter().map(ask).collect()
    }
}

#[test]
fn the_first_to_finish_wins_and_the_next_round_waits_for_the_figure_to_be_broken_up() {
    let mut round = Round::new();
    let target = round.0.target();
    assert_eq!(round.with_in_place([7, 0], 2.0), Phase::Countdown);
    assert_eq!(round.with_in_place([5, 3], 2.0), Phase::Racing);
    assert_eq!(round.each(|team| team.progress.placed()), [5, 3]);
    round.with_in_place([4, 3], 0.5);
    assert_eq!(round.each(|team| team.score), [5, 3]);
    round.with_in_place([4, 3], 1.0);
    assert_eq!(round.each(|team| team.score), [4, 3]);
    round.with_in_place([7, 3], 0.25);
    assert_eq!(
        round.with_in_place([6, 6], 1.0),
        Phase::Racing,
        "a piece slid past"
    );
    assert_eq!(round.with_in_place([6, 7], 1.0), Phase::Won);
    assert_eq!(round.with_in_place([7, 7], 60.0), Phase::Clearing);
    assert_eq!(round.each(|team| team.has_won), [false, true]);
    assert_eq!(round.with_in_place([7, 2], 0.5), Phase::Countdown);
    assert_ne!(round.0.target(), target);
    assert_eq!(round.each(|team| team.has_won), [false, false]);
}

#[test]
fn only_a_team_that_is_stuck_gets_a_hint() {
    let mut round = Round::new();
    round.with_in_place([3, 3], 10.0);
    assert_eq!(round.each(|team| team.needs_hint), [false, false]);
    round.with_in_place([3, 4], 8.0);
    assert_eq!(round.each(|team| team.needs_hint), [true, false]);
}

#[test]
fn rounds_that_nobody_finishes_run_out_and_go_through_every_figure() {
    let mut round = Round::new();
    let mut targets = Vec::new();
    for _ in 0..12 {
        targets.push(round.0.target());
        for (seconds, phase) in [
            (3.0, Phase::Racing),
            (180.0, Phase::TimeUp),
            (6.0, Phase::Countdown),
        ] {
            round.2 += seconds;
            assert_eq!(round.with_in_place([0, 0], 0.25), phase);
        }
    }
    targets.sort();
    assert!(targets.into_iter().eq(0..12));
}

fn exhibit() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PuzzlePlugin)).finish();
    app.cleanup();
    app
}

#[test]
fn the_demo_is_won_through_the_vision_and_goes_on_to_another_round() {
    let mut app = exhibit();
    let (puzzle, supply) = demo_table(&Figures::default());
    let table = app.world_mut().spawn((puzzle, supply.flat_out())).id();
    let mut wins: Vec<RaceWon> = Vec::new();
    wait_until("the second round", 5, || {
        app.update();
        wins.extend(app.world_mut().resource_mut::<Messages<RaceWon>>().drain());
        let race = app.world().get::<Play>(table).map(|play| &play.race);
        assert!(race.is_none_or(|race| race.phase() != Phase::TimeUp));
        wins.first()
            .zip(race)
            .is_some_and(|(won, race)| race.target() != won.figure)
    });
}

#[test]
fn the_demo_stands_in_for_a_camera_that_has_given_no_picture() {
    let mut app = exhibit();
    let folder = tempfile::tempdir().unwrap();
    let missing = Origin::Typed(folder.path().join("gone.mp4").display().to_string());
    let real = (Puzzle::new(both_sides()), ReturnsToDemo::default());
    let table = app.world_mut().spawn((real, Supply::from(&missing))).id();
    let await_show = |app: &mut App, is_stand_in: bool| {
        wait_until("a table to show", 5, || {
            app.update();
            let on_show = app.world().resource::<OnShow>();
            on_show.table.is_some() && on_show.is_stand_in == is_stand_in
        });
        app.world().resource::<OnShow>().table
    };
    assert_ne!(await_show(&mut app, true), Some(table));

    let frame = video_frame(studio().photograph(&[], &[]), 0.0);
    let camera = Supply::frames("table", [frame].into_iter());
    app.world_mut().entity_mut(table).insert(camera);
    assert_eq!(await_show(&mut app, false), Some(table));
}

#[test]
fn an_idle_table_gives_way_to_the_demo_until_a_piece_is_moved() {
    let (mut app, mut studio) = (exhibit(), studio());
    let (camera, frames) = crossbeam_channel::unbounded();
    let supply = Supply::frames("table", frames.into_iter()).flat_out();
    let real = (Puzzle::new(both_sides()), supply, ReturnsToDemo::default());
    let table = app.world_mut().spawn(real).id();
    let mut stamps = (0..).map(|frame| f64::from(frame) / 4.0);
    let mut show = |app: &mut App, left| {
        let picture = studio.photograph(&apart([left, scatter()]), &[]);
        let stamps: Vec<f64> = stamps.by_ref().take(4).collect();
        for &at in &stamps {
            camera.send(video_frame(picture.clone(), at)).unwrap();
        }
        wait_until("the frames", 5, || {
            app.update();
            app.world()
                .get::<Play>(table)
                .is_some_and(|play| play.frame.at == stamps[3])
        });
        *app.world().resource::<OnShow>()
    };
    let pass = |app: &mut App, seconds| {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(
            seconds,
        )))
        .update();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.world_mut().query::<&Puzzle>().iter(app.world()).count()
    };
    pass(&mut app, 0);
    assert_eq!(show(&mut app, scatter()).table, Some(table));
    assert_eq!(pass(&mut app, 59), 1);
    assert_eq!(pass(&mut app, 2), 2);
    wait_until("the demo", 5, || show(&mut app, scatter()).is_stand_in);
    assert_eq!(show(&mut app, layout(0)).table, Some(table));
    assert_eq!(pass(&mut app, 1), 1);
}
