//! What the app and a capture thread share while one supply plays.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

use super::{CameraFeed, FeedState, Subscriber, Waker, lock};
use kibitz_capture::Frame;

pub(super) struct Playback {
    update: Mutex<FeedUpdate>,
    ended: Condvar,
    subscribers: Vec<Arc<dyn Subscriber>>,
    waker: Waker,
    /// Whether a tracker is looking for its board.
    pub is_searching: AtomicBool,
    /// The playbacks of the sources that show its boards. They end when it does.
    pub parts: Vec<Arc<Playback>>,
}

pub(super) struct FeedUpdate {
    pub feed: CameraFeed,
    /// The newest frame, until an update takes it.
    pub frame: Option<Frame>,
    /// What a camera that has come late is known by, likewise.
    pub late_camera: Option<String>,
}

impl Playback {
    pub fn new(feed: CameraFeed, subscribers: Vec<Arc<dyn Subscriber>>, waker: Waker) -> Self {
        Self {
            update: Mutex::new(FeedUpdate {
                feed,
                frame: None,
                late_camera: None,
            }),
            ended: Condvar::new(),
            subscribers,
            waker,
            is_searching: AtomicBool::new(false),
            parts: Vec::new(),
        }
    }

    pub fn take_update(&self) -> FeedUpdate {
        let mut update = lock(&self.update);
        FeedUpdate {
            feed: update.feed.clone(),
            frame: update.frame.take(),
            late_camera: update.late_camera.take(),
        }
    }

    /// Whether what the source is to film is in view: its board, or that of any part.
    pub fn has_board(&self) -> bool {
        match &self.parts[..] {
            [] => !self.is_searching.load(Ordering::Relaxed),
            parts => parts.iter().any(|part| part.has_board()),
        }
    }

    pub fn is_over(&self) -> bool {
        lock(&self.update).feed.state.is_over()
    }

    /// Changes the feed and notifies all subscribers, unless the playback is over.
    pub fn report(&self, change: impl FnOnce(&mut FeedUpdate)) {
        let mut update = lock(&self.update);
        if update.feed.state.is_over() {
            return;
        }
        change(&mut update);
        if update.feed.state.is_over() {
            self.ended.notify_all();
        }
        drop(update);
        for subscriber in &self.subscribers {
            subscriber.notify();
        }
        self.waker.wake();
    }

    /// Sets its state, and that of its parts.
    pub fn set_state(&self, state: FeedState) {
        self.parts
            .iter()
            .for_each(|part| part.set_state(state.clone()));
        self.report(|update| update.feed.state = state);
    }

    /// Ends the playback at once. Its thread may still be waiting for a camera, and stops afterwards.
    pub fn end(&self) {
        self.set_state(FeedState::Ended);
    }

    /// Sleeps until then, or until the playback is over.
    pub fn sleep_until(&self, moment: Instant) {
        let time = moment.saturating_duration_since(Instant::now());
        let goes_on = |update: &mut FeedUpdate| !update.feed.state.is_over();
        drop(
            self.ended
                .wait_timeout_while(lock(&self.update), time, goes_on),
        );
    }
}
