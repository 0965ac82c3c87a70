//! A recorder's message handler: it applies the displays' requests and sends the heartbeat.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use crossbeam_channel::{Receiver, Sender};

use super::Recorder;
use super::link::{Endpoint, Incoming};
use super::outbox::Outbox;
use super::pictures::write_view;
use super::wire::{self, Acknowledgement, Heartbeat, MessageError, RemoteCommand, Request, topic};
use crate::broadcast::game::now;
use crate::hall::{RoundCommand, RoundRefused};
use kibitz_ecs::feed::{CameraFrame, Waker};
use kibitz_ecs::table::{
    Annotate, ChangeSetup, ClockEvent, CommandRefused, GameCommand, GameState, KeyPressed, Remote,
    SeenBy, SetTags, Table,
};
use kibitz_game::Annotation;

pub(super) const NOT_ALLOWED: &str = "this recorder takes no commands; write `broadcast: \
    (remote_control: true)` in its settings";

/// The size of the request queue, and of the history that detects repeats. Both are generous.
const MAX_REQUESTS: usize = 1024;

/// All boards are sent again at this interval, because a broker drops messages for a subscriber
/// that is far behind.
const TICKS_BETWEEN_REPEATS: u64 = 30;

/// If a table refuses a command within this time after a request, the refusal is its answer.
const REFUSAL_WINDOW: Duration = Duration::from_secs(20);

/// The part on the link's thread.
pub(super) struct RequestHandler {
    name: String,
    is_allowed: bool,
    requests: Sender<Request>,
    applied: VecDeque<(String, u64)>,
    waker: Waker,
    ticks: u64,
}

/// The part in the app.
pub(super) struct Requests {
    received: Receiver<Request>,
    waker: Waker,
    /// The last request for each table, and under `None` for the round.
    last: HashMap<Option<Entity>, (Instant, Request)>,
}

impl RequestHandler {
    pub fn new(name: &str, is_allowed: bool) -> (Self, Requests) {
        let (requests, received) = crossbeam_channel::bounded(MAX_REQUESTS);
        let (waker, last) = (Waker::default(), HashMap::new());
        let handler = Self {
            name: name.to_owned(),
            is_allowed,
            requests,
            applied: VecDeque::new(),
            waker: waker.clone(),
            ticks: 0,
        };
        (
            handler,
            Requests {
                received,
                waker,
                last,
            },
        )
    }
}

impl Requests {
    pub fn wake(&self, app: &mut App) {
        let waker = app.world_mut().get_resource_or_init::<Waker>().clone();
        self.waker.set(move || waker.wake());
    }
}

impl Endpoint for RequestHandler {
    fn receive(&mut self, outbox: &Outbox, message: Incoming) -> Result<(), MessageError> {
        let request: Request = wire::read(message.payload)?;
        let key = (request.display.clone(), request.id);
        if message.is_old || !request.is_answerable() {
            return Ok(());
        } else if !self.is_allowed {
            answer(outbox, &request, Some(NOT_ALLOWED.to_owned()));
        } else if matches!(request.order, RemoteCommand::Look) {
            let _ = self.requests.try_send(request);
        } else if self.applied.contains(&key) {
            answer(outbox, &request, None);
        } else if self.requests.try_send(request.clone()).is_ok() {
            self.applied.truncate(MAX_REQUESTS);
            self.applied.push_front(key);
            answer(outbox, &request, None);
        }
        self.waker.wake();
        Ok(())
    }

    fn tick(&mut self, outbox: &Outbox) {
        let beat = || wire::write(&Heartbeat { now: now() });
        outbox.retain(topic::RECORDER, &self.name, Some(Arc::new(beat)));
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_REPEATS) {
            outbox.repeat(topic::BOARD);
        }
    }
}

fn answer(outbox: &Outbox, request: &Request, refusal: Option<String>) {
    let (id, board) = (request.id, request.subject());
    let answer = Acknowledgement { id, board, refusal };
    outbox.send(
        topic::ANSWER,
        &request.display,
        Arc::new(move || wire::write(&answer)),
    );
}

#[derive(SystemParam)]
pub(super) struct CommandWriters<'w> {
    corrections: MessageWriter<'w, GameCommand>,
    tags: MessageWriter<'w, SetTags>,
    setups: MessageWriter<'w, ChangeSetup>,
    clocks: MessageWriter<'w, ClockEvent>,
    keys: MessageWriter<'w, KeyPressed>,
    notes: MessageWriter<'w, Annotate>,
    rounds: MessageWriter<'w, RoundCommand>,
}

impl CommandWriters<'_> {
    /// `None` if the table lacks the game.
    fn give(&mut self, order: RemoteCommand, table: Entity, state: &GameState) -> Option<()> {
        match order {
            RemoteCommand::Correct { game, correction } => {
                let game = state.number_of(&game)?;
                self.corrections.write(GameCommand {
                    table,
                    game,
                    correction,
                });
            }
            RemoteCommand::SetTags { game, tags } => {
                let game = game
                    .map(|id| state.number_of(&id).ok_or(()))
                    .transpose()
                    .ok()?;
                self.tags.write(SetTags { table, game, tags });
            }
            RemoteCommand::Annotate {
                game,
                before,
                after,
            } => {
                let (game, annotation) = (
                    state.number_of(&game)?,
                    Annotation::Review { before, after },
                );
                self.notes.write(Annotate {
                    table,
                    game,
                    annotation,
                });
            }
            RemoteCommand::Round(command) => drop(self.rounds.write(*command)),
            RemoteCommand::SetUp(profile) => {
                let profile = *profile;
                self.setups.write(ChangeSetup { table, profile });
            }
            RemoteCommand::Clock(input) => drop(self.clocks.write(ClockEvent { table, input })),
            RemoteCommand::Key(action) => drop(self.keys.write(KeyPressed { table, action })),
            RemoteCommand::Look => {}
        }
        Some(())
    }
}

pub(super) fn apply_requests(
    tables: Query<(Entity, &Table, &GameState, Option<&SeenBy>), Without<Remote>>,
    frames: Query<&CameraFrame>,
    mut recorder: ResMut<Recorder>,
    mut commands: CommandWriters,
) {
    let outbox = recorder.link.0.clone();
    while let Ok(request) = recorder.requests.received.try_recv() {
        let refuse = |why: &str| answer(&outbox, &request, Some(why.to_owned()));
        let found = tables.iter().find(|table| table.1.board == request.board);
        let Some((table, _, state, source)) = found.filter(|_| request.board > 0) else {
            refuse("the recorder no longer has this board; choose another");
            continue;
        };
        if matches!(request.order, RemoteCommand::Look) {
            let frame = source.and_then(|source| frames.get(source.0).ok()?.0.clone());
            if let Some(frame) = frame {
                let view = Arc::new(move || write_view(&frame.picture));
                outbox.send(topic::VIEW, request.board, view);
            }
        } else if commands.give(request.order.clone(), table, state).is_some() {
            let subject = request.subject().map(|_| table);
            recorder
                .requests
                .last
                .insert(subject, (Instant::now(), request));
        } else {
            refuse("the recorder no longer has this game; open it in that computer's library");
        }
    }
}

pub(super) fn return_refusals(
    (mut tables, mut round): (MessageReader<CommandRefused>, MessageReader<RoundRefused>),
    recorder: Res<Recorder>,
) {
    let of_tables = tables
        .read()
        .map(|refusal| (Some(refusal.table), &refusal.reason));
    for (subject, reason) in of_tables.chain(round.read().map(|refusal| (None, &refusal.reason))) {
        if let Some((at, request)) = recorder.requests.last.get(&subject)
            && at.elapsed() < REFUSAL_WINDOW
        {
            answer(&recorder.link.0, request, Some(reason.clone()));
        }
    }
}
