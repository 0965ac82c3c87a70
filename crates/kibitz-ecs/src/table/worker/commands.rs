//! What a worker is told besides frames, and what it then does.

use std::path::PathBuf;
use std::time::Instant;

use crossbeam_channel::Sender;

use super::TableWorker;
use super::keys::KeyState;
use crate::feed::FrameQueue;
use crate::settings::{KeyAction, Presses};
use crate::table::cursor_pictures::{Delivery, pictures};
use crate::table::journal_writer::Report;
use kibitz_game::Annotation;
use kibitz_tracker::tracking::{ClockInput, CommandError, Correction, TrackerOptions};

pub(in crate::table) enum TableCommand {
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

impl TableCommand {
    /// Whether it leaves nothing to be saved.
    pub(super) fn only_asks(&self) -> bool {
        matches!(self, Self::Illustrate(..))
    }
}

impl TableWorker {
    pub(super) fn carry_out(&mut self, order: TableCommand, moment: Instant, report: &mut Report) {
        match order {
            TableCommand::Begin(frames) => self.begin(frames, report),
            TableCommand::Prepare(options) => self.options = *options,
            TableCommand::Adjust(options) => self.adjust(*options, moment, report),
            TableCommand::Correct(game, correction) => {
                self.correct(game, &correction, moment, report)
            }
            TableCommand::Annotate(game, annotation) => {
                let done = self.store.annotate(game, &annotation);
                self.answer(done, report);
            }
            TableCommand::Illustrate(game, ply, deliver) => {
                let found = self.store.find(game);
                deliver(
                    found.and_then(|(key, game)| pictures(self.store.tracker(key)?, game, ply)),
                );
            }
            TableCommand::Clock(input) => {
                self.operate_clock(self.time().stamp(moment), &input, moment, report);
            }
            TableCommand::Key(action) => self.take_key(action, moment, report),
            TableCommand::Presses(presses) => self.keys = KeyState::new(presses),
            TableCommand::SetTags(game, tags) => {
                let refusal = || CommandError::NoSuchGame(game.unwrap_or(0)).to_string();
                let done = self.store.set_tags(game, &tags).then_some(());
                self.answer(done.ok_or_else(refusal), report);
            }
            TableCommand::Open(journal) => {
                let done = match self.frames {
                    None => self.store.open(&journal),
                    Some(_) => Err("this board is being tracked; close its source first".into()),
                };
                self.answer(done, report);
            }
            TableCommand::Close(saved) => {
                report.saved = Some(saved);
                self.finish(report);
                report.released = self.store.release();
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
        if let Some(newest) = self.store.newest() {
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
        let Some((key, number)) = self.store.rouse(game) else {
            let refusal = CommandError::NoSuchGame(game).to_string();
            return report.record.refusals.push(refusal);
        };
        let (steps, note) = self.store.as_tracked(game, what);
        for step in steps {
            self.ask(key, since, report, |t| t.correct(number, &step));
        }
        self.store.refresh(key, true);
        let noted = note.map_or(Ok(()), |note| self.store.annotate(game, &note));
        report.record.refusals.extend(noted.err());
        self.describe(report);
    }
}
