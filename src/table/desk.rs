//! One table's work, away from the ECS: frames and commands in, records out.

mod keys;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};

use self::keys::{AFTER_THE_END, KeyState};
use super::clock::{GameClock, SourceTime};
use super::ledger::{Ledger, Shelf};
use super::outbox::{Notice, Record, Sight, View};
use super::scribe::Report;
use crate::feed::{Arrival, FrameQueue};
use crate::game::Annotation;
use crate::settings::{KeyAction, Presses};
use crate::tracking::{
    ClockInput, ClockState, CommandError, Correction, Inspection, Status, Tracker, TrackerEvent,
    TrackerOptions,
};

/// What a desk is told besides frames.
pub(super) enum Order {
    /// Go on with these frames and a new tracker.
    Begin(FrameQueue),
    /// Use these options from the next tracker on.
    Prepare(Box<TrackerOptions>),
    /// Use these options from now on.
    Adjust(Box<TrackerOptions>),
    /// Correct a game.
    Correct(usize, Correction),
    /// Add to what is said about a game.
    Annotate(usize, Annotation),
    /// Hand over the pictures of a game's ply.
    #[cfg(feature = "display")]
    Illustrate(usize, usize, super::illustrating::Delivery),
    /// Do this to the clock.
    Clock(ClockInput),
    /// Do what a key is bound to.
    Key(KeyAction),
    /// Press these keys as the next source reaches their stamps.
    Presses(Presses),
    /// Set the tags of a game, or of all from now on.
    SetTags(Option<usize>, Vec<(String, String)>),
    /// Go on with the game in this journal.
    Open(PathBuf),
    /// Finish, and drop this once all is saved.
    Close(Sender<()>),
}

pub(super) struct Desk {
    options: TrackerOptions,
    ledger: Ledger,
    orders: Receiver<(Instant, Order)>,
    frames: Option<FrameQueue>,
    /// The oldest of each, taken out to compare their moments.
    next_order: Option<(Instant, Order)>,
    next_frame: Option<Arrival>,
    /// The stamp of the newest frame.
    at: f64,
    /// When that frame arrived, unless it was read ahead.
    arrived: Option<Instant>,
    /// The status and the clock last reported.
    status: Status,
    clock: Option<Arc<ClockState>>,
    keys: KeyState,
}

impl Desk {
    pub fn new(options: TrackerOptions, orders: Receiver<(Instant, Order)>) -> Self {
        Self {
            options,
            ledger: Ledger::default(),
            orders,
            frames: None,
            next_order: None,
            next_frame: None,
            at: 0.0,
            arrived: None,
            status: Status::default(),
            clock: None,
            keys: KeyState::new(Presses::default()),
        }
    }

    pub fn saving_to(mut self, shelf: Shelf) -> Self {
        self.ledger.shelf = shelf;
        self
    }

    /// Deals with whatever arrived first. `None` when nothing is waiting.
    pub fn step(&mut self) -> Option<Report> {
        let is_closed = self.frames.as_ref().is_some_and(FrameQueue::is_closed);
        self.next_order = (self.next_order.take()).or_else(|| self.orders.try_recv().ok());
        self.next_frame = (self.next_frame.take()).or_else(|| self.frames.as_ref()?.take());
        let order_moment = self.next_order.as_ref().map(|(moment, _)| *moment);
        let is_first = |frame: &mut Arrival| order_moment.is_none_or(|order| frame.moment <= order);

        let mut report = Report::default();
        let arrival = self.next_frame.take_if(is_first);
        let was_frame = arrival.is_some();
        if let Some(arrival) = arrival {
            self.see(&arrival, &mut report);
        } else if is_closed && self.next_frame.is_none() {
            self.finish(&mut report);
        } else {
            match self.next_order.take()? {
                (_, Order::Begin(frames)) => self.begin(frames, &mut report),
                (_, Order::Prepare(options)) => self.options = *options,
                (moment, Order::Adjust(options)) => self.adjust(*options, moment, &mut report),
                (moment, Order::Correct(game, correction)) => {
                    self.correct(game, &correction, moment, &mut report);
                }
                (_, Order::Annotate(game, annotation)) => {
                    let done = self.ledger.annotate(game, &annotation);
                    self.answer(done, &mut report);
                }
                #[cfg(feature = "display")]
                (_, Order::Illustrate(game, ply, deliver)) => {
                    deliver(self.ledger.find(game).and_then(|(index, game)| {
                        super::illustrating::pictures(self.ledger.tracker(index), game, ply)
                    }));
                    return Some(report);
                }
                (moment, Order::Clock(input)) => {
                    self.operate_clock(self.time().stamp(moment), &input, moment, &mut report);
                }
                (moment, Order::Key(action)) => self.take_key(action, moment, &mut report),
                (_, Order::Presses(presses)) => self.keys = KeyState::new(presses),
                (_, Order::SetTags(game, tags)) => {
                    let refusal = || CommandError::NoSuchGame(game.unwrap_or(0)).to_string();
                    let done = self.ledger.set_tags(game, &tags).then_some(());
                    self.answer(done.ok_or_else(refusal), &mut report);
                }
                (_, Order::Open(journal)) => {
                    let done = match self.frames {
                        None => self.ledger.open(&journal),
                        Some(_) => {
                            Err("this board is being tracked; close its source first".into())
                        }
                    };
                    self.answer(done, &mut report);
                }
                (_, Order::Close(saved)) => {
                    self.finish(&mut report);
                    report.released = self.ledger.release();
                    report.saved = Some(saved);
                }
            }
        }
        let is_quiet = was_frame && report.record.state.is_none();
        self.draft(&mut report, is_quiet, false);
        Some(report)
    }

    fn answer(&mut self, done: Result<(), String>, report: &mut Report) {
        match done {
            Ok(()) => self.describe(report),
            Err(refusal) => report.record.refusals.push(refusal),
        }
    }

    /// Adds what has to be saved. A panic must not end the task that tracks.
    fn draft(&mut self, report: &mut Report, is_quiet: bool, is_leaving: bool) {
        let drafts = || self.ledger.drafts(self.at, is_quiet, is_leaving);
        match catch_unwind(AssertUnwindSafe(drafts)) {
            Ok(drafts) => report.drafts.extend(drafts),
            Err(_) => tracing::warn!("saving failed at {:.2} s; check the saved game", self.at),
        }
    }

    pub fn view(&mut self) -> View {
        let Some(newest) = self.ledger.newest() else {
            return View::default();
        };
        let tracker = self.ledger.tracker(newest);
        View {
            grid: tracker.grid(),
            masks: tracker.masks(),
            standing: tracker.standing().cloned(),
        }
    }

    pub fn inspection(&mut self) -> Option<Inspection> {
        let newest = self.ledger.newest()?;
        self.ledger.tracker(newest).inspection()
    }

    fn adjust(&mut self, options: TrackerOptions, since: Instant, report: &mut Report) {
        if let Some(newest) = self.ledger.newest() {
            self.ask(newest, since, report, |tracker| {
                Ok(tracker.set_options(options))
            });
            self.describe(report);
        }
    }

    fn begin(&mut self, frames: FrameQueue, report: &mut Report) {
        self.finish(report);
        let mut options = self.options.clone();
        // The corners were given for the first source's picture.
        self.options.corners = None;
        if frames.is_demo {
            options = TrackerOptions {
                finder: options.finder,
                time_control: options.time_control,
                ..TrackerOptions::default()
            };
        }
        self.ledger.begin(Tracker::new(options));
        self.ledger.is_demo = frames.is_demo;
        self.ledger.source.clone_from(&frames.source);
        self.frames = Some(frames);
        (self.at, self.arrived) = (0.0, None);
        self.describe(report);
    }

    fn see(&mut self, arrival: &Arrival, report: &mut Report) {
        self.play_script(arrival.frame.at, report);
        // A frame that was read ahead has not kept anyone waiting.
        let since = match arrival.is_read_ahead {
            true => Instant::now(),
            false => arrival.moment,
        };
        self.at = arrival.frame.at;
        self.arrived = (!arrival.is_read_ahead).then_some(arrival.moment);
        if arrival.is_live && !self.ledger.is_live {
            self.ledger.go_live();
        }
        if let Some(newest) = self.ledger.newest() {
            self.ask(newest, since, report, |tracker| {
                Ok(tracker.see(&arrival.frame))
            });
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.next_frame = None;
        if self.frames.take().is_some()
            && let Some(newest) = self.ledger.newest()
        {
            self.play_script(self.at + AFTER_THE_END, report);
            self.keys.drop_script();
            self.ask(newest, Instant::now(), report, |t| Ok(t.finish()));
            self.ledger.refresh(newest, true);
            self.describe(report);
            self.draft(report, false, true);
            report.record.finished += 1;
        }
    }

    fn correct(&mut self, game: usize, what: &Correction, since: Instant, report: &mut Report) {
        let Some((index, number)) = self.ledger.find(game) else {
            let refusal = CommandError::NoSuchGame(game).to_string();
            return report.record.refusals.push(refusal);
        };
        let (steps, note) = self.ledger.as_tracked(game, what);
        for step in steps {
            self.ask(index, since, report, |t| t.correct(number, &step));
        }
        self.ledger.refresh(index, true);
        let noted = note.map_or(Ok(()), |note| self.ledger.annotate(game, &note));
        report.record.refusals.extend(noted.err());
        self.describe(report);
    }

    /// Puts one question to a tracker, and reports what it changed. A panic costs only that answer.
    fn ask(
        &mut self,
        index: usize,
        since: Instant,
        report: &mut Report,
        question: impl FnOnce(&mut Tracker) -> Result<Vec<TrackerEvent>, CommandError>,
    ) {
        let tracker = self.ledger.tracker(index);
        let answer = catch_unwind(AssertUnwindSafe(|| question(tracker)));
        let compute_ms = since.elapsed().as_secs_f64() * 1000.0;
        let status = tracker.status();
        let at = self.at;
        let events = match answer {
            Ok(Ok(events)) => events,
            Ok(Err(refusal)) => return report.record.refusals.push(refusal.to_string()),
            Err(_) => {
                tracing::warn!(
                    "the tracker failed at {at:.2} s and goes on; check the moves there"
                );
                Vec::new()
            }
        };
        if self.ledger.refresh(index, !events.is_empty())
            || status != self.status
            || self.has_new_clock()
        {
            self.describe(report);
        }
        for event in events {
            let (TrackerEvent::Moved { game, .. }
            | TrackerEvent::Revised { game, .. }
            | TrackerEvent::Doubted { game, .. }
            | TrackerEvent::Ended { game, .. }) = event;
            report.record.notices.push(Notice {
                game: self.ledger.number(index, game),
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

    fn newest_clock(&mut self) -> Option<Arc<ClockState>> {
        let newest = self.ledger.newest()?;
        self.ledger.tracker(newest).clock().cloned()
    }

    fn has_new_clock(&mut self) -> bool {
        self.newest_clock().as_ref().map(Arc::as_ptr) != self.clock.as_ref().map(Arc::as_ptr)
    }

    fn describe(&mut self, report: &mut Report) {
        let (state, pictures) = self.ledger.snapshot();
        self.status = state.status.clone();
        self.clock = self.newest_clock();
        report.record.absorb(Record {
            clock: Some(GameClock {
                state: self.clock.clone(),
                time: self.time(),
            }),
            sight: Sight::of(&state.status),
            state: Some((state, pictures)),
            ..Record::default()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_tracker_costs_one_frame() {
        let mut desk = Desk::new(TrackerOptions::default(), crossbeam_channel::never());
        desk.ledger.begin(Tracker::new(TrackerOptions::default()));
        let mut report = Report::default();
        let e4 = TrackerEvent::Moved {
            game: 1,
            ply: 1,
            uci: "e2e4".parse().unwrap(),
        };
        desk.ask(0, Instant::now(), &mut report, |_| panic!("a fault"));
        desk.ask(0, Instant::now(), &mut report, |_| Ok(vec![e4.clone()]));
        let events: Vec<_> = report.record.notices.iter().map(|n| &n.event).collect();
        assert_eq!(events, [&e4]);
    }
}
