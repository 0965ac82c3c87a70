//! A display's end: each board on the broker is a [`Remote`] table.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, mem};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::broker::Broker;
use super::claims::RemoteBoard;
use super::commands::{forward_commands, watch_selected_camera};
use super::link::Link;
use super::listener::{Listener, Shared};
use super::rounds::{RoundRequests, forward_round_commands, merged, merged_history};
use super::wire::{self, History, topic};
use crate::broadcast::BroadcastError;
use crate::broadcast::collect::{AskedDelay, Inherited};
use crate::broadcast::game::now;
use crate::hall::{Mailbox, Round};
use kibitz_capture::{Frame, FrameKind};
use kibitz_ecs::feed::{CameraFeed, CameraFrame, FeedState, PluginSet, Waker, lock};
use kibitz_ecs::settings::{BroadcastSettings, MAX_DELAY_SECONDS};
use kibitz_ecs::table::{
    BoardCorners, CommandRefused, DoubtPictures, GameClock, GameState, JournalWriter, OnAir,
    Remote, SavingFault, Setup, Table, TableUpdate,
};
use kibitz_tracker::vision::Grid;

#[derive(Resource)]
pub(in crate::broadcast) struct Display {
    pub(super) link: Link,
    pub(super) name: String,
    pub(super) shared: Arc<Mutex<Shared>>,
    /// Each board's table, and what it shows.
    pub(super) boards: BTreeMap<usize, (Entity, RemoteBoard)>,
    /// What each recorder has of the earlier rounds, by its first board.
    histories: BTreeMap<usize, History>,
    /// How many requests have been made.
    pub(super) requests: u64,
    pub(super) post: RoundRequests,
    waker: Waker,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct RemoteTable {
    state: &'static GameState,
    remote: &'static mut Remote,
    setup: &'static mut Setup,
    corners: &'static mut BoardCorners,
    fault: &'static mut SavingFault,
    feed: &'static mut CameraFeed,
    on_air: Option<&'static OnAir>,
}

impl Display {
    pub fn connect(typed: &str, settings: &BroadcastSettings) -> Result<Self, BroadcastError> {
        let (broker, name) = (Broker::new(typed)?, wire::new_name());
        let options = broker.options(&name, settings)?;
        let (shared, waker) = (Arc::<Mutex<Shared>>::default(), Waker::default());
        let listener = Listener {
            name: name.clone(),
            shared: shared.clone(),
            waker: waker.clone(),
            claims: default(),
        };
        let link = Link::open(broker, options, None, listener)?;
        for (kind, name) in [
            (topic::RECORDER, "+"),
            (topic::HISTORY, "+"),
            (topic::BOARD, "+"),
            (topic::ANSWER, &name),
        ] {
            link.0.subscribe(kind, name);
        }
        Ok(Self {
            link,
            name,
            shared,
            boards: BTreeMap::new(),
            histories: BTreeMap::new(),
            requests: 0,
            post: default(),
            waker,
        })
    }

    pub fn await_broker(&self, longest: Duration) -> Result<(), BroadcastError> {
        self.link.await_connection(longest)
    }

    /// Takes `kibitz round`'s commands from the folder of saved games, for the recorders.
    pub fn open_mailbox(&mut self, games: &Path) -> io::Result<()> {
        self.post.mailbox = Some(Mailbox::open(games, self.waker.clone())?);
        Ok(())
    }

    pub fn install(self, app: &mut App, wants_pictures: bool) {
        let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
        self.waker.set(move || waker.wake());
        if wants_pictures {
            for kind in [topic::DOUBTS, topic::VIEW] {
                self.link.0.subscribe(kind, "+");
            }
            app.add_systems(Update, watch_selected_camera.in_set(PluginSet::Outputs));
        }
        app.insert_resource(self).add_systems(
            Update,
            (
                forward_commands,
                forward_round_commands,
                show_boards,
                show_pictures,
            )
                .chain()
                .in_set(PluginSet::RemoteTables),
        );
    }
}

fn show_boards(
    mut tables: Query<RemoteTable>,
    mut display: ResMut<Display>,
    (mut inherited, mut asked, mut round): (ResMut<Inherited>, ResMut<AskedDelay>, ResMut<Round>),
    writer: Res<JournalWriter>,
    mut commands: Commands,
) {
    let boards = mem::take(&mut lock(&display.shared).news.boards);
    let histories = mem::take(&mut lock(&display.shared).news.histories);
    if boards.is_empty() && histories.is_empty() {
        return;
    }
    let has_new_history = !histories.is_empty()
        || boards
            .iter()
            .any(|(number, new)| new.is_some() != display.boards.contains_key(number));
    display.histories.extend(histories);
    for (number, remote) in boards {
        let (table, before) = display.boards.remove(&number).unzip();
        let Some(remote) = remote else {
            table.inspect(|table| commands.entity(*table).try_despawn());
            continue;
        };
        let board = &*remote.board;
        let delay = Duration::try_from_secs_f64(board.delay.min(MAX_DELAY_SECONDS));
        asked.0 = asked.0.max(delay.unwrap_or_default());
        inherited.0.insert(number, board.inherited.clone());
        let mut link = Remote::default();
        link.is_online = remote.is_online;
        let corners = BoardCorners(board.corners.map(Grid::from_corners));
        let fault = SavingFault(board.saving_fault.clone());
        let setup = || Setup::remote(board.profile.clone());
        let table = match table.and_then(|table| Some((table, tables.get_mut(table).ok()?))) {
            Some((table, mut parts)) => {
                let mut update = TableUpdate {
                    clock: Some(remote.clock()),
                    ..default()
                };
                if *parts.state != board.state {
                    // A recorder that has just restarted has no game id. The moves that it resumes are not new.
                    if before.is_some_and(|before| !before.board.state.id.is_empty()) {
                        update.add_events_between(parts.state, &board.state);
                        writer.write_events(number, &update);
                    }
                    update.state = Some(board.state.clone());
                }
                update.apply(table, &mut commands);
                if *parts.setup.profile() != board.profile {
                    *parts.setup = setup();
                }

                parts.remote.set_if_neq(link);
                parts.corners.set_if_neq(corners);
                parts.fault.set_if_neq(fault);
                parts.feed.set_if_neq(remote.feed(number));
                if parts.on_air != board.on_air.as_ref() {
                    let mut entity = commands.entity(table);
                    entity.remove::<OnAir>();
                    if let Some(on_air) = board.on_air.clone() {
                        entity.insert(on_air);
                    }
                }
                table
            }
            None => {
                let game = (Table { board: number }, board.state.clone(), remote.clock());
                let recorder = (link, setup(), corners, fault, remote.feed(number));
                let mut table = commands.spawn((game, recorder));
                if let Some(on_air) = board.on_air.clone() {
                    table.insert(on_air);
                }
                table.id()
            }
        };
        display.boards.insert(number, (table, remote));
    }
    let mut new = merged(&display.boards);
    new.earlier = if has_new_history || new.name != round.name {
        // The broker keeps the history of a recorder that is long gone.
        let known = display
            .histories
            .iter()
            .filter(|it| display.boards.contains_key(it.0));
        merged_history(known.map(|(_, history)| history), &new.name)
    } else {
        round.earlier.clone()
    };
    round.set_if_neq(new);
}

impl RemoteBoard {
    pub(super) fn clock(&self) -> GameClock {
        let Some(clock) = &self.board.clock else {
            return GameClock::default();
        };
        let age = if clock.is_live {
            now() - self.written
        } else {
            0.0
        };
        GameClock::from_snapshot(clock.state.clone(), clock.stamp + age, clock.is_live)
    }

    fn feed(&self, number: usize) -> CameraFeed {
        let mut feed = CameraFeed::default();
        feed.label = format!("The recorder of board {number}");
        feed.state = match (self.is_online, &self.board.camera_fault) {
            (false, _) => FeedState::Reconnecting,
            (true, Some(fault)) => FeedState::Failed(fault.clone()),
            (true, None) => FeedState::Running,
        };
        feed
    }
}

/// Also passes on the recorders' refusals. Doubts' pictures for an unknown board wait for it.
fn show_pictures(
    mut tables: Query<(&mut DoubtPictures, &mut CameraFrame), With<Remote>>,
    display: Res<Display>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    let table = |number: &usize| display.boards.get(number).map(|shown| shown.0);
    let news = &mut lock(&display.shared).news;
    for (number, doubts) in news
        .doubts
        .extract_if(.., |number, _| table(number).is_some())
    {
        if let Some(Ok((mut shown, _))) = table(&number).map(|table| tables.get_mut(table)) {
            *shown = doubts;
        }
    }
    for (number, picture) in mem::take(&mut news.views) {
        if let Some(Ok((_, mut frame))) = table(&number).map(|table| tables.get_mut(table)) {
            let (at, kind) = (now(), FrameKind::Video);
            frame.0 = Some(Frame { picture, at, kind });
        }
    }
    for (number, reason) in news.refusals.drain(..) {
        refusals.write_batch(table(&number).map(|table| CommandRefused::new(table, reason)));
    }
}
