//! What the app and a capture thread share while one supply plays.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Instant;

use super::{CameraFeed, FeedState, Subscriber, Waker, lock};
use kibitz_capture::Frame;

pub(super) struct Playback {
    news: Mutex<FeedUpdate>,
    ended: Condvar,
    subscribers: Vec<Arc<dyn Subscriber>>,
    waker: Waker,
    /// The runs of the sources that show its boards. They end when it does.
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
            news: Mutex::new(FeedUpdate {
                feed,
                frame: None,
                late_camera: None,
            }),
            ended: Condvar::new(),
            subscribers,
            waker,
            parts: Vec::new(),
        }
    }

    pub fn take_news(&self) -> FeedUpdate {
        let mut news = lock(&self.news);
        FeedUpdate {
            feed: news.feed.clone(),
            frame: news.frame.take(),
            late_camera: news.late_camera.take(),
        }
    }

    pub fn is_over(&self) -> bool {
        lock(&self.news).feed.state.is_over()
    }

    /// Changes the news and says so to all, unless the run is over.
    pub fn report(&self, change: impl FnOnce(&mut FeedUpdate)) {
        let mut news = lock(&self.news);
        if news.feed.state.is_over() {
            return;
        }
        change(&mut news);
        if news.feed.state.is_over() {
            self.ended.notify_all();
        }
        drop(news);
        for subscriber in &self.subscribers {
            subscriber.notify();
        }
        self.waker.wake();
    }

    /// Says how it is doing, and so how its parts are.
    pub fn enter(&self, state: FeedState) {
        self.parts.iter().for_each(|part| part.enter(state.clone()));
        self.report(|news| news.feed.state = state);
    }

    /// Ends the run at once. Its thread may still be waiting for a camera, and stops afterwards.
    pub fn end(&self) {
        self.enter(FeedState::Ended);
    }

    /// Sleeps until then, or until the run is over.
    pub fn sleep_until(&self, moment: Instant) {
        let time = moment.saturating_duration_since(Instant::now());
        let goes_on = |news: &mut FeedUpdate| !news.feed.state.is_over();
        drop(
            self.ended
                .wait_timeout_while(lock(&self.news), time, goes_on),
        );
    }
}
