//! A panic costs one frame in each kind of vision task. Only this crate depends on all three.

use std::sync::atomic::Ordering;
use std::time::Duration;

use bevy::prelude::*;

use kibitz_capture::Frame;
use kibitz_ecs::feed::{CameraFeed, FeedState, Source, SourceParts, Supply, trap};
use kibitz_ecs::table::{GameState, KibitzPlugins, SeenBy, Table, VisionTask};
use kibitz_game::Start;
use kibitz_sim::{Footage, Look, Script};
use kibitz_tangram::plugin::{Play, Puzzle, PuzzlePlugin};
use kibitz_tangram::vision::{Field, Side};
use kibitz_tracker::vision::Expected;

#[test]
fn a_panic_costs_the_tracker_the_overview_and_the_tangram_one_frame_each() {
    let script = Script::new(&Start::default()).play("e2e4");
    let photos: Vec<Frame> = Footage::new(&script, &Look::default()).photos().collect();
    let frames = [(0, 0.0), (0, trap::STAMP), (1, 2.0)].map(|(photo, at)| Frame {
        at,
        ..photos[photo].clone()
    });
    let supply = || Supply::frames("Trapped", frames.clone().into_iter()).flat_out();
    let mut app = App::new();
    let world = app
        .add_plugins((KibitzPlugins, PuzzlePlugin, MinimalPlugins))
        .world_mut();
    let (camera, part) = (world.spawn(supply()).id(), world.spawn(Source).id());
    let parts = SourceParts {
        sources: vec![part],
        expected: vec![Expected::Anywhere],
    };
    let shared = world.spawn((supply(), parts)).id();
    let tables =
        [camera, part].map(|source| world.spawn((Table { board: 1 }, SeenBy(source))).id());
    let puzzle = world
        .spawn((Puzzle::new(Field::of(&[Side::Whole])), supply()))
        .id();

    let is_finished = |_| {
        std::thread::sleep(Duration::from_millis(20));
        app.update();
        let world = app.world();
        world.get::<Puzzle>(puzzle).unwrap().is_finished()
            && tables
                .iter()
                .all(|table| world.get::<VisionTask>(*table).unwrap().is_finished())
    };
    assert!((0..12_000).any(is_finished));
    app.update();
    let world = app.world();
    assert_eq!(trap::SPRUNG.load(Ordering::Relaxed), 3);
    for table in tables {
        assert_eq!(world.get::<GameState>(table).unwrap().game.plies.len(), 1);
    }
    assert_eq!(
        world.get::<CameraFeed>(shared).unwrap().state,
        FeedState::Ended
    );
    assert_eq!(world.get::<Play>(puzzle).unwrap().frame.at, 2.0);
}
