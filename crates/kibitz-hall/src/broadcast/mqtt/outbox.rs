//! A link's queue of outgoing messages, and the state of its connection.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use kibitz_ecs::feed::lock;

/// The most unretained messages that wait for a slow network. The oldest is dropped first.
const MAX_UNRETAINED: usize = 256;

/// Encodes a message on the link's thread, just before it is sent.
pub(super) type Payload = Arc<dyn Fn() -> Vec<u8> + Send + Sync>;

#[derive(Clone, Default)]
pub(super) enum LinkState {
    #[default]
    Opening,
    Up,
    /// Not connected. The text gives the cause and what to do.
    Down(String),
    /// Like `Down`, but trying again does not help.
    Refused(String),
}

/// What the link is to do next. Topics lack their prefix.
pub(super) enum LinkTask {
    Subscribe(String),
    Retain(String, Payload),
    Send(String, Payload),
    Disconnect,
}

#[derive(Default)]
struct OutboxState {
    retained: BTreeMap<String, Payload>,
    /// The retained topics that must be sent again. One that has no message is to be cleared.
    due: VecDeque<String>,
    unretained: VecDeque<(String, Payload)>,
    /// The topic filters, and how many of them have been sent to the broker.
    filters: Vec<String>,
    subscribed: usize,
    unacknowledged: usize,
    connection: LinkState,
    is_closed: bool,
}

impl OutboxState {
    fn make_due(&mut self, topic: String) {
        if !self.due.contains(&topic) {
            self.due.push_back(topic);
        }
    }

    /// Reverse order sends a recorder's heartbeat before its boards.
    fn repeat(&mut self, kind: &str) {
        let topics = self
            .retained
            .keys()
            .rev()
            .filter(|topic| topic.starts_with(kind));
        for topic in topics.cloned().collect::<Vec<_>>() {
            self.make_due(topic);
        }
    }

    fn take(&mut self) -> Option<LinkTask> {
        if self.is_closed {
            return Some(LinkTask::Disconnect);
        } else if !matches!(self.connection, LinkState::Up) {
            return None;
        } else if let Some(filter) = self.filters.get(self.subscribed) {
            self.subscribed += 1;
            return Some(LinkTask::Subscribe(filter.clone()));
        }
        let errand = match self.unretained.pop_front() {
            Some((topic, payload)) => LinkTask::Send(topic, payload),
            None => {
                let topic = self.due.pop_front()?;
                let payload = self.retained.get(&topic).cloned();
                LinkTask::Retain(topic, payload.unwrap_or_else(|| Arc::new(Vec::new)))
            }
        };
        self.unacknowledged += 1;
        Some(errand)
    }
}

#[derive(Default)]
pub(super) struct Outbox {
    state: Mutex<OutboxState>,
    changed: Notify,
}

impl Outbox {
    fn change(&self, change: impl FnOnce(&mut OutboxState)) {
        change(&mut lock(&self.state));
        self.changed.notify_one();
    }

    /// Listens to a topic on this connection and all later ones. The name `+` stands for any.
    pub fn subscribe(&self, kind: &str, name: &str) {
        self.change(|state| state.filters.push(format!("{kind}/{name}")));
    }

    /// Publishes a retained message, and again after each reconnection. `None` clears the topic.
    pub fn retain(&self, kind: &str, name: impl ToString, payload: Option<Payload>) {
        let topic = format!("{kind}/{}", name.to_string());
        self.change(|state| {
            state.retained.remove(&topic);
            state
                .retained
                .extend(payload.map(|payload| (topic.clone(), payload)));
            state.make_due(topic);
        });
    }

    /// Sends the retained messages of a kind again.
    pub fn repeat(&self, kind: &str) {
        self.change(|state| state.repeat(kind));
    }

    /// Sends an unretained message, if there is a connection.
    pub fn send(&self, kind: &str, name: impl ToString, payload: Payload) {
        self.change(|state| {
            if state.unretained.len() == MAX_UNRETAINED {
                state.unretained.pop_front();
            }
            state
                .unretained
                .push_back((format!("{kind}/{}", name.to_string()), payload));
        });
    }

    pub fn connection(&self) -> LinkState {
        lock(&self.state).connection.clone()
    }

    /// The broker may have restarted, so everything is sent again on each new connection.
    pub fn set_connection(&self, connection: LinkState) {
        self.change(|state| {
            (state.connection, state.subscribed, state.unacknowledged) = (connection, 0, 0);
            state.unretained.clear();
            let cleared = std::mem::take(&mut state.due);
            state.repeat("");
            cleared.into_iter().for_each(|topic| state.make_due(topic));
        });
    }

    pub fn acknowledge(&self) {
        let mut state = lock(&self.state);
        state.unacknowledged = state.unacknowledged.saturating_sub(1);
    }

    /// Whether the link is connected and still has something to send.
    pub fn is_busy(&self) -> bool {
        let state = lock(&self.state);
        matches!(state.connection, LinkState::Up)
            && (!state.due.is_empty() || state.unacknowledged > 0)
    }

    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    pub async fn next(&self) -> LinkTask {
        loop {
            if let Some(errand) = lock(&self.state).take() {
                return errand;
            }
            self.changed.notified().await;
        }
    }
}
