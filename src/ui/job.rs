//! Work that waits for a disk, a camera or a printer, done while the window goes on.

use std::sync::LazyLock;

use bevy::tasks::{TaskPool, TaskPoolBuilder};
use crossbeam_channel::{Receiver, TryRecvError};

use kibitz_ecs::feed::Waker;

/// Enough to preview several cameras at once, with threads to spare if one of them hangs.
const THREADS: usize = 8;

/// Jobs block, so they cannot share Bevy's global pools: one tracks games, and the other loads
/// assets on as little as one thread.
static POOL: LazyLock<TaskPool> = LazyLock::new(|| {
    TaskPoolBuilder::new()
        .num_threads(THREADS)
        .thread_name("jobs".to_owned())
        .build()
});

/// The answer to one piece of work. If it is dropped, the work is still done.
pub(super) struct Job<T>(Option<Receiver<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(waker: &Waker, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((done, answer), waker) = (crossbeam_channel::bounded(1), waker.clone());
        // The answer goes through a channel, so that it is there before the window wakes.
        let task = POOL.spawn(async move {
            // The job may have been dropped meanwhile.
            let _ = done.send(work());
            waker.wake();
        });
        task.detach();
        Self(Some(answer))
    }

    /// A job that already has its answer.
    pub fn done(answer: T) -> Self {
        let (done, received) = crossbeam_channel::bounded(1);
        let _ = done.send(answer);
        Self(Some(received))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the answer when it is ready, and only once.
    pub fn take(&mut self) -> Option<T> {
        let answer = self.0.as_ref()?.try_recv();
        self.0
            .take_if(|_| !matches!(answer, Err(TryRecvError::Empty)));
        answer.ok()
    }
}
