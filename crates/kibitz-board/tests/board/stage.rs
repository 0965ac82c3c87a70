//! The stage, its file, and drawing no more than is needed.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use kibitz_board::ChangeView;
use kibitz_ecs::settings::FileRefused;
use kibitz_ecs::table::{GameState, Table};

use crate::support::board::add_board;
use kibitz_testing::{Home, wait_until};

const STAGE_1: &str = include_str!("../../../../tests/samples/stage-1.scn.ron");

fn heard<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut()
        .resource_mut::<Messages<M>>()
        .drain()
        .collect()
}

fn next_refusal(app: &mut App) -> String {
    let mut refusals = Vec::new();
    wait_until("a refusal", 50, || {
        app.update();
        refusals = heard::<FileRefused>(app);
        !refusals.is_empty()
    });
    refusals.remove(0).0
}

/// The board on a real renderer, with no window and a tiny picture.
fn staged(home: &Home) -> App {
    let mut app = App::new();
    add_board(&mut app, home);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
        100,
    )));
    app.finish();
    app.cleanup();
    app.world_mut().spawn(Table { board: 1 });
    app
}

/// Updates until nothing asks for another frame, and counts the frames that were drawn.
fn frames_until_still(app: &mut App) -> usize {
    let mut drawn = 0;
    wait_until("a still scene", 1, || {
        app.update();
        let world = app.world_mut();
        drawn += usize::from(world.query::<&Camera>().single(world).unwrap().is_active);
        heard::<RequestRedraw>(app).is_empty()
    });
    drawn
}

#[test]
fn the_stage_suits_its_device_rests_while_nothing_changes_and_follows_its_file() {
    let home = Home::new();
    let mut app = staged(&home);
    frames_until_still(&mut app);
    let world = app.world_mut();
    let has_gpu = format!("{:?}", world.resource::<RenderAdapterInfo>().device_type) != "Cpu";
    assert_eq!(
        *world.query::<&Msaa>().single(world).unwrap() != Msaa::Off,
        has_gpu
    );
    assert_eq!(
        world
            .query::<&DirectionalLight>()
            .iter(world)
            .any(|lamp| lamp.shadow_maps_enabled),
        has_gpu
    );

    // Panels repeat their requests in every frame.
    for _ in 0..5 {
        app.world_mut()
            .write_message_batch([ChangeView::Resize(UVec2::ONE), ChangeView::Zoom(1.0)]);
        assert_eq!(frames_until_still(&mut app), 0);
    }
    let world = app.world_mut();
    let mut state = world.query::<&mut GameState>().single_mut(world).unwrap();
    state.game.play("e2e4".parse().unwrap()).unwrap();
    assert!(frames_until_still(&mut app) > 2);
    assert_eq!(frames_until_still(&mut app), 0);

    let lamps = |app: &mut App| {
        let world = app.world_mut();
        Vec::from_iter(
            world
                .query::<&DirectionalLight>()
                .iter(world)
                .map(|lamp| lamp.illuminance),
        )
    };
    home.write("scenes/review.scn.ron", STAGE_1);
    wait_until("the new stage", 50, || frames_until_still(&mut app) > 0);
    assert_eq!(lamps(&mut app), [500.0]);
    home.write(
        "scenes/review.scn.ron",
        STAGE_1.replace("lux: 500", "lux: -1"),
    );
    assert!(next_refusal(&mut app).contains("review.scn.ron: line 10: lux is -1"));
    assert_eq!(lamps(&mut app), [500.0]);
}
