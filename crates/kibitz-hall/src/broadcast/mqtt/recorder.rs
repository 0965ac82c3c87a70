//! A recorder's end: each table's whole state goes to the broker whenever it changes.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::broker::Broker;
use super::link::Link;
use super::outbox::Payload;
use super::pictures::write_doubts;
use super::requests::{RequestHandler, Requests, apply_requests, return_refusals};
use super::rounds::outline;
use super::wire::{self, BoardMessage, ClockMessage, History, topic};
use crate::broadcast::collect::Inherited;
use crate::broadcast::game::now;
use crate::broadcast::{BroadcastError, Publicity};
use crate::hall::Round;
use crate::is_same_list;
use kibitz_ecs::feed::{CameraFeed, FeedState, PluginSet};
use kibitz_ecs::settings::BroadcastSettings;
use kibitz_ecs::table::{
    BoardCorners, DoubtPictures, GameClock, GameState, OnAir, Remote, SavingFault, SeenBy, Setup,
    Table,
};

/// How far a corner moves, in pixels, before the displays are told. The grid is refitted to each
/// calm picture, by less than anyone sees.
const CORNER_DRIFT: f64 = 2.0;

#[derive(Resource)]
pub(in crate::broadcast) struct Recorder {
    pub(super) link: Link,
    pub(super) requests: Requests,
    name: String,
    takes_commands: bool,
    sequence: u64,
}

#[derive(QueryData)]
struct RecordedTable {
    entity: Entity,
    table: &'static Table,
    state: Ref<'static, GameState>,
    clock: Ref<'static, GameClock>,
    on_air: Option<Ref<'static, OnAir>>,
    setup: Option<Ref<'static, Setup>>,
    corners: Option<&'static BoardCorners>,
    pictures: Option<Ref<'static, DoubtPictures>>,
    fault: Option<Ref<'static, SavingFault>>,
    seen_by: Option<&'static SeenBy>,
}

/// What was last published for a table.
struct Published {
    number: usize,
    board: Arc<BoardMessage>,
    doubts: Vec<(usize, usize)>,
}

impl Recorder {
    pub fn connect(typed: &str, settings: &BroadcastSettings) -> Result<Self, BroadcastError> {
        let (broker, name) = (Broker::new(typed)?, wire::new_name());
        let options = broker.options(&name, settings)?;
        let (handler, requests) = RequestHandler::new(&name, settings.remote_control);
        let will = format!("{}/{name}", topic::RECORDER);
        let link = Link::open(broker, options, Some(will), handler)?;
        link.0.subscribe(topic::COMMAND, &name);
        Ok(Self {
            link,
            requests,
            name,
            takes_commands: settings.remote_control,
            sequence: 0,
        })
    }

    pub fn install(self, app: &mut App) {
        self.requests.wake(app);
        app.insert_resource(self).add_systems(
            Update,
            (
                apply_requests.in_set(PluginSet::BrokerInput),
                (publish_history, publish, return_refusals)
                    .chain()
                    .in_set(PluginSet::Outputs),
            ),
        );
    }
}

fn publish(
    tables: Query<RecordedTable, Without<Remote>>,
    feeds: Query<&CameraFeed>,
    (publicity, inherited, round): (Res<Publicity>, Res<Inherited>, Res<Round>),
    mut recorder: ResMut<Recorder>,
    mut published: Local<HashMap<Entity, Published>>,
) {
    let mut left = BTreeSet::new();
    published.retain(|entity, last| {
        let stays = tables
            .get(*entity)
            .is_ok_and(|t| t.table.board == last.number);
        left.extend((!stays).then_some(last.number));
        stays
    });
    let outbox = recorder.link.0.clone();
    for number in left {
        for kind in [topic::BOARD, topic::DOUBTS] {
            outbox.retain(kind, number, None);
        }
    }
    let boards = || tables.iter().filter(|parts| parts.table.board > 0);
    let first = boards().map(|parts| parts.table.board).min();
    for parts in boards() {
        let (number, last) = (parts.table.board, published.get(&parts.entity));
        let feed = parts.seen_by.and_then(|source| feeds.get(source.0).ok());
        let camera_fault = feed.and_then(fault_of);
        let own_round = || (first == Some(number)).then(|| outline(&round));
        if last.is_some_and(|Published { board, .. }| {
            let is_round_due =
                round.is_changed() || board.round.is_some() != (first == Some(number));
            !(parts.differs_from(board)
                || board.camera_fault != camera_fault
                || (is_round_due && board.round != own_round()))
        }) {
            continue;
        }
        recorder.sequence += 1;
        let board = Arc::new(BoardMessage {
            recorder: recorder.name.clone(),
            sequence: recorder.sequence,
            now: now(),
            state: GameState::clone(&parts.state),
            clock: ClockMessage::of(&parts.clock),
            on_air: parts.on_air.as_deref().cloned(),
            round: own_round(),
            inherited: inherited.of(number).to_vec(),
            delay: publicity.delay.as_secs_f64(),
            takes_commands: recorder.takes_commands,
            profile: parts
                .setup
                .as_ref()
                .map_or_else(default, |setup| setup.profile().clone()),
            corners: parts.corners(),
            camera_fault,
            saving_fault: parts.fault.as_ref().and_then(|fault| fault.0.clone()),
        });
        let pictures = parts
            .pictures
            .as_deref()
            .filter(|_| recorder.takes_commands);
        let pictures = pictures.cloned().unwrap_or_default();
        let doubts: Vec<_> = pictures.0.keys().copied().collect();
        if last.is_none_or(|last| last.doubts != doubts) {
            let payload: Payload = Arc::new(move || write_doubts(&pictures));
            outbox.retain(
                topic::DOUBTS,
                number,
                (!doubts.is_empty()).then_some(payload),
            );
        }
        let message = board.clone();
        outbox.retain(
            topic::BOARD,
            number,
            Some(Arc::new(move || wire::write(&*message))),
        );
        published.insert(
            parts.entity,
            Published {
                number,
                board,
                doubts,
            },
        );
    }
}

/// The earlier rounds have a topic of their own, since they are large and seldom change.
fn publish_history(
    tables: Query<&Table, Without<Remote>>,
    (round, recorder): (Res<Round>, Res<Recorder>),
    mut published: Local<(Option<usize>, Vec<Arc<Round>>)>,
) {
    let first = tables
        .iter()
        .map(|table| table.board)
        .filter(|it| *it > 0)
        .min();
    let (board, rounds) = &*published;
    if *board == first && is_same_list(rounds, &round.earlier) {
        return;
    }
    let outbox = &recorder.link.0;
    if let Some(left) = board.filter(|_| *board != first) {
        outbox.retain(topic::HISTORY, left, None);
    }
    *published = (first, round.earlier.clone());
    if let Some(first) = first {
        let history = History {
            rounds: round.earlier.clone(),
        };
        let payload: Payload = Arc::new(move || wire::write(&history));
        outbox.retain(
            topic::HISTORY,
            first,
            (!round.earlier.is_empty()).then_some(payload),
        );
    }
}

impl RecordedTableItem<'_, '_> {
    fn corners(&self) -> Option<kibitz_tracker::vision::Corners> {
        self.corners?.0?.corners().ok()
    }

    fn differs_from(&self, last: &BoardMessage) -> bool {
        let has_drifted = match (self.corners(), last.corners) {
            (Some(new), Some(old)) => new
                .points()
                .iter()
                .zip(old.points())
                .any(|(new, old)| (new.x - old.x).hypot(new.y - old.y) > CORNER_DRIFT),
            (new, old) => new != old,
        };
        has_drifted
            || self.state.is_changed()
            || self.clock.is_changed()
            || self
                .on_air
                .as_ref()
                .map_or(last.on_air.is_some(), Ref::is_changed)
            || self.setup.as_ref().is_some_and(Ref::is_changed)
            || self.pictures.as_ref().is_some_and(Ref::is_changed)
            || self.fault.as_ref().is_some_and(Ref::is_changed)
    }
}

fn fault_of(feed: &CameraFeed) -> Option<String> {
    match &feed.state {
        FeedState::Failed(why) => Some(why.clone()),
        FeedState::Reconnecting => Some(format!("{} has gone away; check that camera", feed.label)),
        _ => None,
    }
}

impl ClockMessage {
    fn of(clock: &GameClock) -> Option<Self> {
        let (state, stamp, is_live) = clock.snapshot()?;
        Some(Self {
            state,
            stamp,
            is_live,
        })
    }
}
