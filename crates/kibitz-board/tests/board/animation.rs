//! A developer's own animations.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use kibitz_board::prelude::*;
use kibitz_ecs::settings::{Settings, View};
use kibitz_ecs::table::ReplayCursor;
use kibitz_testing::pgn;

use crate::support::scene::{STEPS, Scene};

const CAPTURE: &str = "e2e4 d7d5 e4d5";
const MATE: &str = "f2f3 e7e5 g2g4 d8h4";

/// Takes four times as long, and leaves its pieces half seen.
struct Slow;

impl MoveAnimation for Slow {
    fn seconds(&self, _: &MoveFacts, usual: f32) -> f32 {
        4.0 * usual
    }

    fn tint(&self, _: &Journey, _: f32) -> Color {
        Color::WHITE.with_alpha(0.5)
    }
}

struct Rise;

impl MoveAnimation for Rise {
    fn reaction(&self, journey: &Journey, progress: f32) -> Option<Transform> {
        Some(Transform::from_translation(journey.to + Vec3::Y * progress))
    }
}

fn slow_captures(app: &mut App) {
    app.add_animation_rule(|journey| journey.facts.is_capture(), Slow);
}

fn scene(settings: Settings, add: impl FnOnce(&mut App)) -> Scene {
    let mut scene = Scene::new(settings);
    add(&mut scene.app);
    scene
}

/// What an animation is told when the shown ply of a game changes.
fn facts(movetext: &str, from: usize, to: usize) -> MoveFacts {
    let told = Arc::new(Mutex::new(None));
    let heard = Arc::clone(&told);
    let listen = move |journey: &Journey| heard.lock().unwrap().replace(journey.facts).is_some();
    let mut scene = scene(default(), |app| _ = app.add_animation_rule(listen, Rise));
    for ply in [from, to] {
        let mut cursor = ReplayCursor::default();
        cursor.ply = Some(ply);
        told.lock().unwrap().take();
        scene.show(&pgn::clean(movetext), cursor);
        scene.settle();
    }
    told.lock().unwrap().unwrap()
}

#[test]
fn an_animation_is_told_of_its_move() {
    let game = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=N Be7 6. Bb5+ Bd7 7. Nf3 O-O *";
    let (taken, back) = (facts(game, 2, 3), facts(game, 3, 2));
    let pawns = (Some(Side::White.pawn()), Some(Side::Black.pawn()));
    assert_eq!((taken.piece, taken.captured), pawns);
    assert_eq!((back.piece, back.captured), pawns);
    assert_eq!((taken.kind, taken.is_capture()), (MoveKind::Move, true));
    assert_eq!((back.kind, back.is_capture()), (MoveKind::Takeback, false));
    assert_eq!(facts(game, 1, 3), MoveFacts::default());
    assert_eq!(facts(game, 8, 9).promotion, Some(Role::Knight));
    let check = facts(game, 10, 11);
    assert_eq!((check.is_check, check.is_mate), (true, false));
    assert_eq!(facts(game, 13, 14).castling, Some(CastlingSide::KingSide));
}

#[test]
fn an_animation_is_told_the_mark_and_the_swing_for_the_mover() {
    let game = "1. e4 {[%eval 0.3]} f6?? {[%eval 3.0]} 2. d4 g5 3. Qh5# 1-0";
    let (blunder, mate) = (facts(game, 1, 2), facts(game, 4, 5));
    assert_eq!(blunder.mark, Some(4));
    assert!(blunder.swing.unwrap() < -0.3, "{blunder:?}");
    assert_eq!((mate.mark, mate.is_mate), (None, true));
}

#[test]
fn a_rule_slows_only_the_moves_that_fit_it_unless_motion_is_reduced() {
    let mut reduced = Settings::default();
    reduced.reduced_motion = true;
    let cases = [
        (default(), CAPTURE, true),
        (default(), "e2e4", false),
        (reduced, CAPTURE, false),
    ];
    for (settings, moves, is_slow) in cases {
        let mut scene = scene(settings, slow_captures).play(moves);
        scene.pass(3 * STEPS);
        assert_eq!(!scene.figures(Figure::is_moving).is_empty(), is_slow);
        scene.pass(6 * STEPS);
        assert_eq!(scene.figures(Figure::is_moving), []);
    }
}

#[test]
fn a_tint_is_on_the_travelling_pieces_alone_and_goes_with_the_move() {
    let faded = |scene: &mut Scene| {
        let world = scene.app.world_mut();
        let mut finishes = world.query::<&MeshMaterial3d<StandardMaterial>>();
        let materials = world.resource::<Assets<StandardMaterial>>();
        let used = finishes.iter(world).filter_map(|it| materials.get(it));
        used.filter(|it| it.base_color.alpha() == 0.5).count()
    };
    let mut scene = scene(default(), slow_captures);
    scene.dress();
    let mut scene = scene.play(CAPTURE);
    scene.pass(STEPS);
    assert_eq!(faded(&mut scene), 2);
    scene.pass(8 * STEPS);
    assert_eq!(faded(&mut scene), 0);
}

#[test]
fn a_mated_king_keeps_its_reaction_until_the_position_changes() {
    let is_mated = |it: &Journey| it.facts.is_mate && it.piece == Side::White.king();
    let add = |app: &mut App| _ = app.add_animation_rule(is_mated, Rise);
    let mut scene = scene(default(), add).play(MATE);
    let king = |scene: &mut Scene| {
        scene.pass(4 * STEPS);
        scene.figures(|it| it.piece() == Side::White.king())[0].1
    };
    assert_eq!(king(&mut scene).translation, centre(Square::E1) + Vec3::Y);
    scene.show(&default(), default());
    assert_eq!(king(&mut scene).translation, centre(Square::E1));
}

#[test]
fn a_film_waits_for_a_move_in_slow_motion() {
    let length = |add: fn(&mut App)| {
        let film = Film::new(pgn::clean("1. e4 d5 2. exd5 Qxd5 3. Nc3 *"));
        let (film, mut frames) = (film.view(View::Flat).size(128, 128).rate(10), 0);
        film.with(add).frames(|_| frames += 1).unwrap();
        frames as f32 / 10.0
    };
    let extra = length(slow_captures) - length(|_| {});
    let two_slow_moves = 2.0 * 4.0 * Settings::default().move_seconds;
    assert!(extra > 0.9 * two_slow_moves, "{extra}");
}
