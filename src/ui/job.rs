//! Work that waits for a disk, a camera or a printer, done while the window goes on.

use std::thread;

use crossbeam_channel::{Receiver, TryRecvError};

use kibitz_ecs::feed::Waker;

/// At most one piece of work. Starting another drops the answer of the last.
pub(super) struct Job<T>(Option<Receiver<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(waker: &Waker, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((done, answer), waker) = (crossbeam_channel::bounded(1), waker.clone());
        let thread = thread::Builder::new().name("panel".to_owned());
        let started = thread.spawn(move || {
            // Nobody may be waiting any more.
            let _ = done.send(work());
            waker.wake();
        });
        if let Err(error) = started {
            tracing::warn!("a button did nothing ({error}); close other programs");
        }
        Self(Some(answer))
    }

    /// Work that needs no doing.
    pub fn done(answer: T) -> Self {
        let (done, received) = crossbeam_channel::bounded(1);
        let _ = done.send(answer);
        Self(Some(received))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The answer, once.
    pub fn take(&mut self) -> Option<T> {
        let answer = self.0.as_ref()?.try_recv();
        self.0
            .take_if(|_| !matches!(answer, Err(TryRecvError::Empty)));
        answer.ok()
    }
}
