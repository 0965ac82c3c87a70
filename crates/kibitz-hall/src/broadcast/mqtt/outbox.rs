//! What a link has to send, and how its connection stands.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use tokio::sync::Notify;

use kibitz_ecs::feed::lock;

/// The most passing messages that wait for a slow network. The oldest gives way.
const QUEUED_NOTES: usize = 256;

/// Makes a message on the link's thread, when its turn has come.
pub(super) type Payload = Arc<dyn Fn() -> Vec<u8> + Send + Sync>;

#[derive(Clone, Default)]
pub(super) enum Connection {
    #[default]
    Opening,
    Up,
    /// With the cause and the way out.
    Down(String),
    /// The same, where waiting does not help.
    Refused(String),
}

/// What the link is to do next. Topics lack their prefix.
pub(super) enum Errand {
    Subscribe(String),
    Retain(String, Payload),
    Send(String, Payload),
    HangUp,
}

#[derive(Default)]
struct Mail {
    retained: BTreeMap<String, Payload>,
    /// The retained topics that the broker has wrong. One without a message is to be cleared.
    due: VecDeque<String>,
    notes: VecDeque<(String, Payload)>,
    /// What is listened to, and how many of those the broker has been told.
    filters: Vec<String>,
    subscribed: usize,
    unacknowledged: usize,
    connection: Connection,
    is_closed: bool,
}

impl Mail {
    fn make_due(&mut self, topic: String) {
        if !self.due.contains(&topic) {
            self.due.push_back(topic);
        }
    }

    /// Backwards, a recorder's beat comes before its boards.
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

    fn take(&mut self) -> Option<Errand> {
        if self.is_closed {
            return Some(Errand::HangUp);
        } else if !matches!(self.connection, Connection::Up) {
            return None;
        } else if let Some(filter) = self.filters.get(self.subscribed) {
            self.subscribed += 1;
            return Some(Errand::Subscribe(filter.clone()));
        }
        let errand = match self.notes.pop_front() {
            Some((topic, payload)) => Errand::Send(topic, payload),
            None => {
                let topic = self.due.pop_front()?;
                let payload = self.retained.get(&topic).cloned();
                Errand::Retain(topic, payload.unwrap_or_else(|| Arc::new(Vec::new)))
            }
        };
        self.unacknowledged += 1;
        Some(errand)
    }
}

#[derive(Default)]
pub(super) struct Outbox {
    mail: Mutex<Mail>,
    news: Notify,
}

impl Outbox {
    fn change(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut lock(&self.mail));
        self.news.notify_one();
    }

    /// Listens to a topic on this connection and all later ones. The name `+` stands for any.
    pub fn subscribe(&self, kind: &str, name: &str) {
        self.change(|mail| mail.filters.push(format!("{kind}/{name}")));
    }

    /// Has the broker keep this message, also after its own restart, or with `None` forget it.
    pub fn retain(&self, kind: &str, name: impl ToString, payload: Option<Payload>) {
        let topic = format!("{kind}/{}", name.to_string());
        self.change(|mail| {
            mail.retained.remove(&topic);
            mail.retained
                .extend(payload.map(|payload| (topic.clone(), payload)));
            mail.make_due(topic);
        });
    }

    /// Sends the retained messages of a kind again.
    pub fn repeat(&self, kind: &str) {
        self.change(|mail| mail.repeat(kind));
    }

    /// Sends a passing message, if there is a connection.
    pub fn send(&self, kind: &str, name: impl ToString, payload: Payload) {
        self.change(|mail| {
            if mail.notes.len() == QUEUED_NOTES {
                mail.notes.pop_front();
            }
            mail.notes
                .push_back((format!("{kind}/{}", name.to_string()), payload));
        });
    }

    pub fn connection(&self) -> Connection {
        lock(&self.mail).connection.clone()
    }

    /// A broker may have forgotten everything, so each connection begins from nothing.
    pub fn set_connection(&self, connection: Connection) {
        self.change(|mail| {
            (mail.connection, mail.subscribed, mail.unacknowledged) = (connection, 0, 0);
            mail.notes.clear();
            let cleared = std::mem::take(&mut mail.due);
            mail.repeat("");
            cleared.into_iter().for_each(|topic| mail.make_due(topic));
        });
    }

    pub fn acknowledge(&self) {
        let mut mail = lock(&self.mail);
        mail.unacknowledged = mail.unacknowledged.saturating_sub(1);
    }

    /// Whether something is on its way to a broker that is there.
    pub fn is_busy(&self) -> bool {
        let mail = lock(&self.mail);
        matches!(mail.connection, Connection::Up)
            && (!mail.due.is_empty() || mail.unacknowledged > 0)
    }

    pub fn close(&self) {
        self.change(|mail| mail.is_closed = true);
    }

    pub async fn next(&self) -> Errand {
        loop {
            if let Some(errand) = lock(&self.mail).take() {
                return errand;
            }
            self.news.notified().await;
        }
    }
}
