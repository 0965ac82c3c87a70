//! The bounded way from a capture thread to whoever looks at its frames.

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
    /// When it was decoded and due.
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

/// Gives a subscriber the frames of each supply that the source starts from now on.
#[derive(Component)]
pub struct Subscription {
    pub source: Entity,
    pub subscriber: Arc<dyn Subscriber>,
}

/// The frames of one supply, for one subscriber.
pub struct FrameQueue {
    pub is_demo: bool,
    /// What the source is known by on another day, and what tells a part from its camera.
    pub(super) names: (Arc<Mutex<String>>, String),
    pub(super) wait: Arc<Wait>,
    frames: Arc<Receiver<QueuedFrame>>,
    run: Weak<Playback>,
}

impl FrameQueue {
    /// Whether no more frames will be added. Ask before finding the queue empty, not after.
    pub fn is_closed(&self) -> bool {
        self.run.upgrade().is_none_or(|run| run.is_over())
    }

    /// What the source is known by on another day, without any password. A camera that comes late
    /// has its name from its first frame on.
    pub fn source(&self) -> String {
        format!("{}{}", lock(&self.names.0), self.names.1)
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

pub(super) fn queue(run: Weak<Playback>, is_demo: bool) -> (FrameSender, FrameQueue) {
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
        run,
    };
    (sender, queue)
}

impl FrameSender {
    /// Waits for room: without a deadline for as long as it takes, and with one until then, when
    /// the oldest frame makes way.
    pub fn send(&self, arrival: QueuedFrame, deadline: Option<Instant>) {
        self.wait.upgrade().inspect(|wait| wait.begin());
        let Some(deadline) = deadline else {
            return drop(self.frames.send(arrival));
        };
        if let Err(SendTimeoutError::Timeout(arrival)) =
            self.frames.send_deadline(arrival, deadline)
            && let Some(oldest) = self.oldest.upgrade()
        {
            drop(oldest.try_recv());
            drop(self.frames.try_send(arrival));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_capture::{FrameKind, Picture};

    fn arrival(number: usize) -> QueuedFrame {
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
            sender.send(arrival(number), Some(Instant::now()));
        }
        let kept: Vec<f64> = std::iter::from_fn(|| Some(queue.take()?.frame.at)).collect();
        assert_eq!(kept, [8.0, 9.0]);
    }

    #[test]
    fn a_recording_waits_for_its_reader_and_drops_nothing() {
        let (sender, queue) = queue(Weak::new(), false);
        std::thread::spawn(move || (0..100).for_each(|number| sender.send(arrival(number), None)));
        let stamps = queue.frames.iter().map(|arrival| arrival.frame.at as usize);
        assert!(stamps.eq(0..100));
    }
}
