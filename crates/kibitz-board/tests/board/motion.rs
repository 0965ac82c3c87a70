//! How the pieces of the animated board move.

use bevy::prelude::*;
use kibitz_board::{Figure, PieceCaptured, PieceLanded, centre};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::ReplayCursor;
use kibitz_game::Game;
use shakmaty::Color::{Black, White};
use shakmaty::Position;
use shakmaty::Square::*;

use crate::support::scene::{STEPS, Scene};

#[test]
fn a_piece_lifts_and_lands_and_a_knight_jumps_over_a_pawn() {
    for (uci, piece, heights) in [
        ("e2e4", White.pawn(), 0.1..0.4),
        ("g1f3", White.knight(), 0.9..1.5),
    ] {
        let mut scene = Scene::playing(uci);
        scene.pass(STEPS / 2);
        let midway = scene.moving(piece).translation;
        assert!(
            heights.contains(&midway.y) && (0.8..3.2).contains(&midway.z),
            "{midway}"
        );
        assert_eq!(scene.heard::<PieceLanded>(), []);
        scene.pass(STEPS / 2 + 1);
        let landed = scene.heard::<PieceLanded>();
        assert_eq!(
            (landed.len(), landed[0].square.to_string()),
            (1, uci[2..].to_owned())
        );
    }
}

#[test]
fn a_mate_is_marked_as_the_piece_lands_and_its_sign_floats_over_the_pieces() {
    let (mut scene, mut game) = (Scene::new(Settings::default()), Game::default());
    scene.dress();
    let viewer = Transform::from_xyz(0.0, 10.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
    scene.app.world_mut().spawn((Camera3d::default(), viewer));
    for uci in ["f2f3", "e7e5", "g2g4", "d8h4"] {
        scene.settle();
        scene.heard::<PieceLanded>();
        game.play(uci.parse().unwrap()).unwrap();
        scene.show(&game, ReplayCursor::default());
    }
    for _ in 0..2 * STEPS {
        scene.pass(1);
        let has_landed = !scene.heard::<PieceLanded>().is_empty();
        let world = scene.app.world_mut();
        let mut meshes = world.query_filtered::<&Transform, With<Mesh3d>>();
        let is_floating = meshes.iter(world).any(|place| place.translation.y > 1.7);
        assert_eq!(is_floating, has_landed);
        if has_landed {
            return;
        }
    }
    panic!("the queen never landed");
}

#[test]
fn a_castling_rook_goes_round_its_king() {
    let mut scene = Scene::playing("e2e4 e7e5 g1f3 g8f6 f1e2 f8e7 e1g1");
    for _ in 1..STEPS {
        scene.pass(1);
        let [king, rook] =
            [White.king(), White.rook()].map(|piece| scene.moving(piece).translation);
        assert!(king.distance(rook) > 0.7, "{king} {rook}");
    }
}

#[test]
fn a_pawn_taken_en_passant_waits_on_its_own_square_and_then_stands_beside_the_board() {
    let mut scene = Scene::playing("e2e4 a7a6 e4e5 d7d5 e5d6");
    scene.pass(STEPS / 2);
    assert_eq!(scene.moving(Black.pawn()).translation, centre(D5));
    scene.pass(1);
    let captured = scene.heard::<PieceCaptured>();
    assert_eq!(
        (captured.len(), captured[0].piece, captured[0].square),
        (1, Black.pawn(), D5)
    );
    scene.settle();
    let beside = scene.figures(|figure| figure.square().is_none());
    assert!(
        beside.len() == 1 && beside[0].1.translation.x > 4.7,
        "{beside:?}"
    );
}

#[test]
fn a_pawn_reaches_the_last_rank_and_then_turns_into_its_piece() {
    let mut scene = Scene::playing("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 g8f6 b7a8q");
    scene.pass(STEPS);
    let (pawn, queen) = (scene.moving(White.pawn()), scene.moving(White.queen()));
    assert!(
        pawn.translation.distance(centre(A8)) < 0.01 && pawn.scale.x > 0.9 && queen.scale.x == 0.0
    );
    scene.pass(STEPS / 2 - 1);
    assert!(scene.moving(White.pawn()).scale.x < 0.3 && scene.moving(White.queen()).scale.x > 0.2);
}

#[test]
fn with_reduced_motion_a_piece_is_on_its_square_at_once() {
    let mut settings = Settings::default();
    settings.reduced_motion = true;
    let (mut scene, mut game) = (Scene::new(settings), Game::default());
    scene.pass(1);
    game.play("e2e4".parse().unwrap()).unwrap();
    scene.show(&game, ReplayCursor::default());
    scene.pass(1);
    assert!(
        scene
            .figures(|_| true)
            .contains(&(White.pawn(), Transform::from_translation(centre(E4))))
    );
    assert_eq!(scene.figures(Figure::is_moving), []);
}

/// Captures are preferred, so that games soon reach promotions and crowded rows of captured pieces.
fn play_on(game: &mut Game, plies: usize, random: &mut fastrand::Rng) {
    let mut position = game.position();
    for _ in 0..plies {
        let (moves, captures) = (position.legal_moves(), position.capture_moves());
        let Some(next) = random
            .choice(captures)
            .filter(|_| random.bool())
            .or(random.choice(moves))
        else {
            return;
        };
        game.plies.push(kibitz_game::Ply::new(
            next.to_uci(shakmaty::CastlingMode::Standard),
        ));
        position.play_unchecked(next);
    }
}

#[test]
fn moves_takebacks_revisions_and_jumps_at_any_moment_settle_on_the_true_position() {
    let mut scene = Scene::new(Settings::default());
    scene.dress();
    let (at_first, mut promotions) = (scene.entities(), 0);

    for seed in 0..24 {
        let (mut random, mut game) = (fastrand::Rng::with_seed(seed), Game::default());
        let mut cursor = ReplayCursor::default();
        for _ in 0..60 {
            let (back, on) = match random.u8(..8) {
                0 => (random.usize(1..3), 0),
                1 => (random.usize(1..6), random.usize(1..6)),
                2 => (0, random.usize(2..30)),
                _ => (0, 1),
            };
            game.plies.truncate(game.plies.len().saturating_sub(back));
            play_on(&mut game, on, &mut random);
            cursor.ply = Some(random.usize(..=game.plies.len())).filter(|_| random.u8(..6) == 0);
            scene.show(&game, cursor.clone());
            scene.pass(random.u32(..=STEPS));
        }
        scene.settle();

        let truth = game.until(cursor.ply.unwrap_or(usize::MAX));
        promotions += truth
            .plies
            .iter()
            .filter(|ply| ply.uci.promotion().is_some())
            .count();
        let (board, standing) = (
            truth.position().board().clone(),
            scene.figures(|f| f.square().is_some()),
        );
        assert_eq!(standing.len(), board.occupied().count(), "seed {seed}");
        for (square, piece) in &board {
            let pose = Transform::from_translation(centre(square));
            assert!(standing.contains(&(piece, pose)), "seed {seed}: {square}");
        }
        assert_eq!(scene.figures(|_| true).len(), 32, "seed {seed}");
        assert_eq!(scene.figures(Figure::is_moving), [], "seed {seed}");

        scene.show(&Game::default(), ReplayCursor::default());
        scene.settle();
        assert_eq!(scene.entities(), at_first, "seed {seed}");
    }
    assert!(promotions > 0);
}
