//! What a desk is told besides frames, and what it then does.

use std::path::PathBuf;
use std::time::Instant;

use crossbeam_channel::Sender;

use super::Desk;
use super::keys::KeyState;
use crate::feed::FrameQueue;
use crate::settings::{KeyAction, Presses};
use crate::table::illustrating::{Delivery, pictures};
use crate::table::scribe::Report;
use kibitz_game::Annotation;
use kibitz_tracker::tracking::{ClockInput, CommandError, Correction, TrackerOptions};

pub(in crate::table) enum Order {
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
    Illustrate(usize, usize, Delivery),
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

impl Order {
    /// Whether it leaves nothing to be saved.
    pub(super) fn only_asks(&self) -> bool {
        matches!(self, Self::Illustrate(..))
    }
}

impl Desk {
    pub(super) fn carry_out(&mut self, order: Order, moment: Instant, report: &mut Report) {
        match order {
            Order::Begin(frames) => self.begin(frames, report),
            Order::Prepare(options) => self.options = *options,
            Order::Adjust(options) => self.adjust(*options, moment, report),
            Order::Correct(game, correction) => self.correct(game, &correction, moment, report),
            Order::Annotate(game, annotation) => {
                let done = self.ledger.annotate(game, &annotation);
                self.answer(done, report);
            }
            Order::Illustrate(game, ply, deliver) => {
                let found = self.ledger.find(game);
                deliver(
                    found.and_then(|(key, game)| pictures(self.ledger.tracker(key)?, game, ply)),
                );
            }
            Order::Clock(input) => {
                self.operate_clock(self.time().stamp(moment), &input, moment, report);
            }
            Order::Key(action) => self.take_key(action, moment, report),
            Order::Presses(presses) => self.keys = KeyState::new(presses),
            Order::SetTags(game, tags) => {
                let refusal = || CommandError::NoSuchGame(game.unwrap_or(0)).to_string();
                let done = self.ledger.set_tags(game, &tags).then_some(());
                self.answer(done.ok_or_else(refusal), report);
            }
            Order::Open(journal) => {
                let done = match self.frames {
                    None => self.ledger.open(&journal),
                    Some(_) => Err("this board is being tracked; close its source first".into()),
                };
                self.answer(done, report);
            }
            Order::Close(saved) => {
                report.saved = Some(saved);
                self.finish(report);
                report.released = self.ledger.release();
            }
        }
    }

    fn answer(&mut self, done: Result<(), String>, report: &mut Report) {
        match done {
            Ok(()) => self.describe(report),
            Err(refusal) => report.record.refusals.push(refusal),
        }
    }

    fn adjust(&mut self, options: TrackerOptions, since: Instant, report: &mut Report) {
        if let Some(newest) = self.ledger.newest() {
            self.ask(newest, since, report, |t| Ok(t.set_options(options)));
            self.describe(report);
        }
    }

    pub(super) fn correct(
        &mut self,
        game: usize,
        what: &Correction,
        since: Instant,
        report: &mut Report,
    ) {
        let Some((key, number)) = self.ledger.rouse(game) else {
            let refusal = CommandError::NoSuchGame(game).to_string();
            return report.record.refusals.push(refusal);
        };
        let (steps, note) = self.ledger.as_tracked(game, what);
        for step in steps {
            self.ask(key, since, report, |t| t.correct(number, &step));
        }
        self.ledger.refresh(key, true);
        let noted = note.map_or(Ok(()), |note| self.ledger.annotate(game, &note));
        report.record.refusals.extend(noted.err());
        self.describe(report);
    }
}
