//! A display's message handler. It also resends requests until they are answered.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::claims::{Claims, RemoteBoard};
use super::link::{Endpoint, Incoming};
use super::outbox::{LinkState, Outbox};
use super::pictures::{read_doubts, read_view};
use super::wire::{
    self, Acknowledgement, BoardMessage, Heartbeat, History, MessageError, RemoteCommand, Request,
    topic,
};
use crate::broadcast::game::now;
use kibitz_capture::Picture;
use kibitz_ecs::feed::{Waker, lock};
use kibitz_ecs::table::DoubtPictures;

/// How many times a request is sent before the operator is told that nobody answers.
const MAX_TRIES: u32 = 10;

/// More boards than any hall has. It limits the memory that a stray publisher can use up.
const MAX_BOARD_NUMBER: usize = 10_000;

/// What has arrived since the last update, by board. Only the newest of each is kept.
#[derive(Default)]
pub(super) struct Received {
    pub boards: BTreeMap<usize, Option<RemoteBoard>>,
    pub histories: BTreeMap<usize, History>,
    pub doubts: BTreeMap<usize, DoubtPictures>,
    pub views: BTreeMap<usize, Arc<Picture>>,
    pub refusals: Vec<(usize, String)>,
    pub round_refusals: Vec<String>,
}

impl Received {
    fn refuse(&mut self, board: Option<usize>, reason: String) {
        match board {
            Some(board) => self.refusals.push((board, reason)),
            None => self.round_refusals.push(reason),
        }
    }
}

/// A request with its recorder, and how often it has been sent.
pub(super) struct Unanswered {
    pub recorder: String,
    pub request: Request,
    pub tries: u32,
}

#[derive(Default)]
pub(super) struct Shared {
    pub news: Received,
    pub unanswered: Vec<Unanswered>,
    /// The recorder and the board whose camera the operator looks at.
    pub watched: Option<(String, usize)>,
    /// Whether the app is waiting for a timeout, and so needs an idle window to be woken.
    pub wants_turns: bool,
}

pub(super) struct Listener {
    pub name: String,
    pub shared: Arc<Mutex<Shared>>,
    pub waker: Waker,
    pub claims: Claims,
}

pub(super) fn send(outbox: &Outbox, recorder: &str, request: &Request) {
    let request = request.clone();
    outbox.send(
        topic::COMMAND,
        recorder,
        Arc::new(move || wire::write(&request)),
    );
}

impl Listener {
    fn queue(&self, add: impl FnOnce(&mut Received)) {
        add(&mut lock(&self.shared).news);
        self.waker.wake();
    }

    fn watches(&self, board: usize) -> bool {
        let watched = &lock(&self.shared).watched;
        watched.as_ref().is_some_and(|watched| watched.1 == board)
    }

    fn queue_changes(&mut self) {
        let changes = self.claims.changes(now());
        if !changes.is_empty() {
            self.queue(|news| news.boards.extend(changes));
        }
    }
}

impl Endpoint for Listener {
    fn receive(&mut self, _: &Outbox, message: Incoming) -> Result<(), MessageError> {
        let Incoming {
            kind,
            name,
            payload,
            ..
        } = message;
        let number = name
            .parse()
            .ok()
            .filter(|n| (1..=MAX_BOARD_NUMBER).contains(n));
        let filled = Some(payload).filter(|payload| !payload.is_empty());
        match (kind, number) {
            (topic::RECORDER, _) => {
                let beat: Option<Heartbeat> = filled.map(wire::read).transpose()?;
                self.claims
                    .receive_heartbeat(name, beat.map(|beat| beat.now), now());
                self.queue_changes();
            }
            (topic::BOARD, Some(number)) => {
                let board: Option<BoardMessage> = filled.map(wire::read).transpose()?;
                self.claims
                    .receive_board(number, board.map(BoardMessage::sanitised), now());
                self.queue_changes();
            }
            (topic::HISTORY, Some(number)) => {
                let history: Option<History> = filled.map(wire::read).transpose()?;
                let history = history.unwrap_or_default().sanitised();
                self.queue(|news| drop(news.histories.insert(number, history)));
            }
            (topic::DOUBTS, Some(number)) => {
                let doubts = read_doubts(payload)?;
                self.queue(|news| drop(news.doubts.insert(number, doubts)));
            }
            // Other displays ask for other boards' cameras.
            (topic::VIEW, Some(number)) if self.watches(number) => {
                let view = read_view(payload)?;
                self.queue(|news| drop(news.views.insert(number, view)));
            }
            (topic::ANSWER, _) => {
                let Acknowledgement { id, board, refusal } = wire::read(payload)?;
                (lock(&self.shared).unanswered).retain(|sent| sent.request.id != id);
                if let Some(refusal) = refusal.filter(|_| id > 0) {
                    self.queue(|news| news.refuse(board, refusal));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, outbox: &Outbox) {
        if !matches!(outbox.connection(), LinkState::Up) {
            self.claims.clear_heartbeats();
        }
        self.queue_changes();
        let shared = &mut *lock(&self.shared);
        if shared.wants_turns {
            self.waker.wake();
        }
        shared.unanswered.retain_mut(|sent| {
            sent.tries += 1;
            if sent.tries <= MAX_TRIES {
                send(outbox, &sent.recorder, &sent.request);
            } else {
                let why = "the recorder did not answer; check the game, and try again";
                shared.news.refuse(sent.request.subject(), why.to_owned());
                self.waker.wake();
            }
            sent.tries <= MAX_TRIES
        });
        if let Some((recorder, board)) = &shared.watched {
            let look = Request {
                display: self.name.clone(),
                id: 0,
                board: *board,
                order: RemoteCommand::Look,
            };
            send(outbox, recorder, &look);
        }
    }
}
