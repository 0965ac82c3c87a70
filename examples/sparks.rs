//! An effect on captures: sparks fly where a piece is taken, in Kibitz's own window.
//!
//! `cargo run --example sparks`

use std::f32::consts::TAU;

use bevy::prelude::*;
use kibitz::feed::Supply;
use kibitz::scene::{BoardAnchor, BoardSet, PieceCaptured, centre};
use kibitz::table::{KibitzPlugins, SeenBy, Table};
use kibitz::ui::WindowPlugins;

const SPARKS: u16 = 40;
const SECONDS: f32 = 1.2;
/// In squares a second, each second.
const GRAVITY: Vec3 = Vec3::new(0.0, -7.0, 0.0);

#[derive(Component)]
struct Spark {
    from: Vec3,
    speed: Vec3,
    born: f32,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((KibitzPlugins, WindowPlugins))
        .add_systems(Startup, watch_the_demo)
        .add_systems(Update, (strike, fly).chain().in_set(BoardSet::Dress))
        .run()
}

fn watch_the_demo(mut commands: Commands) {
    let camera = commands.spawn(Supply::demo()).id();
    commands.spawn((Table { board: 1 }, SeenBy(camera)));
}

fn strike(
    mut commands: Commands,
    mut captures: MessageReader<PieceCaptured>,
    board: Single<Entity, With<BoardAnchor>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    time: Res<Time<Real>>,
) {
    for capture in captures.read() {
        let ball = Mesh3d(meshes.add(Sphere::new(0.06)));
        let glow = MeshMaterial3d(materials.add(StandardMaterial {
            emissive: LinearRgba::rgb(1.0, 0.4, 0.02),
            ..Color::BLACK.into()
        }));
        for index in 0..SPARKS {
            let way = Vec2::from_angle(f32::from(index) * TAU * 0.382);
            let speed = vec3(way.x, 2.5 + f32::from(index % 7) * 0.4, way.y);
            let (from, born) = (centre(capture.square), time.elapsed_secs());
            let spark = Spark { from, speed, born };
            commands.spawn((spark, ball.clone(), glow.clone(), ChildOf(*board)));
        }
    }
}

/// The stage is drawn again for as long as any `Transform` changes.
fn fly(
    mut commands: Commands,
    mut sparks: Query<(Entity, &Spark, &mut Transform)>,
    time: Res<Time<Real>>,
) {
    for (entity, spark, mut place) in &mut sparks {
        let age = time.elapsed_secs() - spark.born;
        place.translation = spark.from + (spark.speed + GRAVITY * age / 2.0) * age;
        place.scale = Vec3::splat(1.0 - age / SECONDS);
        if age >= SECONDS {
            commands.entity(entity).despawn();
        }
    }
}
