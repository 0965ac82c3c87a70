//! The connection to a broker, on a thread that makes it again for as long as it is wanted.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, EventLoop, LastWill, MqttOptions,
    Packet, QoS,
};
use tokio::sync::Notify;
use tokio::time::sleep;

use super::broker::Broker;
use crate::broadcast::relay::{linger, spawn};
use crate::broadcast::trouble::Trouble;
use crate::broadcast::{BroadcastError, runtime};
use crate::capture::cause;
use crate::feed::lock;

/// How often a [`Party`] gets a turn, and how soon a broker that is away is tried again.
pub(super) const TICK: Duration = Duration::from_secs(1);

/// The broker gives a client up after one and a half of these.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// How long the start waits to learn whether the broker lets us in.
const FIRST_ANSWER: Duration = Duration::from_secs(2);

/// Room for a board's whole evening, or a 4K picture.
const MOST_PACKET_BYTES: usize = 16 << 20;

/// Few, so that a slow network gets each board's newest state and not all before it.
const QUEUED_PACKETS: usize = 8;

/// The most passing messages that wait for a slow network. The oldest gives way.
const QUEUED_NOTES: usize = 256;

/// Makes a message on the link's thread, when its turn has come.
pub(super) type Payload = Arc<dyn Fn() -> Vec<u8> + Send + Sync>;

/// One end of the traffic. It is called on the link's thread.
pub(super) trait Party: Send + 'static {
    fn hear(&mut self, outbox: &Outbox, message: Heard) -> Result<(), &'static str>;
    fn tick(&mut self, outbox: &Outbox);
}

pub(super) struct Heard<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub payload: &'a [u8],
    /// Whether the broker had kept it from before.
    pub is_old: bool,
}

#[derive(Default)]
struct Mail {
    retained: BTreeMap<String, Payload>,
    /// The retained topics whose newest message the broker lacks.
    due: VecDeque<String>,
    notes: VecDeque<(String, Payload)>,
    /// What is listened to, and how many of those the broker has been told.
    filters: Vec<String>,
    subscribed: usize,
    unacknowledged: usize,
    is_connected: bool,
    /// Why it is not connected, and whether only a person can change that.
    fault: Option<(String, bool)>,
    is_closed: bool,
}

/// What is to be sent.
#[derive(Default)]
pub(super) struct Outbox {
    mail: Mutex<Mail>,
    news: Notify,
}

impl Outbox {
    /// Listens to a topic on this connection and all later ones. The name `+` stands for any.
    pub fn subscribe(&self, kind: &str, name: &str) {
        lock(&self.mail).filters.push(format!("{kind}/{name}"));
        self.news.notify_one();
    }

    /// Has the broker keep this message, also after its own restart.
    pub fn retain(&self, kind: &str, name: impl ToString, payload: Payload) {
        let (mut mail, topic) = (lock(&self.mail), format!("{kind}/{}", name.to_string()));
        if !mail.due.contains(&topic) {
            mail.due.push_back(topic.clone());
        }
        mail.retained.insert(topic, payload);
        self.news.notify_one();
    }

    /// Sends the retained messages of a kind again.
    pub fn repeat(&self, kind: &str) {
        let mail = &mut *lock(&self.mail);
        let topics = mail.retained.keys().filter(|topic| topic.starts_with(kind));
        let topics: Vec<_> = topics.filter(|t| !mail.due.contains(t)).cloned().collect();
        mail.due.extend(topics);
        self.news.notify_one();
    }

    /// Sends a passing message, if there is a connection.
    pub fn send(&self, kind: &str, name: impl ToString, payload: Payload) {
        let mut mail = lock(&self.mail);
        if mail.notes.len() == QUEUED_NOTES {
            mail.notes.pop_front();
        }
        (mail.notes).push_back((format!("{kind}/{}", name.to_string()), payload));
        self.news.notify_one();
    }

    pub fn is_connected(&self) -> bool {
        lock(&self.mail).is_connected
    }

    fn take_filter(&self) -> Option<String> {
        let mail = &mut *Some(lock(&self.mail)).filter(|mail| mail.is_connected)?;
        let filter = mail.filters.get(mail.subscribed)?.clone();
        mail.subscribed += 1;
        Some(filter)
    }

    /// The next topic and message, and whether it is retained.
    fn take(&self) -> Option<(String, Payload, bool)> {
        let mail = &mut *Some(lock(&self.mail)).filter(|mail| mail.is_connected)?;
        let note = mail.notes.pop_front();
        let next = note
            .map(|(topic, payload)| (topic, payload, false))
            .or_else(|| {
                let topic = mail.due.pop_front()?;
                let payload = mail.retained.get(&topic)?.clone();
                Some((topic, payload, true))
            })?;
        mail.unacknowledged += 1;
        Some(next)
    }
}

/// Dropping it sends what is due, and hangs up.
pub(super) struct Link(pub Arc<Outbox>);

impl Link {
    /// Fails if the broker refuses us. One that is away is waited for. `will` is a retained topic
    /// that the broker clears when this program is gone.
    pub fn open(
        broker: Broker,
        mut options: MqttOptions,
        will: Option<String>,
        party: impl Party,
    ) -> Result<Self, BroadcastError> {
        options.set_keep_alive(KEEP_ALIVE);
        options.set_max_packet_size(MOST_PACKET_BYTES, MOST_PACKET_BYTES);
        if let Some(topic) = will {
            let topic = format!("{}/{topic}", broker.prefix);
            options.set_last_will(LastWill::new(topic, "", QoS::AtLeastOnce, true));
        }
        let (link, runtime) = (Self(Arc::default()), runtime()?);
        let session = Session {
            broker,
            outbox: link.0.clone(),
            party: Mutex::new(party),
        };
        spawn("mqtt", move || runtime.block_on(session.run(options)))?;
        match link.wait(FIRST_ANSWER, |mail| mail.fault.is_some()) {
            Some((fault, true)) => Err(BroadcastError(fault)),
            _ => Ok(link),
        }
    }

    /// Fails unless there is a connection within this long.
    pub fn await_connection(&self, longest: Duration) -> Result<(), BroadcastError> {
        let fault = self.wait(longest, |_| false);
        fault.map_or(Ok(()), |(fault, _)| Err(BroadcastError(fault)))
    }

    fn wait(&self, longest: Duration, is_enough: fn(&Mail) -> bool) -> Option<(String, bool)> {
        let began = Instant::now();
        loop {
            let mail = lock(&self.0.mail);
            if mail.is_connected || is_enough(&mail) || began.elapsed() >= longest {
                return mail.fault.clone();
            }
            drop(mail);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        linger(|| {
            let mail = lock(&self.0.mail);
            mail.is_connected && (!mail.due.is_empty() || mail.unacknowledged > 0)
        });
        lock(&self.0.mail).is_closed = true;
        self.0.news.notify_one();
    }
}

struct Session<P> {
    broker: Broker,
    outbox: Arc<Outbox>,
    party: Mutex<P>,
}

impl<P: Party> Session<P> {
    async fn run(self, options: MqttOptions) {
        let (client, mut events) = AsyncClient::new(options, QUEUED_PACKETS);
        events.network_options.set_tcp_nodelay(true);
        let tick = async {
            loop {
                lock(&self.party).tick(&self.outbox);
                sleep(TICK).await;
            }
        };
        tokio::select! {
            () = self.listen(&mut events) => {}
            () = self.speak(&client) => {}
            () = tick => {}
        }
    }

    async fn speak(&self, client: &AsyncClient) {
        let (outbox, quality) = (&self.outbox, QoS::AtLeastOnce);
        let whole = |topic| format!("{}/{topic}", self.broker.prefix);
        // The client fails only once the event loop is gone.
        while !lock(&outbox.mail).is_closed {
            if let Some(filter) = outbox.take_filter() {
                let _ = client.subscribe(whole(filter), quality).await;
            } else if let Some((topic, payload, is_retained)) = outbox.take() {
                let _ = (client.publish(whole(topic), quality, is_retained, payload())).await;
            } else {
                outbox.news.notified().await;
            }
        }
    }

    async fn listen(&self, events: &mut EventLoop) {
        let (broker, mail) = (&self.broker, &self.outbox.mail);
        let (mut away, mut garbled) = (Trouble::default(), Trouble::default());
        loop {
            match events.poll().await {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    away.end(format_args!("{broker} answers again"));
                    self.begin();
                }
                Ok(Event::Incoming(Packet::PubAck(_))) => {
                    let mut mail = lock(mail);
                    mail.unacknowledged = mail.unacknowledged.saturating_sub(1);
                }
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    let mut steps = message.topic.rsplit('/');
                    let heard = Heard {
                        name: steps.next().unwrap_or_default(),
                        kind: steps.next().unwrap_or_default(),
                        payload: &message.payload,
                        is_old: message.retain,
                    };
                    if let Err(why) = lock(&self.party).hear(&self.outbox, heard) {
                        garbled.report(format_args!("{broker}: a message is passed over: {why}"));
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let fault = describe(broker, &error);
                    let is_first = {
                        let mut mail = lock(mail);
                        let was_connected = std::mem::take(&mut mail.is_connected);
                        mail.fault.replace(fault.clone()).is_none() && !was_connected
                    };
                    // A refusal at the start is the caller's to report.
                    if !(is_first && fault.1) {
                        away.report(format_args!("{}. It is tried again", fault.0));
                    }
                    sleep(TICK).await;
                }
            }
        }
    }

    /// A broker may have forgotten everything, so each connection begins from nothing.
    fn begin(&self) {
        let mut mail = lock(&self.outbox.mail);
        (mail.is_connected, mail.fault) = (true, None);
        (mail.subscribed, mail.unacknowledged) = (0, 0);
        mail.notes.clear();
        // Backwards, the recorder's beat comes before its boards.
        mail.due = mail.retained.keys().rev().cloned().collect();
        self.outbox.news.notify_one();
    }
}

/// One line with the cause and the way out, and whether waiting cannot help.
fn describe(broker: &Broker, error: &ConnectionError) -> (String, bool) {
    use ConnectReturnCode::{BadUserNamePassword, NotAuthorized};
    let why = match error {
        ConnectionError::ConnectionRefused(BadUserNamePassword | NotAuthorized) => {
            return (broker.login_refused(), true);
        }
        ConnectionError::Tls(error) if error.to_string().contains("certificate") => {
            let way_out = "name its authority's as `ca_file` in the settings, and check the host";
            return (
                format!("{broker}: its certificate is not trusted ({error}); {way_out}"),
                true,
            );
        }
        ConnectionError::Io(error) => cause(error),
        ConnectionError::MqttState(_) => "the connection broke".to_owned(),
        other => other.to_string().to_lowercase(),
    };
    let fault = format!("{broker} does not answer ({why}); check the address and the broker");
    (fault, false)
}
