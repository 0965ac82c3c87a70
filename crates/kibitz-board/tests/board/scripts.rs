//! Scripts on a live board, the messages of a game's moments, and further boards.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use kibitz_board::prelude::*;
use kibitz_ecs::settings::{FileRefused, Language, Languages, Settings};
use kibitz_ecs::table::{GameState, ReplayCursor, Table};
use kibitz_game::Game;
use kibitz_testing::{Home, pgn, wait_until};

use crate::support::scene::Scene;

const FOOLS_MATE: &str = "1. f3 {[%eval -0.2]} e5 {[%eval -0.2]} 2. g4 {[%eval #-1]} Qh4# 0-1";

#[derive(Resource, Default)]
struct Dimmer(f32);

fn opera() -> Game {
    pgn::clean(include_str!("../../../../examples/opera.pgn"))
}

fn scene_of(game: &Game) -> Scene {
    let mut scene = Scene::new(Settings::default());
    let dim =
        |world: &mut World, full: &f32, progress| world.insert_resource(Dimmer(full * progress));
    scene
        .app
        .init_resource::<Dimmer>()
        .add_script_step("dim", dim);
    scene.show(game, ReplayCursor::default());
    scene.settle();
    scene
}

fn player(scene: &mut Scene) -> Mut<'_, ScriptPlayer> {
    scene.app.world_mut().resource_mut()
}

/// Lets so many milliseconds pass, in frames of this length.
fn run(scene: &mut Scene, milliseconds: u32, frame: u32) {
    let step = TimeUpdateStrategy::ManualDuration(Duration::from_millis(frame.into()));
    scene.app.insert_resource(step);
    scene.pass(milliseconds / frame);
}

fn play(game: &Game, script: &Script) -> Scene {
    let mut scene = scene_of(game);
    player(&mut scene).play(script.clone());
    scene.pass(1);
    scene
}

/// A piece's letter, place and tilt, in hundredths.
type Posed = (char, [i32; 3], i32);

/// The caption, the custom step's progress, and the pieces.
fn picture(scene: &mut Scene) -> (String, i32, Vec<Posed>) {
    let figures = scene.figures(|_| true).into_iter().map(|(piece, pose)| {
        let place = (pose.translation * 100.0).round().as_ivec3().to_array();
        (
            piece.char(),
            place,
            (pose.rotation.w.abs() * 100.0).round() as i32,
        )
    });
    let mut figures = Vec::from_iter(figures);
    figures.sort_unstable();
    let dimmed = (scene.app.world().resource::<Dimmer>().0 * 100.0).round() as i32;
    (player(scene).caption().to_owned(), dimmed, figures)
}

fn cursor(scene: &mut Scene) -> Option<usize> {
    let world = scene.app.world_mut();
    world.query::<&ReplayCursor>().single(world).unwrap().ply
}

fn mixed_script() -> Script {
    let text = r#"(steps: [
        JumpTo(30), Pause(0.13), Caption("One"), SlowMotion(2),
        Together([Play(1), InOrder([Pause(0.5), Custom(name: "dim", with: 2, seconds: 3, curve: CubicIn)])]),
        SlowMotion(1), Caption("Two"), Play(2), Custom(name: "topple", with: "e8"), Pause(1),
    ])"#;
    Script::load(&Home::new().write("it.ron", text)).unwrap()
}

#[test]
fn a_moment_of_a_script_looks_the_same_at_any_frame_rate_and_after_a_seek_either_way() {
    let (game, script) = (opera(), mixed_script());
    let mut sought = play(&game, &script);
    player(&mut sought).set_paused(true);
    assert_eq!(
        player(&mut sought)
            .progress()
            .map(|it| (it.1 * 100.0).round()),
        Some(763.0)
    );
    let mut pictures = Vec::new();
    for milliseconds in [6000, 600, 4200, 7200, 2400] {
        let [fine, coarse] = [20, 300].map(|frame| {
            let mut scene = play(&game, &script);
            run(&mut scene, milliseconds, frame);
            picture(&mut scene)
        });
        player(&mut sought).seek(milliseconds as f32 / 1000.0);
        sought.pass(3);
        assert_eq!(fine, coarse, "{milliseconds}");
        assert_eq!(fine, picture(&mut sought), "{milliseconds}");
        assert!(!pictures.contains(&fine));
        pictures.push(fine);
    }
}

#[test]
fn a_paused_script_asks_for_no_frames() {
    let mut scene = play(&opera(), &mixed_script());
    run(&mut scene, 500, 100);
    player(&mut scene).set_paused(true);
    scene.pass(1);
    scene.heard::<RequestRedraw>();
    scene.pass(2);
    assert_eq!(scene.figures(Figure::is_moving).len(), 1);
    assert_eq!(scene.heard::<RequestRedraw>().len(), 0);
    scene.app.world_mut().spawn(KeepDrawing);
    scene.pass(1);
    assert_eq!(scene.heard::<RequestRedraw>().len(), 1);
}

#[test]
fn the_end_a_stop_and_a_move_on_the_table_each_give_the_live_position_back() {
    let game = opera().until(32);
    let script = Script::new([Step::JumpTo(3), Step::custom("dim", "1", 2.0)]);
    let endings: [fn(&mut Scene); 3] = [
        |scene| run(scene, 2000, 100),
        |scene| player(scene).stop(),
        |scene| scene.show(&opera(), ReplayCursor::at(1, 3)),
    ];
    for end in endings {
        let mut scene = play(&game, &script);
        run(&mut scene, 500, 100);
        assert_eq!((cursor(&mut scene), picture(&mut scene).1), (Some(3), 25));
        end(&mut scene);
        scene.pass(1);
        assert_eq!((cursor(&mut scene), picture(&mut scene).1), (None, 100));
        assert!(!player(&mut scene).is_playing());
    }
}

#[test]
fn a_script_waits_for_a_move_that_its_animation_slows() {
    struct Slow;
    impl MoveAnimation for Slow {
        fn seconds(&self, _: &MoveFacts, usual: f32) -> f32 {
            usual + 1.0
        }
    }
    let mut scene = scene_of(&opera());
    scene.app.add_animation_rule(|it| it.facts.is_mate, Slow);
    player(&mut scene).play(Script::new([Step::JumpTo(31), Step::PlayToEnd]));
    scene.pass(1);
    assert_eq!(player(&mut scene).progress().unwrap().1.round(), 4.0);
}

#[test]
fn a_file_is_played_again_when_it_is_saved_and_a_broken_one_leaves_the_last() {
    let (home, mut scene) = (Home::new(), scene_of(&opera()));
    player(&mut scene).play_file(home.write("it.ron", "(steps: [Caption(\"First\")])"));
    scene.settle();
    assert_eq!(player(&mut scene).caption(), "First");
    home.write("it.ron", "(steps: [Caption(\"The second\")])");
    wait_until("the second caption", 20, || {
        scene.pass(1);
        player(&mut scene).caption() == "The second"
    });
    home.write("it.ron", "(steps: [Wait])");
    wait_until("the refusal", 20, || {
        scene.pass(1);
        scene
            .heard::<FileRefused>()
            .iter()
            .any(|it| it.0.contains("it.ron:1"))
    });
    assert_eq!(player(&mut scene).caption(), "The second");
}

#[test]
fn a_step_that_cannot_be_run_is_named() {
    let not_a_sound = env!("CARGO_MANIFEST_PATH").to_owned();
    for (step, words) in [
        (Step::custom("dimm", "1", 1.0), "choose from beam, dim,"),
        (Step::custom("topple", "\"z9\"", 1.0), "`z9` is no square"),
        (Step::Sound(not_a_sound), "or a WAV file"),
        (Step::InOrder(vec![Step::Play(34)]), "goes to ply 34"),
    ] {
        let mut scene = play(&opera(), &Script::new([Step::Sound("mate".into()), step]));
        let refusal = scene.heard::<FileRefused>().remove(0).0;
        assert!(
            refusal.starts_with("step 2 ") && refusal.contains(words),
            "{refusal}"
        );
        assert!(!player(&mut scene).is_playing());
    }
}

#[test]
fn a_reel_names_its_moments_in_both_languages_and_topples_the_king_unless_motion_is_reduced() {
    let (game, mut languages) = (pgn::clean(FOOLS_MATE), Languages::from(Language::default()));
    languages.second = Language::new("de", None).ok();
    for is_reduced in [false, true] {
        let (mut scene, mut captions) = (scene_of(&game), Vec::new());
        scene
            .app
            .world_mut()
            .resource_mut::<Settings>()
            .reduced_motion = is_reduced;
        player(&mut scene).play(Script::highlights(&game, &languages));
        while player(&mut scene).is_playing() {
            run(&mut scene, 250, 250);
            captions.push(player(&mut scene).caption().to_owned());
        }
        captions.dedup();
        assert_eq!(
            captions[1],
            "Blunder: Black is winning\nGrober Fehler: Schwarz steht auf Gewinn"
        );
        assert_eq!(captions[2], "Black gives checkmate\nSchwarz setzt matt");
        let lying = scene.figures(|it| (it.pose().rotation * Vec3::Y).y < 0.1);
        let expected = (!is_reduced).then_some(Side::White.king());
        assert_eq!(
            Vec::from_iter(lying.iter().map(|it| it.0)),
            Vec::from_iter(expected)
        );
    }
}

#[test]
fn check_mate_and_the_ending_are_announced_once_and_only_when_the_piece_has_landed() {
    let (game, mut scene) = (opera(), scene_of(&opera().until(30)));
    let mut step_to = |ply| {
        scene.show(&game, ReplayCursor::at(1, ply));
        let mut heard = Vec::new();
        for _ in 0..30 {
            scene.pass(1);
            let checks = scene
                .heard::<KingChecked>()
                .into_iter()
                .map(|it| format!("check {}", it.square));
            let mates = scene
                .heard::<KingMated>()
                .into_iter()
                .map(|it| format!("mate {}", it.side));
            let endings = scene
                .heard::<EndingShown>()
                .into_iter()
                .map(|it| it.ending.result.to_string());
            let now = Vec::from_iter(checks.chain(mates).chain(endings));
            assert!(scene.heard::<PieceLanded>().len() == 1 || now.is_empty());
            heard.extend(now);
        }
        heard.join(", ")
    };
    assert_eq!(
        [31, 32, 33, 32].map(&mut step_to),
        ["check e8", "", "mate black, 1-0", ""]
    );
}

#[test]
fn a_further_board_follows_its_own_table_and_takes_its_pieces_with_it() {
    let mut scene = Scene::new(Settings::default());
    scene.dress();
    let before = scene.entities();
    let world = scene.app.world_mut();
    let table = world
        .spawn((
            Table { board: 2 },
            GameState::from_games([opera().until(1)]),
        ))
        .id();
    let board = world
        .spawn((ShowsTable(table), Transform::from_xyz(12.0, 0.0, 0.0)))
        .id();
    scene.settle();
    let state = GameState::from_games([opera().until(2)]);
    scene.app.world_mut().entity_mut(table).insert(state);
    scene.pass(2);
    let world = scene.app.world_mut();
    let mut figures = world.query::<(&Figure, &ChildOf)>();
    let moving = figures.iter(world).filter(|it| it.0.is_moving());
    let moving = Vec::from_iter(moving.map(|it| (it.0.board(), it.1.parent(), it.0.square())));
    assert_eq!(moving, [(Some(board), board, Some(Square::E5))]);
    assert_eq!(figures.iter(world).count(), 64);
    world.despawn(board);
    scene.settle();
    assert_eq!(scene.entities(), before);
}
