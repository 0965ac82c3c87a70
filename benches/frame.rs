//! What Kibitz's own systems cost in a frame of the window while pieces move, in 3D and in 2D.
//!
//! `xvfb-run -a cargo bench --profile dev --bench frame`

use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitSettings;
use bevy_egui::EguiPostUpdateSet;
use kibitz::game::PgnReader;
use kibitz::scene::ChangeView;
use kibitz::settings::View;
use kibitz::table::{GameState, KibitzPlugins, MoveCursor, ReplayCursor, Table};
use kibitz::ui::WindowPlugins;

const GAME: &[u8] = include_bytes!("../examples/opera.pgn");
const VIEWS: [View; 2] = [View::Solid, View::Flat];
/// The frames of each view that make its shaders and textures, and those that are timed.
const FRAMES: (usize, usize) = (12, 60);
/// Fewer than a move lasts, so that some piece is always on its way.
const FRAMES_A_MOVE: usize = 10;

#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
enum Around {
    Before,
    After,
}

/// The times of `Update` and of the panels, in turn.
#[derive(Resource, Default)]
struct Stopwatch(Option<Instant>, Vec<Duration>);

fn main() {
    let mut app = App::new();
    app.add_plugins((KibitzPlugins, WindowPlugins))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 60,
        ))
        .init_resource::<Stopwatch>()
        .add_systems(Around::Before, start)
        .add_systems(Around::After, stop)
        .add_systems(
            PostUpdate,
            (
                start
                    .after(bevy::camera::visibility::VisibilitySystems::CheckVisibility)
                    .before(EguiPostUpdateSet::EndPass),
                stop.after(EguiPostUpdateSet::EndPass)
                    .before(EguiPostUpdateSet::ProcessOutput),
            ),
        )
        .add_systems(Last, direct);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(Update, Around::Before);
    order.insert_after(Update, Around::After);
    let games = PgnReader::new(GAME).filter_map(|entry| entry.ok()?.game);
    app.world_mut()
        .spawn((Table { board: 1 }, GameState::from_games(games)));
    app.run();
}

fn start(world: &mut World) {
    world.resource_mut::<Stopwatch>().0 = Some(Instant::now());
}

fn stop(world: &mut World) {
    let Stopwatch(began, times) = &mut *world.resource_mut::<Stopwatch>();
    times.extend(began.take().map(|began| began.elapsed()));
}

fn direct(
    mut commands: Commands,
    table: Single<Entity, With<Table>>,
    mut stopwatch: ResMut<Stopwatch>,
    mut frame: Local<usize>,
) {
    *frame += 1;
    let (round, within) = (
        *frame / (FRAMES.0 + FRAMES.1),
        *frame % (FRAMES.0 + FRAMES.1),
    );
    if within == FRAMES.0 {
        stopwatch.1.clear();
    } else if within == 0 {
        report(VIEWS[round - 1], &stopwatch.1);
    }
    let Some(&view) = VIEWS.get(round) else {
        commands.write_message(AppExit::Success);
        return;
    };
    let to = ReplayCursor::at(1, 18 + within / FRAMES_A_MOVE);
    commands.write_message(MoveCursor { table: *table, to });
    commands.write_message(ChangeView::Show(view));
    commands.insert_resource(WinitSettings::continuous());
}

fn report(view: View, times: &[Duration]) {
    let sums = times.chunks(2).map(|frame| frame.iter().sum()).collect();
    let part = |first| Vec::from_iter(times.iter().copied().skip(first).step_by(2));
    for (name, mut times) in [("Update", part(0)), ("panels", part(1)), ("both", sums)] {
        times.sort();
        let [least, median, high] =
            [0, 50, 95].map(|share| times[times.len() * share / 100].as_secs_f64() * 1000.0);
        println!(
            "{view:?}\t{name}\tleast {least:.2} ms\tmedian {median:.2} ms\t95th percentile {high:.2} ms"
        );
    }
}
