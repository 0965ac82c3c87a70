//! How a worker runs each command.

use std::time::Instant;

use shakmaty::uci::UciMove;

use super::TableWorker;
use super::keys::KeyState;
use crate::table::cursor_pictures::pictures;
use crate::table::journal_writer::WriteJob;
use crate::table::{Refusal, TableCommand};
use kibitz_tracker::tracking::{CommandError, Correction, TrackerOptions};

impl TableWorker {
    pub(super) fn run_command(&mut self, command: TableCommand, sent: Instant, job: &mut WriteJob) {
        match command {
            TableCommand::SetNextOptions(options) => self.options = *options,
            TableCommand::SetOptions(options) => self.set_options(*options, sent, job),
            TableCommand::Correct(game, correction) => self.correct(game, &correction, sent, job),
            TableCommand::Annotate(game, annotation) => {
                let result = self.store.annotate(game, &annotation);
                self.add_result(result, job);
            }
            TableCommand::GetPictures(game, ply, reply) => {
                let found = self.store.find(game);
                reply(found.and_then(|(key, game)| pictures(self.store.tracker(key)?, game, ply)));
            }
            TableCommand::Clock(input) => {
                self.operate_clock(self.time.stamp(sent), &input, sent, job);
            }
            TableCommand::Key(action) => self.press_live_key(action, sent, job),
            TableCommand::Presses(presses) => self.keys = KeyState::new(presses),
            TableCommand::SetTags(game, tags) => {
                let result = self.store.set_tags(game, &tags);
                self.add_result(result, job);
            }
            TableCommand::Open(_) if self.is_playing => {
                job.update.refusals.push(Refusal::BeingTracked);
            }
            TableCommand::Open(journal) => {
                let result = self.store.open(&journal);
                self.add_result(result, job);
            }
            TableCommand::Close(saved) => {
                job.saved = Some(saved);
                self.finish(job);
                job.released = self.store.release();
            }
        }
    }

    fn add_result(&mut self, result: Result<(), Refusal>, job: &mut WriteJob) {
        match result {
            Ok(()) => self.add_snapshot(job),
            Err(refusal) => job.update.refusals.push(refusal),
        }
    }

    fn set_options(&mut self, options: TrackerOptions, since: Instant, job: &mut WriteJob) {
        if let Some(newest) = self.store.newest() {
            self.call_tracker(newest, since, job, |t| Ok(t.set_options(options)));
            self.add_snapshot(job);
        }
    }

    pub(super) fn correct(
        &mut self,
        game: usize,
        what: &Correction,
        since: Instant,
        job: &mut WriteJob,
    ) {
        if let Correction::Prepend { moves, are_guessed } = what
            && self.store.is_later_part(game)
        {
            let merged = self.merge_parts(game, (moves, *are_guessed), since, job);
            return job.update.refusals.extend(merged.err().map(Into::into));
        }
        let Some((key, number)) = self.store.find_or_reload(game) else {
            let refusal = CommandError::NoSuchGame(game).into();
            return job.update.refusals.push(refusal);
        };
        let (steps, note) = self.store.to_tracker_steps(game, what);
        for step in steps {
            self.call_tracker(key, since, job, |t| t.correct(number, &step));
        }
        self.store.refresh(key, true);
        let noted = note.map_or(Ok(()), |note| self.store.annotate(game, &note));
        job.update.refusals.extend(noted.err());
        let has_new_moves = !matches!(what, Correction::SetResult(_) | Correction::End(_));
        if has_new_moves && self.store.is_later_part(game + 1) {
            // Until the last missing move is entered, the parts stay apart.
            self.merge_parts(game + 1, (&[], false), since, job).ok();
        }
        self.add_snapshot(job);
    }

    fn merge_parts(
        &mut self,
        later: usize,
        missing: (&[UciMove], bool),
        since: Instant,
        job: &mut WriteJob,
    ) -> Result<(), CommandError> {
        let merged = self.store.merge_parts(later, missing)?;
        job.dropped = merged.dropped.as_ref().map(|part| part.id.clone());
        job.saves.extend(merged.dropped);
        self.add_events(merged.tracker, merged.events, since, job);
        self.add_snapshot(job);
        Ok(())
    }
}
