//! A Kibitz board inside another Bevy app, which has its own camera, light and furniture.
//!
//! `cargo run --example embedded`

use bevy::prelude::*;
use kibitz::game::PgnReader;
use kibitz::scene::{BoardAnchor, BoardPlugins, StagePlugin};
use kibitz::table::{GameState, KibitzPlugins, MoveCursor, ReplayCursor, Table};

const GAME: &[u8] = include_bytes!("opera.pgn");
const SECONDS_A_MOVE: f32 = 1.5;
/// This app measures in metres, and Kibitz in squares.
const SQUARE: f32 = 0.055;

fn main() -> AppExit {
    App::new()
        .add_plugins((KibitzPlugins, DefaultPlugins))
        .add_plugins(BoardPlugins.build().disable::<StagePlugin>())
        .add_systems(Startup, (furnish, lay_the_board))
        .add_systems(Update, (play_on, walk_round))
        .run()
}

fn furnish(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(Camera3d::default());
    commands.spawn((
        DirectionalLight {
            illuminance: 6500.0,
            ..default()
        },
        Transform::from_xyz(-2.0, 3.0, 1.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Cylinder::new(0.45, 0.04))),
        MeshMaterial3d(materials.add(Color::srgb(0.2, 0.35, 0.3))),
        Transform::from_xyz(0.0, -0.02, 0.0),
    ));
}

fn lay_the_board(mut commands: Commands) {
    // The board reaches 0.34 squares below its anchor.
    let place = Transform::from_xyz(0.0, 0.34 * SQUARE, 0.0).with_scale(Vec3::splat(SQUARE));
    commands.spawn((BoardAnchor, place));

    let games = PgnReader::new(GAME).filter_map(|entry| entry.ok()?.game);
    let state = GameState::from_games(games);
    commands.spawn((Table { board: 1 }, state, ReplayCursor::at(1, 0)));
}

fn play_on(
    table: Single<(Entity, &GameState)>,
    time: Res<Time>,
    mut cursors: MessageWriter<MoveCursor>,
) {
    let (table, state) = *table;
    let ply = (time.elapsed_secs() / SECONDS_A_MOVE) as usize % (state.game.plies.len() + 3);
    let to = ReplayCursor::at(1, ply);
    cursors.write(MoveCursor { table, to });
}

fn walk_round(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    let place = Quat::from_rotation_y(time.elapsed_secs() * 0.1) * vec3(0.0, 0.55, 0.7);
    **camera = Transform::from_translation(place).looking_at(Vec3::ZERO, Vec3::Y);
}
