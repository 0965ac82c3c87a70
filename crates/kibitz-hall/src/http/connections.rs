//! Shares out the server's connections.
//!
//! The system's buffers hide a client that never reads for a long time. So a full server closes the
//! oldest connection that has not shown that it reads, and refuses a client only if all have.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use kibitz_ecs::feed::lock;

/// How often a client is asked to show that it reads.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(10);

/// One connection's share. It is free again when this is dropped.
#[derive(Default)]
pub(crate) struct Slot {
    last_answer: Mutex<Option<Instant>>,
    eviction: Notify,
}

impl Slot {
    /// Notes that the client has answered a ping, or is a paired phone.
    pub fn confirm(&self) {
        *lock(&self.last_answer) = Some(Instant::now());
    }

    /// Runs the connection's work until it ends, or the slot goes to another client.
    pub async fn run(&self, work: impl Future) {
        tokio::select! {
            _ = work => {}
            () = self.eviction.notified() => {}
        }
    }

    fn is_reading(&self) -> bool {
        lock(&self.last_answer).is_some_and(|at| at.elapsed() < 3 * PING_INTERVAL)
    }
}

pub(super) struct Slots {
    limit: usize,
    /// Oldest first.
    taken: Vec<Weak<Slot>>,
}

impl Slots {
    pub fn new(limit: u16) -> Self {
        let (limit, taken) = (limit.into(), Vec::new());
        Self { limit, taken }
    }

    /// A slot for a new connection, unless all belong to clients that read.
    pub fn take(&mut self) -> Option<Arc<Slot>> {
        self.taken.retain(|slot| slot.strong_count() > 0);
        if self.taken.len() >= self.limit {
            let is_idle = |slot: &Weak<Slot>| slot.upgrade().is_none_or(|it| !it.is_reading());
            let oldest = self.taken.remove(self.taken.iter().position(is_idle)?);
            oldest.upgrade().inspect(|slot| slot.eviction.notify_one());
        }
        let slot = Arc::default();
        self.taken.push(Arc::downgrade(&slot));
        Some(slot)
    }
}
