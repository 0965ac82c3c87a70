//! A capture thread: reads, paces, delivers and reconnects.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::parts::FrameSplitter;
use super::phone::play_phone;
use super::playback::Playback;
use super::queue::{FrameSender, QueuedFrame};
use super::supply::{PlayOptions, SupplyKind};
use super::{FeedState, lock};
use kibitz_capture::{Address, Capture, CaptureError, Frame};

/// The pause before a source is tried again doubles from the first to the longest, which is short
/// enough that a returning camera misses no move.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct CaptureLoop {
    pub playback: Arc<Playback>,
    pub senders: Vec<FrameSender>,
    /// What cuts the frames up for the playback's parts, and the senders of each.
    pub parts: Option<(FrameSplitter, Vec<Vec<FrameSender>>)>,
    pub options: PlayOptions,
    /// While this is set, a stream that is away is given up.
    pub gives_up: Arc<AtomicBool>,
    /// What the source is known by, which its queues share.
    pub key: Arc<Mutex<String>>,
    /// A stamp and its moment, from which the moments of later stamps follow.
    pub anchor: Option<(f64, Instant)>,
}

impl CaptureLoop {
    /// Plays the supply to its end, or until the playback is ended.
    pub fn play(mut self, kind: SupplyKind) {
        let played = catch_unwind(AssertUnwindSafe(|| self.play_to_end(kind)));
        let state = match played {
            Ok(Ok(())) => FeedState::Ended,
            Ok(Err(error)) => FeedState::Failed(error.to_string()),
            Err(_) => FeedState::Failed("reading the source failed; open it again".to_owned()),
        };
        self.playback.set_state(state);
    }

    fn play_to_end(&mut self, kind: SupplyKind) -> Result<(), CaptureError> {
        match kind {
            SupplyKind::Unopened(address) => self.play_capture(self.open(&address)?),
            SupplyKind::Opened(capture) => self.play_capture(*capture),
            SupplyKind::Phone(address, frames) => {
                let playback = self.playback.clone();
                play_phone(&address.to_string(), &frames, &playback, |frame, moment| {
                    let queued = QueuedFrame {
                        frame,
                        moment,
                        is_live: true,
                        is_read_ahead: false,
                    };
                    // The frames that a phone has kept during a drop must all be read.
                    self.send(queued, None, None);
                });
            }
            SupplyKind::Made(make) => {
                let mut frames = make();
                let length = frames.size_hint().1;
                let mut read = 0;
                while !self.playback.is_over()
                    && let Some(frame) = frames.next()
                {
                    read += 1;
                    self.deliver(frame, None, length.map(|all| read as f32 / all as f32));
                }
            }
        }
        Ok(())
    }

    fn open(&self, address: &Address) -> Result<Capture, CaptureError> {
        let open = || Capture::open_with(address, self.options.camera);
        match open() {
            Err(error)
                if self.options.waits_for_source && address.seems_live() && error.may_pass() =>
            {
                tracing::warn!("{error} (it is tried again until it is there)");
                self.playback.set_state(FeedState::Reconnecting);
                let capture = self.retry(address, || open().ok()).ok_or(error)?;
                tracing::info!("{address}: the pictures have come");
                if let Some(key) = &capture.key {
                    lock(&self.key).clone_from(key);
                    self.playback
                        .report(|update| update.late_camera = Some(key.clone()));
                }
                Ok(capture)
            }
            opened => opened,
        }
    }

    fn play_capture(&mut self, mut capture: Capture) {
        while !self.playback.is_over()
            && let Some(frame) = capture.next().or_else(|| self.reconnect(&mut capture))
        {
            self.deliver(frame, capture.live_slack(), capture.progress());
            capture.set_has_board(self.playback.has_board());
        }
    }

    /// Hands a frame on. A recording never loses one. A live source loses its oldest once it is
    /// late by more than its slack, so a stream that runs ahead of real time loses none.
    fn deliver(&mut self, frame: Frame, live_slack: Option<Duration>, progress: Option<f32>) {
        let (stamp, moment) = *self.anchor.get_or_insert((frame.at, Instant::now()));
        let offset = Duration::try_from_secs_f64(frame.at - stamp).unwrap_or_default();
        let due = moment.checked_add(offset).unwrap_or(moment);
        let is_live = live_slack.is_some();
        if !is_live && !self.options.flat_out {
            self.playback.sleep_until(due);
        }
        let queued = QueuedFrame {
            frame,
            moment: Instant::now(),
            is_live,
            is_read_ahead: !is_live && self.options.flat_out,
        };
        self.send(queued, live_slack.map(|slack| due + slack), progress);
    }

    /// Gives a frame to every subscriber. One whose queue is full at the deadline loses its oldest.
    fn send(&mut self, queued: QueuedFrame, deadline: Option<Instant>, progress: Option<f32>) {
        let send = |playback: &Playback, senders: &[FrameSender], frame: Option<Frame>| {
            for (sender, frame) in senders.iter().zip(frame.iter().cycle()) {
                let queued = QueuedFrame {
                    frame: frame.clone(),
                    ..queued.clone()
                };
                sender.send(queued, deadline);
            }
            playback.report(|update| {
                update.feed.state = FeedState::Running;
                update.feed.progress = progress;
                update.frame = frame;
            });
        };
        if let Some((splitter, senders)) = &mut self.parts {
            let frames = splitter.split(&queued.frame);
            for ((playback, senders), frame) in self.playback.parts.iter().zip(senders).zip(frames)
            {
                // A part that has been given another source takes no more.
                if !playback.is_over() {
                    send(playback, senders, frame);
                }
            }
        }
        send(&self.playback, &self.senders, Some(queued.frame.clone()));
    }

    /// The first frame of a live source that has come back.
    fn reconnect(&mut self, capture: &mut Capture) -> Option<Frame> {
        capture.live_slack().filter(|_| !self.playback.is_over())?;
        self.playback.set_state(FeedState::Reconnecting);
        let address = capture.address.clone();
        tracing::info!("{address}: the pictures have stopped; waiting for them to return");
        let gone = Instant::now();
        let Some(frame) = self.retry(&address, || capture.reconnect()) else {
            if !self.playback.is_over() {
                let seconds = gone.elapsed().as_secs();
                tracing::warn!(
                    "{address}: gave up after {seconds} s without a picture; start Kibitz again \
                     when the stream is back, or use --wait"
                );
            }
            return None;
        };
        tracing::info!("{address}: the pictures are back");
        self.anchor = None;
        Some(frame)
    }

    /// Tries until it works, the playback is over, or a stream has been waited for long enough.
    fn retry<T>(&self, address: &Address, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
        let gone = Instant::now();
        let wait = self.options.stream_wait.filter(|_| address.is_stream());
        let mut pause = FIRST_PAUSE;
        while wait.is_none_or(|wait| gone.elapsed() < wait) {
            self.playback.sleep_until(Instant::now() + pause);
            pause = MAX_PAUSE.min(pause * 2);
            let is_given_up = address.is_stream() && self.gives_up.load(Ordering::Relaxed);
            if is_given_up || self.playback.is_over() {
                break;
            }
            if let Some(done) = attempt() {
                return Some(done);
            }
        }
        None
    }
}
