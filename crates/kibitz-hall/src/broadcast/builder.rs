//! Choosing the outputs, and adding them to an app.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use bevy::prelude::*;

use super::collect::{AskedDelay, Inherited, aired, collect_games, tighten_rules};
use super::collect_round::collect_round;
use super::folder::Folder;
use super::game::now;
use super::lichess::Pusher;
use super::mqtt::{Display, Recorder};
use super::publicity::{show_public_event, show_public_views};
use super::relay::{Backlog, Relay, Sink};
use super::store::TimelineStore;
use super::timeline::Timeline;
use super::{BroadcastError, PublicEvent, Publicity, server};
use crate::hall::{Round, RoundCommand, RoundRefused};
use kibitz_ecs::feed::{PluginSet, Waker};
use kibitz_ecs::settings::{BroadcastSettings, Languages, Scores};
use kibitz_ecs::table::{Advice, GameState, OnAir, Table};
use kibitz_game::Game;
use kibitz_game::cause;

/// How often the page's address is looked up again, since Wi-Fi may come up after Kibitz does.
const ADDRESS_INTERVAL: Duration = Duration::from_secs(10);

/// The outputs of a broadcast. Each is opened as it is named, so that a mistake shows at once.
///
/// ```no_run
/// # mod kibitz { pub use kibitz_hall::broadcast; pub use kibitz_ecs::settings; pub use kibitz_ecs::table; }
/// use bevy::prelude::*;
/// use kibitz::broadcast::Broadcast;
/// use kibitz::settings::Settings;
/// use kibitz::table::KibitzPlugins;
///
/// let mut app = App::new();
/// app.add_plugins((KibitzPlugins, MinimalPlugins));
/// Broadcast::new(&Settings::default().broadcast)
///     .subscribing("mqtt://localhost")?
///     .serving("8080")?
///     .install(&mut app)?;
/// app.run();
/// # Ok::<(), kibitz::broadcast::BroadcastError>(())
/// ```
pub struct Broadcast {
    settings: BroadcastSettings,
    delay: Option<Duration>,
    is_hall: bool,
    has_operator: bool,
    listener: Option<TcpListener>,
    sinks: Vec<Box<dyn Sink>>,
    recorder: Option<Recorder>,
    display: Option<Display>,
    store: Option<TimelineStore>,
    restored: Option<(Timeline, f64)>,
    /// Whether it has no tables, and only sends what an earlier run left unsent.
    is_finishing: bool,
}

impl Broadcast {
    /// A broadcast with no output yet.
    pub fn new(settings: &BroadcastSettings) -> Self {
        let delay = Duration::try_from_secs_f64(settings.delay_seconds).ok();
        Self {
            settings: settings.clone(),
            delay: delay.filter(|delay| !delay.is_zero()),
            is_hall: false,
            has_operator: false,
            listener: None,
            sinks: Vec::new(),
            recorder: None,
            display: None,
            store: None,
            restored: None,
            is_finishing: false,
        }
    }

    /// Holds every public output back by this long, in place of the settings' delay.
    pub fn delayed(mut self, delay: Duration) -> Self {
        self.delay = Some(delay);
        self
    }

    /// Applies a hall's rules from the start, before the tables show that there is one.
    #[doc(hidden)]
    pub fn in_a_hall(mut self) -> Self {
        self.is_hall = true;
        self
    }

    /// Serves the live page at a host and port. A bare port is on loopback.
    pub fn serving(mut self, address: &str) -> Result<Self, BroadcastError> {
        self.listener = Some(server::bind(address)?);
        Ok(self)
    }

    /// Where the live page is served.
    pub fn address(&self) -> Option<SocketAddr> {
        self.listener.as_ref()?.local_addr().ok()
    }

    /// Where phones find the live page, if they can.
    #[doc(hidden)]
    pub fn page(&self) -> Option<String> {
        let named = Some(self.settings.page_address.trim()).filter(|page| !page.is_empty());
        named
            .map(String::from)
            .or_else(|| server::reachable(self.address()?))
    }

    /// Keeps `games.pgn` current in a folder. It is refused if a file of that name is somebody's
    /// own, or another broadcast is writing it.
    pub fn with_folder(self, folder: &Path) -> Result<Self, BroadcastError> {
        Ok(self.with_open_folder(Folder::open(folder)?))
    }

    #[doc(hidden)]
    pub fn with_open_folder(mut self, folder: Folder) -> Self {
        self.sinks.push(Box::new(folder));
        self
    }

    /// Whether it has a delay, including one that was restored from its file.
    #[doc(hidden)]
    pub fn is_delayed(&self) -> bool {
        let remembered = self
            .restored
            .as_ref()
            .is_some_and(|(_, delay)| *delay > 0.0);
        self.delay.map_or(remembered, |delay| !delay.is_zero())
    }

    /// Pushes to a round of a Lichess broadcast, given by its id or its address. An event's later
    /// rounds go to that broadcast's next rounds.
    pub fn pushing(self, round: &str) -> Result<Self, BroadcastError> {
        self.pushing_across_restarts(round, None)
    }

    /// The same, and notes in a folder which of the event's rounds was the first.
    pub fn pushing_across_restarts(
        mut self,
        round: &str,
        folder: Option<&Path>,
    ) -> Result<Self, BroadcastError> {
        let pusher = Pusher::new(round, &self.settings, folder)?;
        self.sinks.push(Box::new(pusher));
        Ok(self)
    }

    /// Publishes each table to an MQTT broker, as a recorder.
    pub fn publishing(mut self, broker: &str) -> Result<Self, BroadcastError> {
        self.recorder = Some(Recorder::connect(broker, &self.settings)?);
        Ok(self.in_a_hall())
    }

    /// Spawns a [`Remote`](kibitz_ecs::table::Remote) table for each board that a broker has.
    pub fn subscribing(mut self, broker: &str) -> Result<Self, BroadcastError> {
        self.display = Some(Display::connect(broker, &self.settings)?);
        Ok(self.in_a_hall())
    }

    /// Gives remote tables their doubtful moves' pictures, and the selected one its camera's.
    #[doc(hidden)]
    pub fn with_pictures(mut self) -> Self {
        self.has_operator = true;
        self
    }

    /// Fails unless the broker that is subscribed to answers within this long.
    #[doc(hidden)]
    pub fn await_broker(&self, wait: Duration) -> Result<(), BroadcastError> {
        self.display
            .as_ref()
            .map_or(Ok(()), |display| display.await_broker(wait))
    }

    /// Lets `kibitz round` reach the recorders through this folder of saved games.
    #[doc(hidden)]
    pub fn open_mailbox(&mut self, games: &Path) -> std::io::Result<()> {
        self.display
            .as_mut()
            .map_or(Ok(()), |display| display.open_mailbox(games))
    }

    /// Keeps the games and the delay in a file, and goes on with those that it holds unless it was
    /// left longer ago than `within`. A file that cannot be used is a `tracing` warning.
    #[doc(hidden)]
    pub fn remembered_in(mut self, file: &Path, within: Duration) -> Self {
        match TimelineStore::open(file, within) {
            Ok((store, restored)) => (self.store, self.restored) = (Some(store), restored),
            Err(error) => tracing::warn!(
                "{}: the broadcast cannot be kept for a restart ({}); choose another --out",
                file.display(),
                cause(&error)
            ),
        }
        self
    }

    /// Discards what was restored from the file, because a recording is tracked from its start each
    /// time.
    #[doc(hidden)]
    pub fn starting_afresh(mut self) -> Self {
        self.restored = None;
        self
    }

    /// Sends only what an earlier run left in this file, under that run's delay.
    #[doc(hidden)]
    pub fn finishing(mut self, file: &Path) -> Result<Self, BroadcastError> {
        let refuse = |fault: &str| BroadcastError(format!("{}: {fault}", file.display()));
        let unusable = |error: io::Error| match error.kind() {
            io::ErrorKind::WouldBlock => {
                refuse("another Kibitz is sending these games; leave it running")
            }
            _ => refuse(&format!(
                "it cannot be used ({}); check the name and its permissions",
                cause(&error)
            )),
        };
        if !(file.metadata().map_err(unusable)?.is_file()
            && TimelineStore::can_read(&fs::read(file).map_err(unusable)?))
        {
            return Err(refuse(
                "it holds no broadcast; give the file that Kibitz named when it stopped",
            ));
        }
        let (store, restored) = TimelineStore::open(file, Duration::MAX).map_err(unusable)?;
        self.delay = restored
            .as_ref()
            .and_then(|(_, delay)| Duration::try_from_secs_f64(*delay).ok());
        (self.store, self.restored, self.is_finishing) = (Some(store), restored, true);
        Ok(self.in_a_hall())
    }

    /// Starts the outputs, in an app that has [`KibitzPlugins`](kibitz_ecs::table::KibitzPlugins).
    /// They end with the app.
    pub fn install(mut self, app: &mut App) -> Result<(), BroadcastError> {
        let (mut timeline, remembered_delay) = self.restored.take().unwrap_or_default();
        if !self.is_finishing {
            timeline.go_offline(now());
        }
        let publicity = self.publicity(remembered_delay);
        let (mut rules, delay) = (publicity.rules(), publicity.delay);
        // Until the first update nobody knows whether this is a hall.
        if rules.scores == Scores::Auto {
            rules.scores = Scores::After;
        }
        let is_public = self.listener.is_some() || !self.sinks.is_empty();
        if is_public && rules.scores != Scores::Never {
            app.world_mut()
                .get_resource_or_init::<Advice>()
                .is_published = true;
        }
        let (inherited, bound) = (Inherited::from(&timeline), self.address());
        let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
        let relay = Relay::start((timeline, self.store), rules, self.sinks, waker)?;
        if let Some(listener) = self.listener {
            let language = &app.world_mut().get_resource_or_init::<Languages>().first;
            server::start(
                listener,
                relay.snapshots(),
                self.settings.connections,
                language,
            )?;
        }
        let systems = (
            tighten_rules,
            // First, so that no output sees a game without the rounds before it.
            collect_round,
            collect_games,
            show_public_views,
            show_public_event,
        )
            .chain();
        app.init_resource::<Round>()
            .init_resource::<PublicEvent>()
            .add_message::<RoundCommand>()
            .add_message::<RoundRefused>()
            .insert_resource(publicity)
            .insert_resource(inherited)
            .insert_resource(relay.unsent.clone())
            .insert_resource(relay)
            .insert_resource(AskedDelay(delay))
            .add_systems(Update, systems.in_set(PluginSet::Broadcast));
        if let Some(bound) = bound.filter(|_| self.settings.page_address.trim().is_empty()) {
            let follow = follow_address(bound).before(tighten_rules);
            app.add_systems(Update, follow.in_set(PluginSet::Broadcast));
        }
        self.recorder.into_iter().for_each(|r| r.install(app));
        self.display
            .into_iter()
            .for_each(|d| d.install(app, self.has_operator));
        Ok(())
    }

    fn publicity(&self, remembered_delay: f64) -> Publicity {
        let remembered = Duration::try_from_secs_f64(remembered_delay).unwrap_or_default();
        if self.delay.is_none() && !remembered.is_zero() {
            tracing::info!("the delay of {remembered_delay} s goes on; --delay 0 ends it");
        }
        Publicity {
            page: self.page(),
            forbids_advice: false,
            delay: self.delay.unwrap_or(remembered),
            scores: match self.settings.scores {
                Scores::Auto if self.is_hall => Scores::After,
                scores => scores,
            },
        }
    }

    /// The games that an app broadcasts as they now stand, each with its board, by time.
    #[doc(hidden)]
    pub fn games(world: &mut World) -> Vec<(usize, Arc<Game>)> {
        let mut tables = world.query::<(&Table, &GameState, Option<&OnAir>)>();
        let tables = tables.iter(world).filter(|t| t.0.board > 0);
        let inherited = world.resource::<Inherited>();
        let games = tables.flat_map(|(&Table { board }, state, on_air)| {
            let games = aired(state, on_air, inherited.of(board), board).into_iter();
            games.map(move |aired| (board, aired.game))
        });
        games.collect()
    }

    /// What an app's public outputs have yet to get.
    #[doc(hidden)]
    pub fn backlog(world: &World) -> Backlog {
        world
            .get_resource()
            .map_or(Backlog::default(), Relay::backlog)
    }
}

fn follow_address(bound: SocketAddr) -> impl FnMut(ResMut<Publicity>) {
    let mut looked = Instant::now();
    move |mut publicity| {
        if looked.elapsed() >= ADDRESS_INTERVAL {
            looked = Instant::now();
            let mut page = publicity.reborrow().map_unchanged(|all| &mut all.page);
            page.set_if_neq(server::reachable(bound));
        }
    }
}
