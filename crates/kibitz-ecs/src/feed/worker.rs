//! Handles a source's frames, and commands between them, in tasks that never wait for an update.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{AsyncComputeTaskPool, TaskPoolBuilder, available_parallelism};
use crossbeam_channel::{Receiver, Sender};

use super::{FrameQueue, QueuedFrame, Subscriber, lock};

/// Far more commands than a person can give during one frame. When it is full, the sender waits.
const MAX_QUEUED_COMMANDS: usize = 1024;

/// Gives `AsyncComputeTaskPool` a thread for each worker, up to one for each core, unless it has its
/// threads already. Bevy's default is a quarter of the cores. More threads than workers would only
/// use more memory.
pub fn start_worker_threads(workers: usize) {
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new()
            .num_threads(available_parallelism().min(workers).max(1))
            .thread_name("tracking".to_owned())
            .build()
    });
}

/// What a [`FrameHandler`] is given, in the order of arrival.
pub enum WorkerInput<'a, C> {
    /// A new supply begins. The one before it may not have had its `End`.
    Begin(&'a FrameQueue),
    Frame(QueuedFrame, &'a FrameQueue),
    /// The supply has no more frames.
    End,
    /// A command, and when it was sent.
    Command(C, Instant),
}

/// The work that a [`FrameWorker`] runs.
pub trait FrameHandler: Send + 'static {
    type Command: Send;

    fn handle(&mut self, input: WorkerInput<Self::Command>);

    /// Does what the last input left for later, after other workers have had a turn.
    fn catch_up(&mut self) {}
}

enum WorkerRequest<C> {
    Begin(FrameQueue),
    Command(C),
    Close(C),
}

/// Each new frame or command starts a task that handles all that waits, unless one is running.
pub struct FrameWorker<H: FrameHandler> {
    this: Weak<Self>,
    requests: Sender<(Instant, WorkerRequest<H::Command>)>,
    /// The calls to `notify` that no task has answered yet. A task runs while it is not zero.
    calls: AtomicUsize,
    supplies: AtomicUsize,
    inputs: Mutex<Inputs<H>>,
}

/// Merges the frames and the requests for the handler.
struct Inputs<H: FrameHandler> {
    handler: H,
    requests: Receiver<(Instant, WorkerRequest<H::Command>)>,
    frames: Option<FrameQueue>,
    /// The oldest of each, taken out to compare when they arrived.
    next_request: Option<(Instant, WorkerRequest<H::Command>)>,
    next_frame: Option<QueuedFrame>,
}

impl<H: FrameHandler> FrameWorker<H> {
    pub fn new(handler: H) -> Arc<Self> {
        let (sender, requests) = crossbeam_channel::bounded(MAX_QUEUED_COMMANDS);
        Arc::new_cyclic(|this| Self {
            this: this.clone(),
            requests: sender,
            calls: AtomicUsize::new(0),
            supplies: AtomicUsize::new(0),
            inputs: Mutex::new(Inputs {
                handler,
                requests,
                frames: None,
                next_request: None,
                next_frame: None,
            }),
        })
    }

    pub fn send(&self, command: H::Command) {
        self.request(WorkerRequest::Command(command));
    }

    /// Sends a last command. Frames that arrive after it are not handled.
    pub fn close(&self, command: H::Command) {
        self.request(WorkerRequest::Close(command));
    }

    /// How many supplies it has been given.
    pub fn supplies(&self) -> usize {
        self.supplies.load(Ordering::SeqCst)
    }

    fn request(&self, request: WorkerRequest<H::Command>) {
        // This cannot fail, since `self` also holds the receiver.
        let _ = self.requests.send((Instant::now(), request));
        self.notify();
    }

    async fn drain(self: Arc<Self>) {
        loop {
            let calls = self.calls.load(Ordering::SeqCst);
            while lock(&self.inputs).handle_oldest() {
                // Lets the other workers have a turn.
                yield_now().await;
            }
            if self.calls.fetch_sub(calls, Ordering::SeqCst) == calls {
                return;
            }
        }
    }
}

impl<H: FrameHandler> Subscriber for FrameWorker<H> {
    fn begin(&self, queue: FrameQueue) {
        self.supplies.fetch_add(1, Ordering::SeqCst);
        self.request(WorkerRequest::Begin(queue));
    }

    fn notify(&self) {
        if self.calls.fetch_add(1, Ordering::SeqCst) == 0
            && let Some(this) = self.this.upgrade()
        {
            AsyncComputeTaskPool::get().spawn(this.drain()).detach();
        }
    }
}

impl<H: FrameHandler> Inputs<H> {
    /// Returns false when nothing is waiting.
    fn handle_oldest(&mut self) -> bool {
        self.handler.catch_up();
        let is_closed = self.frames.as_ref().is_some_and(FrameQueue::is_closed);
        if self.next_request.is_none() {
            self.next_request = self.requests.try_recv().ok();
        }
        if self.next_frame.is_none() {
            self.next_frame = self.frames.as_ref().and_then(FrameQueue::take);
        }
        let requested = self.next_request.as_ref().map(|(moment, _)| *moment);
        let is_first = |frame: &mut QueuedFrame| requested.is_none_or(|at| frame.moment <= at);

        let input = if let Some(queue) = &self.frames
            && let Some(frame) = self.next_frame.take_if(is_first)
        {
            WorkerInput::Frame(frame, queue)
        } else if is_closed && self.next_frame.is_none() {
            self.frames = None;
            WorkerInput::End
        } else {
            match self.next_request.take() {
                None => return false,
                Some((moment, WorkerRequest::Command(command))) => {
                    WorkerInput::Command(command, moment)
                }
                Some((moment, WorkerRequest::Close(command))) => {
                    (self.frames, self.next_frame) = (None, None);
                    WorkerInput::Command(command, moment)
                }
                Some((_, WorkerRequest::Begin(queue))) => {
                    self.next_frame = None;
                    WorkerInput::Begin(self.frames.insert(queue))
                }
            }
        };
        self.handler.handle(input);
        true
    }
}
