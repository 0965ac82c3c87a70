//! The round as it changes, first whole: as server-sent events, or over a WebSocket.
//!
//! The page uses the socket, because a browser opens only six other connections to one server.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::ws::{Message, WebSocket};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::broadcast::game::now;
use crate::broadcast::json::VERSION;
use crate::broadcast::relay::Snapshots;
use crate::broadcast::snapshot::Snapshot;
use crate::http::{PING_INTERVAL, Slot};

/// The page stops its clocks when it has missed two of these.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// An event's kind, and its JSON.
type Event = (&'static str, Bytes);

/// One client's state. It holds only shared bytes, so a slow client uses almost no memory.
struct Spectator {
    snapshots: Snapshots,
    heartbeat: Interval,
    seen: Option<Arc<Snapshot>>,
    queue: VecDeque<Event>,
}

fn ticks(period: Duration) -> Interval {
    let mut ticks = interval(period);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    ticks
}

pub(super) fn stream(snapshots: Snapshots) -> Body {
    let events = stream::unfold(Spectator::new(snapshots), async |mut spectator| {
        let (kind, json) = spectator.next().await?;
        // JSON has no raw line break, so it cannot end its event early.
        let parts = [format!("event: {kind}\ndata: ").into(), json, "\n\n".into()];
        Some((stream::iter(parts.map(Ok::<Bytes, Infallible>)), spectator))
    });
    Body::from_stream(events.flatten())
}

/// Sends each event as the JSON `[kind, data]`, until either end stops.
pub(super) async fn serve_socket(
    mut socket: WebSocket,
    snapshots: Snapshots,
    slot: &Slot,
) -> Option<()> {
    let (mut spectator, mut pings) = (Spectator::new(snapshots), ticks(PING_INTERVAL));
    // Only a client that has read a ping can repeat its random number.
    let mut challenge = Bytes::new();
    loop {
        let message = tokio::select! {
            event = spectator.next() => {
                let (kind, json) = event?;
                Message::text(format!("[\"{kind}\",{}]", String::from_utf8_lossy(&json)))
            }
            _ = pings.tick() => {
                challenge = Bytes::from_owner(fastrand::u64(..).to_le_bytes());
                Message::Ping(challenge.clone())
            }
            received = socket.recv() => {
                if received?.ok()? == Message::Pong(challenge.clone()) && !challenge.is_empty() {
                    slot.confirm();
                }
                continue;
            }
        };
        socket.send(message).await.ok()?;
    }
}

impl Spectator {
    fn new(mut snapshots: Snapshots) -> Self {
        snapshots.mark_changed();
        Self {
            snapshots,
            heartbeat: ticks(HEARTBEAT),
            seen: None,
            queue: VecDeque::new(),
        }
    }

    /// It may be cancelled without losing an event.
    async fn next(&mut self) -> Option<Event> {
        while self.queue.is_empty() {
            tokio::select! {
                biased;
                changed = self.snapshots.changed() => changed.ok().map(|()| self.catch_up())?,
                _ = self.heartbeat.tick() => self.send("time", &json!(now())),
            }
        }
        self.heartbeat.reset();
        self.queue.pop_front()
    }

    fn catch_up(&mut self) {
        let snapshot = self.snapshots.borrow_and_update().clone();
        let seen = self.seen.replace(snapshot.clone());
        let is_known = seen.as_ref().is_some_and(|seen| {
            (seen.rules, seen.revision) == (snapshot.rules, snapshot.revision)
                && seen.keys().eq(snapshot.keys())
        });
        if !is_known {
            let round = json!({
                "version": VERSION,
                "now": now(),
                "delay": snapshot.rules.delay,
                "ids": Vec::from_iter(snapshot.keys()),
                "event": snapshot.event.name,
                "rounds": snapshot.event.standings.rounds,
                "byes": snapshot.event.byes,
                "revision": snapshot.revision,
            });
            self.send("round", &round);
        }
        let seen = seen.map_or(0, |seen| seen.number);
        for game in snapshot.games.iter().filter(|game| game.changed > seen) {
            let form = match game.changed_before {
                Some(before) if before <= seen => &game.delta,
                _ => &game.whole,
            };
            self.queue.push_back(("game", form.clone()));
        }
    }

    fn send(&mut self, kind: &'static str, data: &Value) {
        self.queue.push_back((kind, data.to_string().into()));
    }
}
