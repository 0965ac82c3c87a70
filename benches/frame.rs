//! What Kibitz's own systems cost in a frame of the window while pieces move, in 3D and in 2D.
//!
//! `xvfb-run -a cargo bench --profile dev --bench frame`

use std::time::{Duration, Instant};

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitSettings;
use bevy_egui::EguiPrimaryContextPass;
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

/// The times of `Update` and of the panels in each frame.
#[derive(Resource, Default)]
struct Stopwatch(Vec<[Duration; 2]>);

fn main() {
    let mut app = App::new();
    let step = Duration::from_secs(1) / 60;
    app.add_plugins((KibitzPlugins, WindowPlugins))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step))
        .init_resource::<Stopwatch>()
        .add_systems(Last, direct);
    time(&mut app, Update.intern(), 0);
    time(&mut app, EguiPrimaryContextPass.intern(), 1);
    let games = PgnReader::new(GAME).filter_map(|entry| entry.ok()?.game);
    let table = (Table { board: 1 }, GameState::from_games(games));
    app.world_mut().spawn(table);
    app.run();
}

/// Replaces a schedule by one that runs it against the stopwatch.
fn time(app: &mut App, label: InternedScheduleLabel, part: usize) {
    let mut schedules = app.world_mut().resource_mut::<Schedules>();
    let mut timed = schedules.remove(label).unwrap();
    app.add_systems(label, move |world: &mut World| {
        let began = Instant::now();
        timed.run(world);
        if let Some(frame) = world.resource_mut::<Stopwatch>().0.last_mut() {
            frame[part] += began.elapsed();
        }
    });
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
        stopwatch.0.clear();
    } else if within == 0 {
        report(VIEWS[round - 1], &stopwatch.0);
    }
    stopwatch.0.push(default());
    let Some(&view) = VIEWS.get(round) else {
        commands.write_message(AppExit::Success);
        return;
    };
    let to = ReplayCursor::at(1, 18 + within / FRAMES_A_MOVE);
    commands.write_message(MoveCursor { table: *table, to });
    commands.write_message(ChangeView::Show(view));
    commands.insert_resource(WinitSettings::continuous());
}

fn report(view: View, frames: &[[Duration; 2]]) {
    for (name, parts) in [("Update", 0..1), ("panels", 1..2), ("both", 0..2)] {
        let times = frames.iter().map(|frame| frame[parts.clone()].iter().sum());
        let mut times: Vec<Duration> = times.collect();
        times.sort();
        let [least, median, high] = [0, 50, 95].map(|share| times[times.len() * share / 100]);
        println!(
            "{view:?}\t{name}\tleast {least:.2?}\tmedian {median:.2?}\t95th percentile {high:.2?}"
        );
    }
}
