//! `/events`: the round as server-sent events, first whole and then as it changes.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use serde_json::json;

use crate::broadcast::game::now;
use crate::broadcast::json::VERSION;
use crate::broadcast::relay::Snapshots;
use crate::broadcast::snapshot::Snapshot;

/// The heartbeat's interval. The page uses it to tell a quiet round from a dead connection.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// One client's state. It holds only shared bytes, so a slow client uses almost no memory.
struct Spectator {
    snapshots: Snapshots,
    seen: Option<Arc<Snapshot>>,
    queue: VecDeque<Bytes>,
}

pub(super) fn stream(mut snapshots: Snapshots) -> Body {
    snapshots.mark_changed();
    let spectator = Spectator {
        snapshots,
        seen: None,
        queue: VecDeque::new(),
    };
    Body::from_stream(futures_util::stream::unfold(
        spectator,
        async |mut spectator| {
            let bytes = spectator.next().await?;
            Some((Ok::<_, Infallible>(bytes), spectator))
        },
    ))
}

impl Spectator {
    async fn next(&mut self) -> Option<Bytes> {
        while self.queue.is_empty() {
            match tokio::time::timeout(HEARTBEAT, self.snapshots.changed()).await {
                Ok(changed) => changed.ok().map(|()| self.catch_up())?,
                Err(_) => self.send("event: time\ndata: ", json!(now()).to_string().into()),
            }
        }
        self.queue.pop_front()
    }

    fn catch_up(&mut self) {
        let snapshot = self.snapshots.borrow_and_update().clone();
        let seen = self.seen.replace(snapshot.clone());
        let is_known = seen
            .as_ref()
            .is_some_and(|seen| seen.rules == snapshot.rules && seen.keys().eq(snapshot.keys()));
        if !is_known {
            let ids: Vec<&str> = snapshot.keys().collect();
            let delay = snapshot.rules.delay;
            let round = json!({"version": VERSION, "now": now(), "delay": delay, "ids": ids});
            self.send("event: round\ndata: ", round.to_string().into());
        }
        let seen = seen.map_or(0, |seen| seen.number);
        for game in snapshot.games.iter().filter(|game| game.changed > seen) {
            let form = match game.changed_before {
                Some(before) if before <= seen => &game.delta,
                _ => &game.whole,
            };
            self.send("event: game\ndata: ", form.clone());
        }
    }

    /// JSON has no raw line break, so it cannot end its event early.
    fn send(&mut self, head: &'static str, json: Bytes) {
        self.queue.extend([head.into(), json, "\n\n".into()]);
    }
}
