//! The connection to a broker, on a thread that makes it again for as long as it is wanted.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, EventLoop, LastWill, MqttOptions,
    Packet, QoS,
};
use tokio::time::sleep;

use super::broker::Broker;
use super::outbox::{Connection, Errand, Outbox};
use crate::broadcast::relay::{LAST_CALL, spawn, wait_while};
use crate::broadcast::trouble::Trouble;
use crate::broadcast::{BroadcastError, runtime};
use kibitz_ecs::feed::lock;
use kibitz_game::cause;

/// How often a [`Party`] gets a turn, and how soon a broker that is away is tried again.
const TICK: Duration = Duration::from_secs(1);

/// The broker gives a client up after one and a half of these.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// How long the start waits to learn whether the broker lets us in.
const FIRST_ANSWER: Duration = Duration::from_secs(2);

const QUALITY: QoS = QoS::AtLeastOnce;

/// Room for a board's whole evening, or a 4K picture.
const MAX_PACKET_BYTES: usize = 16 << 20;

/// Few, so that a slow network gets each board's newest state and not all before it.
const QUEUED_PACKETS: usize = 8;

/// One end of the traffic. It is called on the link's thread.
pub(super) trait Party: Send + 'static {
    fn hear(&mut self, outbox: &Outbox, message: Heard) -> Result<(), String>;
    fn tick(&mut self, outbox: &Outbox);
}

pub(super) struct Heard<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub payload: &'a [u8],
    /// Whether the broker had kept it from before.
    pub is_old: bool,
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
        options.set_max_packet_size(MAX_PACKET_BYTES, MAX_PACKET_BYTES);
        if let Some(topic) = will {
            let topic = format!("{}/{topic}", broker.prefix);
            options.set_last_will(LastWill::new(topic, "", QUALITY, true));
        }
        let (link, runtime) = (Self(Arc::default()), runtime()?);
        let session = Session {
            broker,
            outbox: link.0.clone(),
            party: Mutex::new(party),
        };
        spawn("mqtt", move || runtime.block_on(session.run(options)))?;
        match link.wait(FIRST_ANSWER, |now| matches!(now, Connection::Opening)) {
            Connection::Refused(fault) => Err(BroadcastError(fault)),
            _ => Ok(link),
        }
    }

    /// Fails if the broker is still away after this long.
    pub fn await_connection(&self, longest: Duration) -> Result<(), BroadcastError> {
        match self.wait(longest, |now| !matches!(now, Connection::Up)) {
            Connection::Down(fault) | Connection::Refused(fault) => Err(BroadcastError(fault)),
            Connection::Opening | Connection::Up => Ok(()),
        }
    }

    fn wait(&self, longest: Duration, goes_on: fn(&Connection) -> bool) -> Connection {
        wait_while(longest, || goes_on(&self.0.connection()));
        self.0.connection()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        wait_while(LAST_CALL, || self.0.is_busy());
        self.0.close();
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
        let whole = |topic| format!("{}/{topic}", self.broker.prefix);
        let mut sent = Ok(());
        while sent.is_ok() {
            sent = match self.outbox.next().await {
                Errand::Subscribe(filter) => client.subscribe(whole(filter), QUALITY).await,
                Errand::Retain(topic, make) => {
                    client.publish(whole(topic), QUALITY, true, make()).await
                }
                Errand::Send(topic, make) => {
                    client.publish(whole(topic), QUALITY, false, make()).await
                }
                Errand::HangUp => return,
            };
        }
    }

    async fn listen(&self, events: &mut EventLoop) {
        let (broker, outbox) = (&self.broker, &self.outbox);
        let (mut away, mut garbled) = (Trouble::default(), Trouble::default());
        loop {
            match events.poll().await {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    away.end(format_args!("{broker} answers again"));
                    outbox.set_connection(Connection::Up);
                }
                Ok(Event::Incoming(Packet::PubAck(_))) => outbox.acknowledge(),
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    let mut steps = message.topic.rsplit('/');
                    let heard = Heard {
                        name: steps.next().unwrap_or_default(),
                        kind: steps.next().unwrap_or_default(),
                        payload: &message.payload,
                        is_old: message.retain,
                    };
                    if let Err(why) = lock(&self.party).hear(outbox, heard) {
                        garbled.report(format_args!("{broker}: a message is passed over: {why}"));
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let connection = describe(broker, &error);
                    match (outbox.connection(), &connection) {
                        // A refusal at the start is the caller's to report.
                        (Connection::Opening, Connection::Refused(_)) => {}
                        (_, Connection::Down(fault) | Connection::Refused(fault)) => {
                            away.report(format_args!("{fault}. It is tried again"));
                        }
                        _ => {}
                    }
                    outbox.set_connection(connection);
                    sleep(TICK).await;
                }
            }
        }
    }
}

fn describe(broker: &Broker, error: &ConnectionError) -> Connection {
    use ConnectReturnCode::{BadUserNamePassword, NotAuthorized};
    let why = match error {
        ConnectionError::ConnectionRefused(BadUserNamePassword | NotAuthorized) => {
            return Connection::Refused(broker.login_refused());
        }
        ConnectionError::Tls(error) if error.to_string().contains("certificate") => {
            return Connection::Refused(format!(
                "{broker}: its certificate is not trusted ({error}); check the host's name, and \
                 name the authority's certificate as `ca_file` in the settings"
            ));
        }
        ConnectionError::Io(error) => cause(error),
        ConnectionError::MqttState(_) => "the connection broke".to_owned(),
        other => other.to_string().to_lowercase(),
    };
    Connection::Down(format!(
        "{broker} does not answer ({why}); check the address and the broker"
    ))
}
