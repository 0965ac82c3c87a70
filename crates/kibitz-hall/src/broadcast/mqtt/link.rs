//! The connection to a broker. It has its own thread, and reconnects until it is dropped.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, EventLoop, LastWill, MqttOptions,
    Packet, QoS,
};
use tokio::time::sleep;

use super::broker::Broker;
use super::outbox::{LinkState, LinkTask, Outbox};
use super::wire::MessageError;
use crate::broadcast::BroadcastError;
use crate::broadcast::error::FaultLog;
use crate::broadcast::relay::{EXIT_TIMEOUT, spawn, wait_while};
use crate::runtime;
use kibitz_ecs::feed::lock;
use kibitz_game::cause;

/// How often [`Endpoint::tick`] is called, and how soon a lost connection is tried again.
const TICK: Duration = Duration::from_secs(1);

/// The broker drops a client that is silent for one and a half times this long.
const KEEP_ALIVE: Duration = Duration::from_secs(5);

/// How long to wait at startup for the broker to accept or refuse the login.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(2);

const QOS: QoS = QoS::AtLeastOnce;

/// Room for a board's whole evening, or a 4K picture.
const MAX_PACKET_BYTES: usize = 16 << 20;

/// Kept small, so that a slow network skips old states of a board and sends the newest.
const MAX_QUEUED_PACKETS: usize = 8;

/// The recorder's or the display's message handler. It is called on the link's thread.
pub(super) trait Endpoint: Send + 'static {
    fn receive(&mut self, outbox: &Outbox, message: Incoming) -> Result<(), MessageError>;
    fn tick(&mut self, outbox: &Outbox);
}

pub(super) struct Incoming<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub payload: &'a [u8],
    /// Whether this is a retained message from before the subscription.
    pub is_old: bool,
}

/// Dropping it sends the pending messages and disconnects.
pub(super) struct Link(pub Arc<Outbox>);

impl Link {
    /// Fails if the broker refuses the login, but keeps trying if it is unreachable. `will` is a
    /// retained topic that the broker clears when this program disconnects.
    pub fn open(
        broker: Broker,
        mut options: MqttOptions,
        will: Option<String>,
        endpoint: impl Endpoint,
    ) -> Result<Self, BroadcastError> {
        options.set_keep_alive(KEEP_ALIVE);
        options.set_max_packet_size(MAX_PACKET_BYTES, MAX_PACKET_BYTES);
        if let Some(topic) = will {
            let topic = format!("{}/{topic}", broker.prefix);
            options.set_last_will(LastWill::new(topic, "", QOS, true));
        }
        let (link, runtime) = (Self(Arc::default()), runtime()?);
        let session = LinkWorker {
            broker,
            outbox: link.0.clone(),
            endpoint: Mutex::new(endpoint),
        };
        spawn("mqtt", move || runtime.block_on(session.run(options)))?;
        match link.wait(LOGIN_TIMEOUT, |now| matches!(now, LinkState::Opening)) {
            LinkState::Refused(fault) => Err(BroadcastError(fault)),
            _ => Ok(link),
        }
    }

    /// Fails if there is no connection within this time.
    pub fn await_connection(&self, longest: Duration) -> Result<(), BroadcastError> {
        match self.wait(longest, |now| !matches!(now, LinkState::Up)) {
            LinkState::Down(fault) | LinkState::Refused(fault) => Err(BroadcastError(fault)),
            LinkState::Opening | LinkState::Up => Ok(()),
        }
    }

    fn wait(&self, longest: Duration, goes_on: fn(&LinkState) -> bool) -> LinkState {
        wait_while(longest, || goes_on(&self.0.connection()));
        self.0.connection()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        wait_while(EXIT_TIMEOUT, || self.0.is_busy());
        self.0.close();
    }
}

struct LinkWorker<P> {
    broker: Broker,
    outbox: Arc<Outbox>,
    endpoint: Mutex<P>,
}

impl<P: Endpoint> LinkWorker<P> {
    async fn run(self, options: MqttOptions) {
        let (client, mut events) = AsyncClient::new(options, MAX_QUEUED_PACKETS);
        events.network_options.set_tcp_nodelay(true);
        let tick = async {
            loop {
                lock(&self.endpoint).tick(&self.outbox);
                sleep(TICK).await;
            }
        };
        tokio::select! {
            () = self.receive_loop(&mut events) => {}
            () = self.send_loop(&client) => {}
            () = tick => {}
        }
    }

    async fn send_loop(&self, client: &AsyncClient) {
        let whole = |topic| format!("{}/{topic}", self.broker.prefix);
        let mut sent = Ok(());
        while sent.is_ok() {
            sent = match self.outbox.next().await {
                LinkTask::Subscribe(filter) => client.subscribe(whole(filter), QOS).await,
                LinkTask::Retain(topic, make) => {
                    client.publish(whole(topic), QOS, true, make()).await
                }
                LinkTask::Send(topic, make) => {
                    client.publish(whole(topic), QOS, false, make()).await
                }
                LinkTask::Disconnect => return,
            };
        }
    }

    async fn receive_loop(&self, events: &mut EventLoop) {
        let (broker, outbox) = (&self.broker, &self.outbox);
        let (mut away, mut garbled) = (FaultLog::default(), FaultLog::default());
        loop {
            match events.poll().await {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    away.end(format_args!("{broker} answers again"));
                    outbox.set_connection(LinkState::Up);
                }
                Ok(Event::Incoming(Packet::PubAck(_))) => outbox.acknowledge(),
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    let mut steps = message.topic.rsplit('/');
                    let incoming = Incoming {
                        name: steps.next().unwrap_or_default(),
                        kind: steps.next().unwrap_or_default(),
                        payload: &message.payload,
                        is_old: message.retain,
                    };
                    if let Err(why) = lock(&self.endpoint).receive(outbox, incoming) {
                        garbled.report(format_args!("{broker}: a message is passed over: {why}"));
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let connection = describe(broker, &error);
                    match (outbox.connection(), &connection) {
                        // The caller reports a refusal at startup.
                        (LinkState::Opening, LinkState::Refused(_)) => {}
                        (_, LinkState::Down(fault) | LinkState::Refused(fault)) => {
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

fn describe(broker: &Broker, error: &ConnectionError) -> LinkState {
    use ConnectReturnCode::{BadUserNamePassword, NotAuthorized};
    let why = match error {
        ConnectionError::ConnectionRefused(BadUserNamePassword | NotAuthorized) => {
            return LinkState::Refused(broker.login_refused());
        }
        ConnectionError::Tls(error) if error.to_string().contains("certificate") => {
            return LinkState::Refused(format!(
                "{broker}: its certificate is not trusted ({error}); check the host's name, and \
                 name the authority's certificate as `ca_file` in the settings"
            ));
        }
        ConnectionError::Io(error) => cause(error),
        ConnectionError::MqttState(_) => "the connection broke".to_owned(),
        other => other.to_string().to_lowercase(),
    };
    LinkState::Down(format!(
        "{broker} does not answer ({why}); check the address and the broker"
    ))
}
