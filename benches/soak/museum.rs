//! Two boards with all that surrounds them. The first is played on all day, under one camera and
//! one tracker. The second has a real stream, which comes for one short game and drops again.

mod filming;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use crossbeam_channel::{Receiver, Sender};
use fastrand::Rng;
use kibitz::broadcast::Broadcast;
use kibitz::feed::{Source, Supply};
use kibitz::settings::Settings;
use kibitz::table::*;
use kibitz_capture::Frame;
use kibitz_hall::hall::HallPlugin;
use kibitz_sim::Footage;

use super::gauges::Gauges;
use crate::engines;
use kibitz_testing::server::reserve_port;
use kibitz_testing::wait_until;
use kibitz_testing::{Home, kill};

/// About one update for each move. Tracking does not wait for them.
const FRAMES_AN_UPDATE: usize = 10;
/// Fewer than by default, so that the tables are full within the warm-up.
const RECENT_GAMES: usize = 4;
/// How often in an hour the stream comes and goes.
const VISITS: usize = 2;

const PICTURES_MEGABYTES: f32 = 5.0;

/// The moves that the tables have announced, and the engines' restarts.
#[derive(Resource, Default)]
struct Heard {
    moves: usize,
    restarts: usize,
}

pub struct Museum {
    app: App,
    home: Home,
    rng: Rng,
    /// The camera and the stream.
    sources: [Entity; 2],
    port: u16,
    page: String,
    /// Each hour's footage with its first stamp, and a word whenever an update is due.
    reels: Sender<(Footage, f64)>,
    updates: Receiver<()>,
    seconds: f64,
    hours: usize,
    /// The games and the moves that the cameras have been shown.
    shown: (usize, usize),
}

/// Stockfish, with every search cut short. It notes its process in `pids`.
fn settings(home: &Home) -> Settings {
    let stockfish = engines::stockfish().locate().unwrap();
    let script = format!(
        "echo $$ >> '{}'; exec '{}' < <(sed -u 's/^go.*/go depth 1/')",
        home.path("pids").display(),
        stockfish.display()
    );
    let mut settings = Settings::default();
    (settings.recent_games, settings.pictures_megabytes) = (RECENT_GAMES, PICTURES_MEGABYTES);
    let engine = &mut settings.engine;
    (engine.program, engine.arguments) = ("/bin/bash".into(), vec!["-c".into(), script]);
    (engine.processes, engine.patience_seconds) = (1, 60.0);
    settings
}

impl Museum {
    pub fn open() -> Self {
        let (home, mut app) = (Home::new(), App::new());
        let (settings, kept) = (settings(&home), home.path("kept"));
        let outputs = Outputs::default().with_games(&kept).unwrap();
        let broadcast = Broadcast::new(&settings.broadcast)
            .serving("127.0.0.1:0")
            .unwrap();
        let broadcast = broadcast.with_folder(&kept).unwrap();
        let broadcast = broadcast.remembered_in(&home.path("broadcast"), Duration::ZERO);
        let page = format!("http://{}/games.json", broadcast.address().unwrap());
        let hear = |mut heard: ResMut<Heard>,
                    mut moves: MessageReader<MovePlayed>,
                    mut notices: MessageReader<EngineNotice>| {
            heard.moves += moves.read().count();
            heard.restarts += notices.read().filter(|n| n.0.contains("restarted")).count();
        };
        app.insert_resource(settings)
            .insert_resource(outputs.with_events(&home.path("events")).unwrap())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                250,
            )))
            .init_resource::<Heard>()
            .add_plugins((KibitzPlugins, HallPlugin))
            .add_systems(Update, hear.in_set(KibitzSet::Present));
        broadcast.install(&mut app).unwrap();
        #[cfg(feature = "display")]
        crate::board::add_board(&mut app, &home);
        #[cfg(not(feature = "display"))]
        app.add_plugins(MinimalPlugins);
        app.finish();
        app.cleanup();

        let (reels, waiting) = crossbeam_channel::unbounded::<(Footage, f64)>();
        let (ask, updates) = crossbeam_channel::bounded(1);
        let frames = waiting.into_iter().flat_map(|(footage, from)| {
            footage.map(move |frame| Frame {
                at: from + frame.at,
                ..frame
            })
        });
        let frames = frames.enumerate().map(move |(index, frame)| {
            if index % FRAMES_AN_UPDATE == 0 {
                let _ = ask.send(());
            }
            frame
        });
        let world = app.world_mut();
        let camera = world
            .spawn(Supply::frames("Camera", frames).flat_out())
            .id();
        let sources = [camera, world.spawn(Source).id()];
        for (board, source) in (1..).zip(sources) {
            world.spawn((Table { board }, SeenBy(source)));
        }
        Self {
            app,
            home,
            rng: Rng::with_seed(1),
            sources,
            port: reserve_port(),
            page,
            reels,
            updates,
            seconds: 0.0,
            hours: 0,
            shown: (0, 0),
        }
    }

    pub fn pass_an_hour(&mut self) {
        self.hours += 1;
        if self.hours > 1 {
            let pids = self.home.read("pids");
            kill("KILL", pids.lines().last().unwrap());
        }
        // Every other hour the stream is opened anew, with a new thread and a new tracker.
        for visit in 0..VISITS {
            self.stream_a_game(visit == 0 && self.hours % 2 == 1);
        }
        self.film_an_hour();
        wait_until("an engine", 50, || {
            self.app.update();
            !engines::living(&self.home).is_empty()
        });
        let client = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        let mut page = client.get(&self.page).call().unwrap();
        assert!(page.body_mut().read_to_string().unwrap().contains("moves"));
    }

    /// The games that are saved, and the moves that were announced.
    pub fn tally(&self) -> (usize, usize) {
        let moves = self.app.world().resource::<Heard>().moves;
        (self.home.files("kept", ".journal").len(), moves)
    }

    /// Read once the pieces have come to rest.
    pub fn gauges(&mut self) -> Gauges {
        let readings = (0..12).map(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.app.update();
            Gauges::read(self.app.world(), self.home.bytes_of_pictures("kept"))
        });
        readings.reduce(Gauges::least).unwrap()
    }

    /// The pictures are under their cap, and no engine is left over.
    pub fn check(&self) {
        let cap = (PICTURES_MEGABYTES * 1e6) as u64;
        assert!(self.home.bytes_of_pictures("kept") <= cap);
        assert_eq!(engines::living(&self.home).len(), 1);
    }

    /// A museum in which nothing was tracked would be level too.
    pub fn close(self) {
        let ((games, moves), shown) = (self.tally(), self.shown);
        println!("shown: {} games, {} moves", shown.0, shown.1);
        assert!(10 * games >= 9 * shown.0 && 10 * moves >= 9 * shown.1);
        assert!(self.home.files("kept", ".pictures").len() < games);
        assert_eq!(
            self.app.world().resource::<Heard>().restarts,
            self.hours - 1
        );
        drop((self.reels, self.updates, self.app));
        engines::wait_for_their_end(&self.home);
    }
}
