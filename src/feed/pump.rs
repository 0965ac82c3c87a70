//! A capture thread: reads, paces, delivers and reconnects.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::FeedState;
use super::queue::{Arrival, Outlet};
use super::run::Run;
use super::supply::{Manner, Material};
use crate::capture::{Capture, CaptureError, Frame};

/// The pause before a source is tried again doubles from the first to the longest, which is short
/// enough that a returning camera misses no move.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Pump {
    pub run: Arc<Run>,
    pub outlets: Vec<Outlet>,
    pub manner: Manner,
    /// A stamp and its moment, from which the moments of later stamps follow.
    pub anchor: Option<(f64, Instant)>,
}

impl Pump {
    /// Plays the material to its end, or until the run is ended.
    pub fn play(mut self, material: Material) {
        let played = catch_unwind(AssertUnwindSafe(|| self.play_to_end(material)));
        let state = match played {
            Ok(Ok(())) => FeedState::Ended,
            Ok(Err(error)) => FeedState::Failed(error.to_string()),
            Err(_) => FeedState::Failed("reading the source failed; open it again".to_owned()),
        };
        self.run.report(|news| news.feed.state = state);
    }

    fn play_to_end(&mut self, material: Material) -> Result<(), CaptureError> {
        match material {
            Material::Unopened(address) => {
                self.play_capture(Capture::open_with(&address, self.manner.camera)?)
            }
            Material::Opened(capture) => self.play_capture(*capture),
            Material::Made(make) => {
                let mut frames = make();
                let length = frames.size_hint().1;
                let mut read = 0;
                while !self.run.is_over()
                    && let Some(frame) = frames.next()
                {
                    read += 1;
                    self.deliver(frame, None, length.map(|all| read as f32 / all as f32));
                }
            }
        }
        Ok(())
    }

    fn play_capture(&mut self, mut capture: Capture) {
        while !self.run.is_over()
            && let Some(frame) = capture.next().or_else(|| self.await_return(&mut capture))
        {
            self.deliver(frame, capture.live_slack(), capture.progress());
        }
    }

    /// Hands a frame on. A recording never loses one. A live source loses its oldest once it is
    /// late by more than its slack, so a stream that runs ahead of real time loses none.
    fn deliver(&mut self, frame: Frame, live_slack: Option<Duration>, progress: Option<f32>) {
        let (stamp, moment) = *self.anchor.get_or_insert((frame.at, Instant::now()));
        let offset = Duration::try_from_secs_f64(frame.at - stamp).unwrap_or_default();
        let due = moment.checked_add(offset).unwrap_or(moment);
        let is_live = live_slack.is_some();
        if !is_live && !self.manner.flat_out {
            self.run.sleep_until(due);
        }
        let arrival = Arrival {
            frame,
            moment: Instant::now(),
            is_live,
            is_read_ahead: !is_live && self.manner.flat_out,
        };
        for outlet in &self.outlets {
            outlet.send(arrival.clone(), live_slack.map(|slack| due + slack));
        }
        self.run.report(|news| {
            news.feed.state = FeedState::Running;
            news.feed.progress = progress;
            news.frame = Some(arrival.frame);
        });
    }

    /// The first frame of a live source that has come back.
    fn await_return(&mut self, capture: &mut Capture) -> Option<Frame> {
        capture.live_slack().filter(|_| !self.run.is_over())?;
        self.run
            .report(|news| news.feed.state = FeedState::Reconnecting);
        let label = capture.label().to_owned();
        tracing::info!("{label}: the pictures have stopped; waiting for them to return");
        let gone = Instant::now();
        let wait = self.manner.stream_wait.filter(|_| capture.is_stream());
        let mut pause = FIRST_PAUSE;
        while wait.is_none_or(|wait| gone.elapsed() < wait) {
            self.run.sleep_until(Instant::now() + pause);
            if self.run.is_over() {
                break;
            }
            if let Some(frame) = capture.reconnect() {
                tracing::info!("{label}: the pictures are back");
                self.anchor = None;
                return Some(frame);
            }
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        None
    }
}
