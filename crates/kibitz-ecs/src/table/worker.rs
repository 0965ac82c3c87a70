//! One table's work, away from the ECS: frames and commands in, records out.

mod commands;
mod keys;

use std::mem;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;

pub(super) use self::commands::TableCommand;
use self::keys::{AFTER_THE_END, KeyState};
use super::clock::{GameClock, SourceTime};
use super::journal_writer::Report;
use super::store::{GameStore, SaveOptions};
use super::update::{Detected, TableEvent, TableUpdate, View};
use crate::feed::{FrameQueue, PanicGuard, QueuedFrame};
use crate::settings::Presses;
use kibitz_tracker::tracking::{
    ClockState, CommandError, Inspection, Status, Tracker, TrackerEvent, TrackerOptions,
};

const KEEPING: &str = "keeping the record";

pub(super) struct TableWorker {
    options: TrackerOptions,
    store: GameStore,
    orders: Receiver<(Instant, TableCommand)>,
    frames: Option<FrameQueue>,
    /// The oldest of each, taken out to compare their moments.
    next_order: Option<(Instant, TableCommand)>,
    next_frame: Option<QueuedFrame>,
    /// The stamp of the newest frame.
    at: f64,
    /// When that frame arrived, unless it was read ahead.
    arrived: Option<Instant>,
    /// The status and the clock last reported.
    status: Status,
    clock: Option<Arc<ClockState>>,
    keys: KeyState,
    /// For the tracker's work, and for all that surrounds it.
    guard: PanicGuard,
    store_guard: PanicGuard,
}

impl TableWorker {
    pub fn new(options: TrackerOptions, orders: Receiver<(Instant, TableCommand)>) -> Self {
        Self {
            options,
            store: GameStore::default(),
            orders,
            frames: None,
            next_order: None,
            next_frame: None,
            at: 0.0,
            arrived: None,
            status: Status::default(),
            clock: None,
            keys: KeyState::new(Presses::default()),
            guard: PanicGuard::new("the tracker"),
            store_guard: PanicGuard::new(KEEPING),
        }
    }

    pub fn saving_to(mut self, options: SaveOptions) -> Self {
        self.store.options = options;
        self
    }

    /// Lets the tracker learn from the last frame, whose moves have been handed on by now.
    fn reflect(&mut self) {
        let newest = self.store.newest().and_then(|key| self.store.tracker(key));
        self.guard.run(|| newest.map(Tracker::reflect));
    }

    /// Deals with whatever arrived first. `None` when nothing is waiting.
    pub fn step(&mut self) -> Option<Report> {
        self.reflect();
        let is_closed = self.frames.as_ref().is_some_and(FrameQueue::is_closed);
        self.next_order = self
            .next_order
            .take()
            .or_else(|| self.orders.try_recv().ok());
        self.next_frame = self
            .next_frame
            .take()
            .or_else(|| self.frames.as_ref()?.take());
        let order_moment = self.next_order.as_ref().map(|(moment, _)| *moment);
        let is_first =
            |frame: &mut QueuedFrame| order_moment.is_none_or(|order| frame.moment <= order);

        let mut report = Report::default();
        let arrival = self.next_frame.take_if(is_first);
        if let Some(arrival) = &arrival {
            self.guarded(|worker| worker.see(arrival, &mut report));
        } else if is_closed && self.next_frame.is_none() {
            self.guarded(|worker| worker.finish(&mut report));
        } else {
            let (moment, order) = self.next_order.take()?;
            let changes_nothing = order.only_asks();
            self.guarded(|worker| worker.carry_out(order, moment, &mut report));
            if changes_nothing {
                return Some(report);
            }
        }
        let is_quiet = arrival.is_some() && report.record.state.is_none();
        self.guarded(|worker| {
            report
                .drafts
                .extend(worker.store.drafts(worker.at, is_quiet, false));
            if !is_quiet {
                report.news = worker.store.take_news();
            }
            worker.retire(&mut report);
        });
        Some(report)
    }

    /// A panic costs only this piece of work, and never the task that tracks.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut guard = mem::replace(&mut self.store_guard, PanicGuard::new(KEEPING));
        let result = guard.run(|| work(self));
        self.store_guard = guard;
        result
    }

    fn retire(&mut self, report: &mut Report) {
        let (ids, games): (Vec<_>, Vec<_>) = self.store.retire().into_iter().unzip();
        if !ids.is_empty() {
            report.released.extend(ids);
            report.record.retired.extend(games);
            self.describe(report);
        }
    }

    pub fn view(&mut self) -> View {
        let look = |tracker: &Tracker| View {
            grid: tracker.grid(),
            masks: tracker.masks(),
            standing: tracker.standing().cloned(),
        };
        let view = self.guard.run(|| self.store.newest_tracker().map(look));
        view.flatten().unwrap_or_default()
    }

    pub fn inspection(&mut self) -> Option<Inspection> {
        self.guard
            .run(|| self.store.newest_tracker()?.inspection())?
    }

    fn begin(&mut self, frames: FrameQueue, report: &mut Report) {
        self.finish(report);
        let mut options = self.options.clone();
        // The corners were given for the first source's picture.
        self.options.corners = None;
        if frames.is_demo {
            let given = mem::take(&mut options);
            (options.finder, options.time_control) = (given.finder, given.time_control);
        }
        self.store.begin(Tracker::new(options));
        self.store.is_demo = frames.is_demo;
        self.frames = Some(frames);
        (self.at, self.arrived) = (0.0, None);
        self.describe(report);
    }

    fn see(&mut self, arrival: &QueuedFrame, report: &mut Report) {
        self.play_script(arrival.frame.at, report);
        // A frame that was read ahead has not kept anyone waiting.
        let since = if arrival.is_read_ahead {
            Instant::now()
        } else {
            arrival.moment
        };
        self.at = arrival.frame.at;
        self.arrived = (!arrival.is_read_ahead).then_some(arrival.moment);
        if let Some(frames) = &self.frames
            && arrival.is_live
            && !self.store.is_live
        {
            self.store.go_live(frames.source());
        }
        if let Some(key) = self.store.newest()
            && let Some(tracker) = self.store.tracker(key)
        {
            let events = self.guard.look(&arrival.frame, |frame| tracker.see(frame));
            self.tell(key, events.unwrap_or_default(), since, report);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.next_frame = None;
        if self.frames.take().is_some()
            && let Some(newest) = self.store.newest()
        {
            report.record.finished += 1;
            self.play_script(self.at + AFTER_THE_END, report);
            self.ask(newest, Instant::now(), report, |t| Ok(t.finish()));
            self.log_clock_news(true);
            self.store.refresh(newest, true);
            self.describe(report);
            report
                .drafts
                .extend(self.store.drafts(self.at, false, true));
        }
    }

    /// Puts one question to a tracker, and reports what it changed. A panic costs only that answer.
    fn ask(
        &mut self,
        key: usize,
        since: Instant,
        report: &mut Report,
        question: impl FnOnce(&mut Tracker) -> Result<Vec<TrackerEvent>, CommandError>,
    ) {
        let tracker = self.store.tracker(key);
        let answer = tracker.and_then(|tracker| self.guard.run(|| question(tracker)));
        match answer.transpose() {
            Ok(events) => self.tell(key, events.unwrap_or_default(), since, report),
            Err(refusal) => report.record.refusals.push(refusal.to_string()),
        }
    }

    /// Reports a tracker's answer.
    fn tell(&mut self, key: usize, events: Vec<TrackerEvent>, since: Instant, report: &mut Report) {
        let (at, compute_ms) = (self.at, since.elapsed().as_secs_f64() * 1000.0);
        let status = self.store.newest_tracker().map(Tracker::status);
        if self.store.refresh(key, !events.is_empty())
            || status.as_ref() != Some(&self.status)
            || self.has_new_clock()
        {
            self.describe(report);
        }
        self.log_clock_news(false);
        for event in events {
            let (TrackerEvent::Moved { game, .. }
            | TrackerEvent::Revised { game, .. }
            | TrackerEvent::Doubted { game, .. }
            | TrackerEvent::Ended { game, .. }) = event;
            report.record.notices.push(TableEvent {
                game: self.store.number(key, game),
                event,
                at,
                compute_ms,
            });
        }
    }

    fn time(&self) -> SourceTime {
        SourceTime {
            at: self.at,
            moment: self.arrived,
        }
    }

    fn newest_clock(&self) -> Option<Arc<ClockState>> {
        self.store.newest_tracker()?.clock().cloned()
    }

    fn has_new_clock(&self) -> bool {
        self.newest_clock().as_ref().map(Arc::as_ptr) != self.clock.as_ref().map(Arc::as_ptr)
    }

    fn describe(&mut self, report: &mut Report) {
        let (state, pictures) = self.store.snapshot();
        self.status = state.status.clone();
        self.clock = self.newest_clock();
        report.record.absorb(TableUpdate {
            clock: Some(GameClock {
                state: self.clock.clone(),
                time: self.time(),
            }),
            detected: Detected::of(&state.status),
            state: Some((state, pictures)),
            ..TableUpdate::default()
        });
    }
}
