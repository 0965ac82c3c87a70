//! Sources and tables in an app with no window.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use kibitz_ecs::feed::{CameraFeed, CameraFrame, FeedState, OpenSource, Origin, Supply};
use kibitz_ecs::table::*;
use kibitz_game::{Game, GameResult};
use kibitz_tracker::tracking::Correction;

use kibitz_testing::footage::{FRAMES, OPENING, OPENING_IN_PGN};
use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, wait_until};

/// One table whose source plays the short game, saved to `kept` and told in `events`.
struct Club {
    app: App,
    source: Entity,
    table: Entity,
    home: Home,
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    let note = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
        heard.0.extend(messages.read().cloned());
    };
    app.insert_resource(Heard::<M>(Vec::new()));
    app.add_systems(Update, note.in_set(KibitzSet::Present));
}

impl Club {
    fn new() -> Self {
        let home = Home::with_video();
        let outputs = Outputs::default()
            .with_events(&home.path("events"))
            .unwrap();
        let mut app = App::new();
        app.insert_resource(outputs.with_games(&home.path("kept")).unwrap());
        app.add_plugins((KibitzPlugins, MinimalPlugins));
        listen::<MovePlayed>(&mut app);
        listen::<LineRevised>(&mut app);
        listen::<GameEnded>(&mut app);
        listen::<CommandRefused>(&mut app);
        let supply = Supply::frames("Opening", FRAMES.iter().cloned()).flat_out();
        let source = app.world_mut().spawn(supply).id();
        let table = app
            .world_mut()
            .spawn((Table { board: 1 }, SeenBy(source)))
            .id();
        Self {
            app,
            source,
            table,
            home,
        }
    }

    fn update_until(&mut self, pause_ms: u64, is_so: impl Fn(&Self) -> bool) {
        wait_until("a state of the table", pause_ms, || {
            self.app.update();
            is_so(self)
        });
    }

    fn played_out(pause_ms: u64) -> Self {
        let mut club = Self::new();
        club.update_until(pause_ms, Self::is_finished);
        club
    }

    fn is_finished(&self) -> bool {
        self.of_table::<VisionTask>().is_finished() && self.feed().state.is_over()
    }

    fn of_table<C: Component>(&self) -> &C {
        self.app.world().get(self.table).unwrap()
    }

    fn feed(&self) -> &CameraFeed {
        self.app.world().get(self.source).unwrap()
    }

    fn game(&self) -> &Game {
        &self.of_table::<GameState>().game
    }

    fn heard<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Heard<M>>().0
    }

    fn command(&mut self, game: usize, correction: Correction) {
        let table = self.table;
        self.app.world_mut().write_message(GameCommand {
            table,
            game,
            correction,
        });
    }

    fn open(&mut self, name: &str) {
        let origin = Origin::Typed(self.home.path(name).display().to_string());
        let source = self.source;
        self.app
            .world_mut()
            .write_message(OpenSource { source, origin });
        self.update_until(1, Self::is_finished);
    }
}

#[test]
fn the_game_is_the_same_at_1_and_at_1000_updates_a_second() {
    let [slow, fast] = [1000, 1].map(Club::played_out);
    assert_eq!(movetext(&slow.game().to_pgn()), OPENING_IN_PGN);
    assert_eq!(slow.game(), fast.game());
    assert_eq!(slow.heard::<MovePlayed>(), fast.heard::<MovePlayed>());
    let moves = fast.heard::<MovePlayed>().iter();
    assert!(moves.map(|played| played.uci.to_string()).eq(OPENING));
}

#[test]
fn a_game_is_tracked_and_saved_while_no_update_runs_and_wakes_the_app() {
    let mut club = Club::new();
    let wakes = Arc::new(AtomicUsize::new(0));
    let count = wakes.clone();
    club.app.world().resource::<Waker>().set(move || {
        count.fetch_add(1, Ordering::SeqCst);
    });
    club.app.update();
    wait_until("the last move", 10, || club.home.moves("events") == OPENING);
    wait_until("a wake for each frame", 10, || {
        wakes.load(Ordering::SeqCst) > FRAMES.len()
    });
    let Club { app, home, .. } = club;
    drop(app);
    assert_eq!(movetext(&home.saved_pgns("kept").concat()), OPENING_IN_PGN);
}

#[test]
fn the_components_show_what_the_camera_saw() {
    let club = Club::played_out(1);
    let CameraFrame(newest) = club.app.world().get(club.source).unwrap();
    assert_eq!(newest.as_ref().unwrap().at, FRAMES.last().unwrap().at);
    assert_eq!(
        (&*club.feed().label, club.feed().progress),
        ("Opening", Some(1.0))
    );
    assert!(club.of_table::<BoardCorners>().0.is_some());
    assert!(club.of_table::<PieceMasks>().0.is_some());
}

#[test]
fn commands_work_in_order_after_the_source_has_ended() {
    let mut club = Club::played_out(1);
    let id = club.of_table::<GameState>().id.clone();
    club.command(1, Correction::TakeBack);
    club.command(1, Correction::Play("d7d6".parse().unwrap()));
    club.command(1, Correction::Play("a1a8".parse().unwrap()));
    club.command(7, Correction::TakeBack);
    club.command(1, Correction::SetResult(Some(GameResult::Draw)));
    club.update_until(1, |club| club.game().ending.is_some());

    let pgn = club.game().to_pgn();
    assert_eq!(movetext(&pgn), "1. e4 e5 2. Nf3 d6 1/2-1/2");
    assert_eq!(club.home.saved_pgns("kept"), [pgn]);
    assert_eq!(club.of_table::<GameState>().id, id);
    assert_eq!(club.heard::<LineRevised>()[0].ply, 4);
    assert_eq!(
        club.heard::<GameEnded>().last().unwrap().ending,
        club.game().ending
    );
    let [illegal, no_game] = club.heard::<CommandRefused>() else {
        panic!("{:?}", club.heard::<CommandRefused>());
    };
    assert!(illegal.reason.contains("a1a8") && no_game.reason.contains("game 7"));
}

#[test]
fn no_command_of_a_flood_is_dropped() {
    let mut club = Club::new();
    (0..5000).for_each(|_| club.command(7, Correction::TakeBack));
    club.update_until(1, |club| club.heard::<CommandRefused>().len() == 5000);
}

#[test]
fn another_source_keeps_the_earlier_games_even_if_it_fails() {
    let mut club = Club::played_out(1);
    let first = club.game().clone();
    club.open("gone.mp4");
    let state = &club.feed().state;
    assert!(matches!(state, FeedState::Failed(why) if why.contains("no such file")));

    club.home.ffmpeg("-i game.mp4 -frames:v 1 start.png");
    club.open("start.png");
    club.command(2, Correction::Play("d2d4".parse().unwrap()));
    club.command(1, Correction::TakeBack);
    club.update_until(1, |club| !club.heard::<LineRevised>().is_empty());
    let state = club.of_table::<GameState>();
    assert_eq!(state.number(), 2);
    assert_eq!(state.earlier[0].sans(), first.sans()[..3]);
    assert_eq!(movetext(&state.game.to_pgn()), "1. d4 *");
    assert_eq!(club.heard::<MovePlayed>().last().unwrap().game, 2);
}

#[test]
fn no_two_systems_have_an_ambiguous_order() {
    let mut app = App::new();
    app.add_plugins(KibitzPlugins);
    app.world_mut().schedule_scope(Update, |world, schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        let built = schedule.initialize(world).map(drop);
        assert!(built.is_ok(), "{built:?}");
        assert!(schedule.systems_len() > 0);
    });
}
