//! Evaluations, reviews and games with the engine, in an app with no window.

use bevy::prelude::*;
use kibitz_ecs::settings::{AdviceMode, Settings};
use kibitz_ecs::table::*;
use kibitz_engine::{Mark, Review, Score};
use kibitz_game::{Game, GameResult};
use kibitz_tracker::tracking::Correction;
use shakmaty::Color;

use crate::support::engines::{living, stand_in, stockfish, wait_for_their_end};
use kibitz_testing::pgn::first_game;
use kibitz_testing::{Home, wait_until};

const FOOLS: &str = "1. f3 e5 2. g4 *";
const BLACK_MATES: Option<Score> = Some(Score::Mate {
    winner: Color::Black,
    moves: 1,
});

struct Room(App);

impl Room {
    /// With advice shown, from Stockfish unless the settings are changed.
    fn new(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        let engine = &mut settings.engine;
        (engine.program, engine.patience_seconds) = (stockfish().program, 60.0);
        (engine.seconds, engine.review_seconds, engine.play_seconds) = (0.1, 0.1, 0.1);
        settings.move_seconds = 0.0;
        change(&mut settings);
        let mut app = App::new();
        app.insert_resource(settings)
            .add_plugins((KibitzPlugins, MinimalPlugins));
        app.world_mut().resource_mut::<Advice>().is_shown = true;
        app.update();
        Self(app)
    }

    fn table(&mut self, pgn: &str) -> Entity {
        let parts = (Table { board: 1 }, GameState::from_games([first_game(pgn)]));
        self.0.world_mut().spawn(parts).id()
    }

    fn send(&mut self, message: impl Message) {
        self.0.world_mut().write_message(message);
        self.0.update();
    }

    fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        wait_until(what, 10, || {
            self.0.update();
            is_so(self)
        });
    }

    fn evaluation(&self, table: Entity) -> &Evaluation {
        self.0.world().get(table).unwrap()
    }

    fn game(&self, table: Entity) -> &Game {
        &self.0.world().get::<GameState>(table).unwrap().game
    }

    fn heard<M: Message>(&mut self) -> Vec<M> {
        self.0
            .world_mut()
            .resource_mut::<Messages<M>>()
            .drain()
            .collect()
    }

    fn play_engine(&mut self, user: Option<Color>, fen: &str) -> Entity {
        let mut request = PlayEngine::default();
        (request.user, request.start) = (user, fen.parse().unwrap_or_default());
        self.send(request);
        let world = self.0.world_mut();
        world
            .query_filtered::<Entity, With<Opponent>>()
            .single(world)
            .unwrap()
    }
}

/// Stockfish behind a script, which notes its process and what it is told.
fn overheard(home: &Home) -> impl FnOnce(&mut Settings) {
    let (folder, program) = (home.folder().display(), stockfish().program);
    let script = format!(
        "cd '{folder}'; echo $$ >> pids; tee -a heard | {}",
        program.display()
    );
    move |settings| {
        (settings.engine.program, settings.engine.arguments) =
            ("/bin/sh".into(), vec!["-c".into(), script]);
    }
}

#[test]
fn the_evaluation_follows_the_cursor_and_never_keeps_another_positions_score() {
    let mut room = Room::new(|_| {});
    let table = room.table(FOOLS);
    room.until("a whole graph", |room| {
        room.evaluation(table).history().iter().flatten().count() == 4
    });
    let evaluation = room.evaluation(table);
    assert_eq!(
        (evaluation.score(), evaluation.history()[3]),
        (BLACK_MATES, BLACK_MATES)
    );
    assert_eq!(evaluation.analysis().unwrap().lines.len(), 3);
    assert_eq!(evaluation.review().turning_points(1)[0].ply, 3);

    let to = ReplayCursor::at(1, 0).along(["e2e4", "c7c5"].map(|uci| uci.parse().unwrap()));
    room.send(MoveCursor { table, to });
    assert_eq!(room.evaluation(table).score(), None);
    assert_eq!(
        room.evaluation(table).opening().unwrap().name,
        "Sicilian Defense"
    );
    room.until("the variation's score", |room| {
        room.evaluation(table).score().is_some()
    });
    assert!(room.evaluation(table).score().unwrap().centipawns().abs() < 300);

    // A correction leaves as many moves as there were.
    let corrected = GameState::from_games([first_game("1. f3 e5 2. g3 *")]);
    room.0.world_mut().entity_mut(table).insert(corrected);
    room.send(MoveCursor {
        table,
        to: default(),
    });
    assert_eq!(room.evaluation(table).history()[3], None);
    room.until("the new score", |room| {
        let evaluation = room.evaluation(table);
        assert_eq!(*evaluation.position(), room.game(table).position());
        assert_ne!(evaluation.score(), BLACK_MATES);
        evaluation.score().is_some()
    });
}

#[test]
fn many_tables_share_one_engine_which_rests_when_all_is_known() {
    let home = Home::new();
    let mut room = Room::new(|settings| {
        overheard(&home)(settings);
        settings.engine.processes = 1;
    });
    let tables = ["a3", "b3", "c3", "d3", "e3", "e3"].map(|san| room.table(&format!("1. {san} *")));
    // A glance, a point of the graph and a deep look for each position, and the start's point.
    let searches = || home.read("heard").matches("\ngo ").count();
    room.until("every search", |_| searches() >= 16);
    let is_scored = |room: &Room, table| room.evaluation(table).score().is_some();
    room.until("every score", |room| {
        tables.iter().all(|table| is_scored(room, *table))
    });
    // An engine that did not rest would search more than three times for one more position.
    let last = room.table("1. f3 *");
    room.until("its searches", |room| {
        searches() >= 19 && is_scored(room, last)
    });
    assert_eq!(living(&home).len(), 1);
    drop(room);
    wait_for_their_end(&home);
    assert_eq!(searches(), 19);
}

#[test]
fn neither_a_shallow_score_nor_the_engines_own_choice_makes_a_mistake() {
    let home = Home::new();
    // Its timed searches are far out, and it sees too late that its own choice for Black loses.
    let on_go = "cp=0; case $line in *nodes*) ;; *) cp=-900;; esac; \
        case $(grep ^position heard | tail -1) in \
        *4p3/4P3*) move=g1f3; cp=800;; *4P3*) move=e7e5;; *) move=d2d4;; esac; \
        echo info depth 9 score cp $cp pv $move; echo bestmove $move";
    let command = stand_in(&home, on_go);
    let mut room = Room::new(|settings| {
        (settings.engine.program, settings.engine.arguments) = (command.program, command.arguments);
        settings.engine.processes = 1;
    });
    let table = room.table("1. e4 *");
    for (pgn, points) in [("1. e4 *", &[0, 0][..]), ("1. e4 e5 *", &[0, 0, 800])] {
        let state = GameState::from_games([first_game(pgn)]);
        room.0.world_mut().entity_mut(table).insert(state);
        room.until("the graph", |room| {
            assert_eq!(room.evaluation(table).review().mistakes, []);
            let history = room.evaluation(table).history().iter().flatten();
            history
                .map(|score| score.centipawns())
                .eq(points.iter().copied())
        });
    }
}

#[test]
fn hidden_advice_costs_no_engine_and_the_setting_can_keep_it_hidden() {
    let home = Home::new();
    let mut room = Room::new(|settings| {
        overheard(&home)(settings);
        settings.advice = AdviceMode::Never;
    });
    let hidden = room.table("1. h4 *");
    for _ in 0..20 {
        room.send(ToggleAdvice);
        assert!(!room.0.world().resource::<Advice>().is_shown);
    }
    assert_eq!(home.read("pids"), "");
    room.0.world_mut().despawn(hidden);
    let table = room.table(FOOLS);
    room.0.world_mut().resource_mut::<Settings>().advice = AdviceMode::Hidden;
    room.send(ToggleAdvice);
    room.until("a score", |room| {
        room.evaluation(table).score() == BLACK_MATES
    });
    // The pawn on h4, in a FEN or as a move.
    let heard = home.read("heard");
    assert!(
        !heard.contains("/7P/") && !heard.contains("h2h4"),
        "{heard}"
    );
}

#[test]
fn a_failing_engine_is_replaced_with_a_notice() {
    let home = Home::new();
    let command = stand_in(&home, "exit 1");
    let mut room = Room::new(|settings| {
        (settings.engine.program, settings.engine.arguments) = (command.program, command.arguments);
    });
    let (table, mut notices) = (room.table(FOOLS), Vec::new());
    room.until("a score", |room| {
        notices.extend(room.heard::<EngineNotice>());
        room.evaluation(table).score().is_some()
    });
    assert_eq!(
        &*room.evaluation(table).analysis().unwrap().engine,
        "Kibitz"
    );
    assert!(notices[0].0.ends_with("the built-in engine takes over"));
}

#[test]
fn a_review_shows_its_progress_is_kept_with_the_game_and_is_not_doubled() {
    let mut room = Room::new(|_| {});
    let table = room.table(FOOLS);
    let progress = |room: &Room| room.0.world().get::<ReviewProgress>(table).copied();
    room.send(ReviewGame { table, game: 1 });
    assert_eq!(progress(&room).unwrap().total, 4);
    room.send(StopReview { table });
    assert_eq!(
        (progress(&room), room.game(table)),
        (None, &first_game(FOOLS))
    );

    room.send(ReviewGame { table, game: 1 });
    room.until("the review", |room| {
        Review::of(room.game(table)).is_complete
    });
    let once = room.game(table).clone();
    assert_eq!(Review::of(&once).turning_points(1)[0].mark, Mark::Blunder);
    assert!(once.variations.iter().any(|line| line.after == 2));
    room.send(ReviewGame { table, game: 1 });
    room.until("the second review", |room| progress(room).is_none());
    room.0.update();
    assert_eq!(*room.game(table), once);
}

#[test]
fn the_engine_answers_the_user_who_may_take_back() {
    let mut room = Room::new(|settings| settings.advice = AdviceMode::Never);
    let table = room.play_engine(Some(Color::White), "");
    let order = |room: &mut Room, correction| {
        room.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        room.heard::<CommandRefused>().len()
    };
    let play = |uci: &str| Correction::Play(uci.parse().unwrap());
    assert_eq!(order(&mut room, play("e2e5")), 1);
    assert_eq!(order(&mut room, play("e2e4")), 0);
    room.until("the reply", |room| room.game(table).plies.len() == 2);
    assert_eq!(room.game(table).tag("Black"), Some("Kibitz"));
    order(&mut room, Correction::TakeBack);
    assert_eq!(room.game(table).plies, []);
    order(&mut room, play("d2d4"));
    room.until("the other reply", |room| room.game(table).plies.len() == 2);
    assert_eq!(room.game(table).sans().len(), 2);
}

#[test]
fn the_engine_plays_itself_to_the_end() {
    let mut room = Room::new(|settings| settings.advice = AdviceMode::Never);
    let table = room.play_engine(None, "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1");
    room.until("the mate", |room| room.game(table).ending.is_some());
    assert_eq!(
        room.game(table).ending.unwrap().result,
        GameResult::WhiteWins
    );
}
