//! The bounded queue from a capture thread to a subscriber.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use bevy::prelude::*;
use crossbeam_channel::{Receiver, SendTimeoutError, Sender};

use super::lock;
use super::playback::Playback;
use super::waits::Wait;
use kibitz_capture::Frame;

/// Enough to keep decoder and reader both busy, and few enough for large photos.
const QUEUED_FRAMES: usize = 2;

/// A frame on its way.
#[derive(Clone)]
pub struct QueuedFrame {
    pub frame: Frame,
    /// When it was decoded and due, or when a phone took it.
    pub moment: Instant,
    /// Whether it shows the present.
    pub is_live: bool,
    /// Whether it was decoded before anyone could need it.
    pub is_read_ahead: bool,
}

/// Looks at every frame of a source.
pub trait Subscriber: Send + Sync {
    /// The source begins to play something, and has ended what it played before.
    fn begin(&self, queue: FrameQueue);
    /// The queue has gained a frame, or has ended. Called from any thread; must not block.
    fn notify(&self);
}

/// Gives a subscriber the frames of each supply that its source starts from now on.
#[derive(Component)]
pub struct Subscription(pub Arc<dyn Subscriber>);

/// The source of a [`Subscription`]. A tangram table is its own source.
#[derive(Component)]
#[relationship(relationship_target = Subscribers, allow_self_referential)]
pub struct SubscribedTo(pub Entity);

/// On a source: the entities that get its frames.
#[derive(Component)]
#[relationship_target(relationship = SubscribedTo)]
pub struct Subscribers(Vec<Entity>);

/// The frames of one supply, for one subscriber.
pub struct FrameQueue {
    pub is_demo: bool,
    /// The camera's lasting key, and the suffix of a part.
    pub(super) names: (Arc<Mutex<String>>, String),
    pub(super) wait: Arc<Wait>,
    frames: Arc<Receiver<QueuedFrame>>,
    playback: Weak<Playback>,
}

impl FrameQueue {
    /// Whether no more frames will be added. Ask before finding the queue empty, not after.
    pub fn is_closed(&self) -> bool {
        self.playback
            .upgrade()
            .is_none_or(|playback| playback.is_over())
    }

    /// The key that identifies the source across runs, without any password. A camera that is
    /// plugged in late has it from its first frame on.
    pub fn source(&self) -> String {
        format!("{}{}", lock(&self.names.0), self.names.1)
    }

    /// Tells the camera whether the board has still to be found, so that it goes on adjusting itself.
    pub fn set_searching(&self, is_searching: bool) {
        if let Some(playback) = self.playback.upgrade() {
            playback.is_searching.store(is_searching, Ordering::Relaxed);
        }
    }

    /// The oldest frame, without waiting.
    pub fn take(&self) -> Option<QueuedFrame> {
        self.wait.end();
        self.frames.try_recv().ok()
    }
}

/// The capture thread's end of a queue.
pub(super) struct FrameSender {
    frames: Sender<QueuedFrame>,
    /// Weak, so that a subscriber that has left holds nothing up.
    oldest: Weak<Receiver<QueuedFrame>>,
    wait: Weak<Wait>,
}

pub(super) fn queue(playback: Weak<Playback>, is_demo: bool) -> (FrameSender, FrameQueue) {
    let (sender, receiver) = crossbeam_channel::bounded(QUEUED_FRAMES);
    let (frames, wait) = (Arc::new(receiver), Arc::<Wait>::default());
    let sender = FrameSender {
        frames: sender,
        oldest: Arc::downgrade(&frames),
        wait: Arc::downgrade(&wait),
    };
    let queue = FrameQueue {
        is_demo,
        names: default(),
        wait,
        frames,
        playback,
    };
    (sender, queue)
}

impl FrameSender {
    /// Waits for room in the queue. At the deadline, if there is one, the oldest frame is dropped.
    pub fn send(&self, queued: QueuedFrame, deadline: Option<Instant>) {
        self.wait.upgrade().inspect(|wait| wait.begin());
        let Some(deadline) = deadline else {
            return drop(self.frames.send(queued));
        };
        if let Err(SendTimeoutError::Timeout(queued)) = self.frames.send_deadline(queued, deadline)
            && let Some(oldest) = self.oldest.upgrade()
        {
            drop(oldest.try_recv());
            drop(self.frames.try_send(queued));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_capture::{FrameKind, Picture};

    fn numbered(number: usize) -> QueuedFrame {
        QueuedFrame {
            frame: Frame {
                picture: Arc::new(Picture::from_fn(1, 1, |_, _| [0; 3])),
                at: number as f64,
                kind: FrameKind::Video,
            },
            moment: Instant::now(),
            is_live: true,
            is_read_ahead: false,
        }
    }

    #[test]
    fn a_late_live_frame_takes_the_place_of_the_oldest() {
        let (sender, queue) = queue(Weak::new(), false);
        for number in 0..10 {
            sender.send(numbered(number), Some(Instant::now()));
        }
        let kept: Vec<f64> = std::iter::from_fn(|| Some(queue.take()?.frame.at)).collect();
        assert_eq!(kept, [8.0, 9.0]);
    }

    #[test]
    fn a_recording_waits_for_its_reader_and_drops_nothing() {
        let (sender, queue) = queue(Weak::new(), false);
        std::thread::spawn(move || (0..100).for_each(|number| sender.send(numbered(number), None)));
        let stamps = queue.frames.iter().map(|queued| queued.frame.at as usize);
        assert!(stamps.eq(0..100));
    }
}
